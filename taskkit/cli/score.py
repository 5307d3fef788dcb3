"""`taskkit score`"""

from __future__ import annotations

from pathlib import Path
from typing import TYPE_CHECKING, Any

import click

from taskkit.cli.nav_text import columns, one_line
from taskkit.cli.options import format_option, url_option, workspace_option
from taskkit.cli.output import show, show_json

if TYPE_CHECKING:
    from taskkit.episodes.scoring.estimates import Estimate
    from taskkit.episodes.scoring.scores import Metrics, Scores


@click.command()
@click.argument("results", metavar="PATH...", nargs=-1, required=True, type=Path)
@click.option(
    "--k",
    "-k",
    type=click.IntRange(1),
    multiple=True,
    metavar="K",
    help="Give pass@K. By default 1, and as many trials as most instances have.",
)
@click.option(
    "--confidence",
    type=click.FloatRange(0, 1, min_open=True, max_open=True),
    default=0.95,
    show_default=True,
    metavar="LEVEL",
    help="Of the intervals.",
)
@click.option(
    "--min-episodes",
    type=click.IntRange(1),
    default=5,
    show_default=True,
    metavar="N",
    help="Flag a template only once it has so many.",
)
@click.option("--write-difficulty", is_flag=True, help="Put the measured difficulty into each task's class.")
@click.option("--write-split", metavar="NAME", help="Write a split of the tasks that are sometimes solved.")
@click.option(
    "--take-solutions", is_flag=True, help="Keep a success as the solution of a task that has none."
)
@url_option
@format_option
@workspace_option
def command(results: tuple[Path, ...], output_format: str, workspace: Path | None, **options: Any) -> None:
    """Give SR, PR, FC, USE, OT and pass@k by app and difficulty.

    A PATH is a recording, a result folder of MobileGym's runner, or a folder of either.

    \b
    Example:
      taskkit score runs -k 1 -k 4
    """
    from taskkit.api.episodes import score

    paths = [path if path.exists() or not workspace else workspace / path for path in results]
    scores = score(*paths, workspace=workspace, **options)
    if output_format == "json":
        show_json(scores.model_dump(mode="json"))
    else:
        show_scores(scores)


def show_scores(scores: Scores) -> None:
    _show_table(scores)
    _show_templates(scores)
    if scores.worth_reading:
        show("\nWorth reading", bold=True)
    for each in scores.worth_reading:
        show(f"  {each.task}: {one_line(each.reason)} ({each.file})")
    for note in scores.notes:
        show(note, colour="yellow")


def _show_table(scores: Scores) -> None:
    head = [
        "",
        "Episodes",
        "Errors",
        "SR",
        "PR",
        "FC",
        "USE",
        "OT",
        *(f"pass@{k}" for k in scores.overall.pass_at),
    ]
    named = [("All", scores.overall), *scores.by_app.items(), *scores.by_difficulty.items()]
    title, *lines = columns([head, *(_row(name, metrics) for name, metrics in named)])
    show(title, bold=True)
    for position, line in enumerate(lines):
        show("\n" * (position in (1, 1 + len(scores.by_app))) + line)
    show(f"\nIn percent, with {scores.confidence * 100:g}% intervals. A task on two apps counts for both.")
    show("SR: success. PR: progress. FC: falsely called complete. USE: side effects. OT: done, but went on.")


def _row(name: str, metrics: Metrics) -> list[str]:
    shares = (metrics.sr, metrics.pr, metrics.fc, metrics.use, metrics.ot, *metrics.pass_at.values())
    return [name, str(metrics.episodes), str(metrics.errors), *map(_share, shares)]


def _share(share: Estimate) -> str:
    return f"{share.value * 100:.1f} ({share.low * 100:.0f}-{share.high * 100:.0f})" if share.count else "-"


def _show_templates(scores: Scores) -> None:
    for flag in ("always", "never"):
        rows = [
            [
                each.id,
                f"{each.successes}/{each.episodes}",
                _levels(each.difficulty, each.proposed_difficulty),
                one_line(each.reason or ""),
            ]
            for each in scores.templates
            if each.flag == flag
        ]
        if rows:
            show(f"\nTemplates that {flag} pass", bold=True)
            for line in columns(rows):
                show(f"  {line}")


def _levels(level: str, proposed: str | None) -> str:
    return f"stays {level}" if proposed in (None, level) else f"{level or '?'} -> {proposed}"
