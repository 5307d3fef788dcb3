"""`taskkit generate`"""

from __future__ import annotations

import textwrap
from collections import Counter, defaultdict
from typing import TYPE_CHECKING, Any

import click

from taskkit.base.plurals import counted
from taskkit.cli.options import (
    format_option,
    jobs_option,
    scheduler_option,
    seeds_option,
    url_option,
    workspace_option,
)
from taskkit.cli.output import show, show_json
from taskkit.cli.progress import progress_text

if TYPE_CHECKING:
    from taskkit.author.generation.report import Generated, Skipped
    from taskkit.author.generation.splits import Splits
    from taskkit.workspace.pool.progress import Progress

_NAMES_SHOWN = 12
_WIDTH = 100


@click.command()
@click.argument("apps", metavar="[APP]...", nargs=-1)
@click.option(
    "--family", "families", multiple=True, metavar="NAME", help="Keep to this folder of generators/."
)
@click.option(
    "--difficulty", "difficulties", multiple=True, metavar="LEVEL", help="Keep to L1, L2, L3 or L4."
)
@click.option(
    "--min-operators",
    type=click.IntRange(0),
    default=0,
    metavar="N",
    help="Keep to tasks made of N operators or more, such as filter, sum and branch.",
)
@click.option(
    "--count", type=click.IntRange(1), metavar="N", help="Stop at N tasks, spread over families and apps."
)
@click.option(
    "--seed", type=int, default=0, show_default=True, metavar="S", help="The same seed gives the same files."
)
@click.option("--lang", metavar="zh|en", help="The language of the instructions; by default each app's own.")
@click.option("--suite", metavar="NAME", help="One suite for all, in place of one for each app.")
@click.option("--split", default="generated", metavar="NAME", help="Write NAME_train.txt and NAME_test.txt.")
@seeds_option
@jobs_option
@scheduler_option
@url_option
@format_option
@workspace_option
def command(apps: tuple[str, ...], output_format: str, **options: Any) -> int:
    """Write whole suites of proven tasks, with train and test splits.

    With no APP, every app is taken. Exits with 1 if there is no task, or a kept one no longer holds.

    \b
    Example:
      taskkit generate clock shop --count 20
    """
    from taskkit.api.generate import generate
    from taskkit.cli.crawl_text import progress_line

    overall = ""

    def on_progress(progress: Progress) -> None:
        nonlocal overall
        overall = f"{progress_text(progress)}; "

    with progress_line() as line:
        result = generate(
            *apps, progress=lambda text: line(overall + text), on_progress=on_progress, **options
        )
    if output_format == "json":
        show_json(result.model_dump(mode="json"))
    else:
        _show(result)
    fails = any(task.verdict != "proven" for task in result.tasks)
    return int(not result.tasks or fails or any(not task.replaced for task in result.outgrown))


def _show(result: Generated) -> None:
    from taskkit.cli.coverage_text import show_coverage

    for task in result.tasks:
        note = "" if task.status == "written" else f" ({task.status})"
        show(f"{task.verdict:<8} {task.difficulty} {task.family:<18} {task.file}{note}")
        if task.reason:
            show(f"  {task.reason}", colour="red")
    _show_skipped(result.skipped)
    for outgrown in result.outgrown:
        fate = "it was written anew" if outgrown.replaced else f"mend or delete {outgrown.file}"
        show(f"outgrown {outgrown.id}: {outgrown.reason}; {fate}", colour="red")
    if result.coverage:
        show()
        show_coverage(result.coverage)
    statuses = Counter(task.status for task in result.tasks)
    details = ", ".join(f"{number} {status}" for status, number in sorted(statuses.items(), reverse=True))
    show(f"\n{counted(len(result.tasks), 'task')}{f': {details}' if details else ''}", bold=True)
    if result.splits:
        _show_splits(result.splits)


def _show_skipped(skipped: list[Skipped]) -> None:
    subjects: defaultdict[tuple[str | None, str], list[str]] = defaultdict(list)
    for each in skipped:
        subjects[each.app, each.reason].append(each.subject)
    for (app, reason), names in subjects.items():
        show(f"skipped{f' in {app}' if app else ''}: {reason}", colour="yellow")
        for line in textwrap.wrap(", ".join(names[:_NAMES_SHOWN]), _WIDTH, break_long_words=False):
            show(f"  {line}")
        if others := names[_NAMES_SHOWN:]:
            show(f"  and {len(others)} more, which --format json lists")


def _show_splits(splits: Splits) -> None:
    for file, tasks in ((splits.train_file, splits.train), (splits.test_file, splits.test)):
        if file:
            show(f"{file}: {counted(len(tasks), 'task')}")
    if overlapping := {overlap.task for overlap in splits.overlaps}:
        show(f"Kept out of training, for a goal of the benchmark's test split: {len(overlapping)}")
    for held in splits.held_out:
        show(f"in no split: {held.task}: {held.reason}", colour="yellow")
    for file in splits.kept:
        show(f"{file} was edited, and is left as it is", colour="yellow")
    if splits.runner_command:
        show(f"Run them with: {splits.runner_command}")
