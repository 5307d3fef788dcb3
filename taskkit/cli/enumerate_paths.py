"""`taskkit enumerate-paths`"""

from __future__ import annotations

import sys
from itertools import groupby
from pathlib import Path
from typing import TYPE_CHECKING

import click

from taskkit.base.errors import TaskkitError
from taskkit.cli.nav_text import columns, counted, one_line, report_skipped
from taskkit.cli.options import format_option, workspace_option
from taskkit.cli.output import show, show_json

if TYPE_CHECKING:
    from taskkit.nav.trajectories import Trajectories


@click.command("enumerate-paths")
@click.argument("names", metavar="[APP]...", nargs=-1)
@click.option(
    "--limit",
    metavar="N",
    type=click.IntRange(min=0),
    default=10,
    show_default=True,
    help="List at most this many paths for each action. Counts are exact whatever the limit.",
)
@workspace_option
@format_option
def command(names: tuple[str, ...], limit: int, workspace: Path | None, output_format: str) -> int:
    """List the tied shortest trajectories from the home entry to every action.

    APP is an app's id, or the path of a declaration. With none, every app is taken.

    \b
    Example:
      taskkit enumerate-paths --limit 3
    """
    from taskkit.api.navigation import enumerate_paths

    errors: list[TaskkitError] = []
    rows = enumerate_paths(*names, limit=limit, on_error=errors.append, workspace=workspace)
    sys.set_int_max_str_digits(0)  # a count may have any number of digits
    if output_format == "json":
        show_json([row.to_json() for row in rows])
    else:
        _show_rows(rows)
    return report_skipped(errors)


def _show_rows(rows: list[Trajectories]) -> None:
    # The actions of one screen share their paths, so those are shown once.

    screens: dict[tuple[str, str], list[Trajectories]] = {}
    for row in rows:
        screens.setdefault((row.app, row.node.id), []).append(row)
    for screen_rows in screens.values():
        _show_screen(screen_rows)
    for app, group in groupby(rows, key=lambda row: row.app):
        counts = [row.count for row in group]
        totals = f"{counted(len(counts), 'reachable action')}, {counted(sum(counts), 'shortest path')}"
        show(f"{one_line(app)}: {totals}", bold=True)
    if not rows:
        show("No reachable screen declares an action.")


def _show_screen(rows: list[Trajectories]) -> None:
    way = rows[0]
    size = f"({counted(way.count, 'path')} of {counted(way.length, 'step')})" if way.length else "(entry)"
    show(
        "  ".join(one_line(part) for part in (way.app, way.node.id, way.node.description, size) if part),
        bold=True,
    )
    for path in filter(None, way.paths):
        show(f"  via {one_line(' > '.join(edge.id for edge in path))}")
    if way.truncated and way.length:
        show(f"  ... {way.count - len(way.paths):,} not listed; raise --limit to see more", colour="yellow")
    actions = [row.action for row in rows if row.action]
    for line in columns([(action.id, f"[{action.behavior}]", action.label) for action in actions]):
        show(f"  do  {line}")
    show()
