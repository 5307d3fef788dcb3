"""`taskkit path`"""

from __future__ import annotations

import sys
from pathlib import Path

import click

from taskkit.cli.nav_text import columns, counted, one_line
from taskkit.cli.options import format_option, workspace_option
from taskkit.cli.output import show, show_json


@click.command("path")
@click.argument("app")
@click.argument("target")
@click.option("--from", "start", metavar="NODE", help="Start on this screen, not on the home entry.")
@workspace_option
@format_option
def command(app: str, target: str, start: str | None, workspace: Path | None, output_format: str) -> None:
    """Find the shortest way to a screen or an action.

    APP is an app's id, or the path of a declaration. TARGET is a screen, a route or an action's id.

    \b
    Example:
      taskkit path navigation.declaration.ts /settings
    """
    from taskkit.api.navigation import path

    way = path(app, target, start=start, workspace=workspace)
    sys.set_int_max_str_digits(0)  # a count may have any number of digits
    if output_format == "json":
        result = way.to_json()
        del result["truncated"]
        result["steps"] = result.pop("paths")[0]
        show_json(result)
        return
    ties = f", one of {way.count:,} equally short paths" if way.count > 1 else ""
    show(one_line(f"From {way.start} to {way.node.id}: {counted(way.length, 'step')}{ties}"), bold=True)
    rows = [(f"{n}.", edge.id, f"-> {edge.target}", edge.label) for n, edge in enumerate(way.steps, 1)]
    if way.action:
        rows.append(("then", way.action.id, f"[{way.action.behavior}]", way.action.label))
    for line in columns(rows):
        show(f"  {line}")
