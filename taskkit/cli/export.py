"""`taskkit export`"""

from __future__ import annotations

from collections import defaultdict
from contextlib import closing
from pathlib import Path
from typing import TYPE_CHECKING, Any

import click

from taskkit.base.plurals import counted
from taskkit.cli.misplaced import warn_of_misplaced_tasks
from taskkit.cli.options import (
    allow_host_option,
    format_option,
    jobs_option,
    scheduler_option,
    solutions_option,
    url_option,
    workspace_option,
)
from taskkit.cli.output import note, show, show_json
from taskkit.cli.progress import progress_display

if TYPE_CHECKING:
    from taskkit.episodes.export.order import Export, Kind


@click.command()
@click.argument("kind", type=click.Choice(["demos", "grounding", "tasks"], case_sensitive=False))
@click.argument("selectors", metavar="[SELECTOR]...", nargs=-1)
@click.option(
    "--out", "-o", required=True, type=Path, metavar="DIR", help="The folder to write, or to go on with."
)
@click.option(
    "--seeds",
    type=click.IntRange(1),
    default=5,
    show_default=True,
    metavar="N",
    help="Take the seeds 0 to N-1.",
)
@click.option("--seed", "chosen_seeds", type=int, multiple=True, metavar="S", help="Take only this seed.")
@click.option(
    "--wrong-turns",
    type=click.FloatRange(0, 1),
    default=0,
    metavar="SHARE",
    help="Let this share of the demonstrations take a wrong turn and recover.",
)
@click.option(
    "--scale",
    type=click.IntRange(1, 3),
    default=1,
    metavar="N",
    help="Screenshots are N times 360 x 800 pixels.",
)
@click.option(
    "--observation",
    type=click.Choice(["screenshot", "elements"]),
    default="screenshot",
    help="What the messages of a demonstration show: a screenshot, or the screen's elements as text.",
)
@solutions_option
@click.option("--force", is_flag=True, help="Replace files in the folder that were edited.")
@click.option("--include-faulty", is_flag=True, help="Also export the tasks that `validate` calls faulty.")
@jobs_option
@scheduler_option
@allow_host_option
@url_option
@format_option
@workspace_option
def command(
    kind: Kind,
    selectors: tuple[str, ...],
    seeds: int,
    chosen_seeds: tuple[int, ...],
    output_format: str,
    **options: Any,
) -> int:
    """Write training data from tasks, with a file for each split.

    \b
    demos      every action of each solution, with its screenshot and a rationale
    grounding  a screenshot, a description and a box for each control on the way
    tasks      a Parquet task set and a reward function, for verl and rLLM

    \b
    Examples:
      taskkit export demos clock -o demos --wrong-turns 0.3
      taskkit export tasks -o task-set --seeds 100
    """
    from taskkit.api.export import export

    warn_of_misplaced_tasks(options["workspace"])
    with closing(progress_display()) as progress:
        result = export(
            kind,
            *selectors,
            seeds=chosen_seeds or seeds,
            progress=note,
            on_progress=progress.update,
            **options,
        )
    if output_format == "json":
        show_json(result.model_dump(mode="json"))
    else:
        _show(result)
    return int(not result.splits or any(left.is_error for left in result.skipped))


def _show(result: Export) -> None:
    seeds = defaultdict(list)
    for left in result.skipped:
        seeds[left.task, left.reason, left.is_error].append(str(left.seed))
    for (task, reason, is_error), each in seeds.items():
        heading = (
            f"{'error  ' if is_error else 'skipped'}  {task}, seed{'s' * (len(each) > 1)} {', '.join(each)}"
        )
        show(f"{heading}: {reason}", colour="red" if is_error else "yellow")
    for split in result.splits.values():
        place = Path(result.folder) / split.file
        show(f"{place}: {counted(split.rows, 'row')} from {counted(split.instances, 'instance')}", bold=True)
    if not result.splits:
        cause = (
            "`taskkit validate --solve --write` says more, and may find missing solutions."
            if result.skipped
            else "No control on the way has a description that fits it alone."
        )
        show(f"Nothing was exported. {cause}")
    if result.resumed:
        show(f"{counted(result.resumed, 'instance')} came from an earlier run.")
    for remark in result.notes:
        show(remark)
