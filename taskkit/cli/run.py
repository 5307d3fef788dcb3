"""`taskkit run`"""

from __future__ import annotations

from pathlib import Path
from typing import Any

import click

from taskkit.base.plurals import counted
from taskkit.cli.options import format_option, jobs_option, url_option, workspace_option
from taskkit.cli.output import show, show_json
from taskkit.cli.progress import progress_text
from taskkit.cli.score import show_scores


@click.command()
@click.argument("selectors", metavar="[SELECTOR]...", nargs=-1)
@click.option("--base-url", required=True, metavar="URL", help="An OpenAI-compatible endpoint.")
@click.option("--model", required=True, metavar="NAME", help="The model's name there.")
@click.option("-o", "--out", required=True, type=Path, metavar="DIR", help="The folder for the episodes.")
@click.option(
    "--seeds",
    type=click.IntRange(1),
    default=1,
    show_default=True,
    metavar="N",
    help="Play each task on N seeds.",
)
@click.option("--seed", "chosen_seeds", type=int, multiple=True, metavar="S", help="Play only this seed.")
@click.option("--agent", metavar="NAME", help="One of bench_env's agents, or your own as FILE.py:Class.")
@click.option(
    "--observation",
    type=click.Choice(["screenshot", "elements"]),
    default="screenshot",
    show_default=True,
    help="Send screenshots, or a list of the screen's elements as text.",
)
@click.option("--scale", type=click.IntRange(1, 3), metavar="N", help="1 gives screenshots of 360 x 800.")
@click.option(
    "--at-once",
    type=click.IntRange(1),
    default=8,
    show_default=True,
    metavar="N",
    help="Play N episodes at once.",
)
@click.option("--max-steps", type=click.IntRange(1), metavar="N", help="In place of each task's budget.")
@click.option("--temperature", type=click.FloatRange(0), metavar="T", help="By default the endpoint's own.")
@click.option("--max-tokens", type=click.IntRange(1), metavar="N", help="The most for one reply.")
@click.option(
    "--timeout",
    type=click.FloatRange(0, min_open=True),
    default=300,
    metavar="SECONDS",
    help="For one reply.",
)
@click.option(
    "--retries", type=click.IntRange(0), default=6, metavar="N", help="After a rate limit or an outage."
)
@jobs_option
@url_option
@format_option
@workspace_option
def command(
    selectors: tuple[str, ...], chosen_seeds: tuple[int, ...], output_format: str, **options: Any
) -> int:
    """Let a model play tasks, and give its scores.

    The key is read from OPENAI_API_KEY. Run it again to resume. Exits with 1 if an episode had an error,
    which is never the agent's doing.

    \b
    Example:
      taskkit run clock --base-url http://127.0.0.1:8000/v1 --model my-model --seeds 5 -o runs/first
    """
    from taskkit.api.run import run
    from taskkit.cli.crawl_text import progress_line

    options["seeds"] = chosen_seeds or options["seeds"]
    with progress_line() as line:
        result = run(*selectors, on_progress=lambda progress: line(progress_text(progress)), **options)
    errors = [each for each in result.episodes if each.error]
    if output_format == "json":
        show_json(result.model_dump(mode="json"))
        return int(bool(errors))
    if result.scores:
        show_scores(result.scores)
    for each in errors:
        show(f"error {each.task} on seed {each.seed}: {each.error}", colour="red")
    show(
        f"\n{result.prompt_tokens:,} tokens of prompts and {result.completion_tokens:,} of replies were used."
    )
    if errors:
        show(
            f"Run it again to play the {counted(len(errors), 'episode')} with an error anew.", colour="yellow"
        )
    show(f"See the episodes with: taskkit explore --recording {options['out']}")
    return int(bool(errors))
