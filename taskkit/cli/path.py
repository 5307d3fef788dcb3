"""`taskkit path`"""

from __future__ import annotations

import sys
from pathlib import Path
from typing import Any

import click

from taskkit.cli.graph_options import graph_options
from taskkit.cli.options import workspace_option
from taskkit.cli.output import show_json
from taskkit.cli.path_options import (
    DEFAULT_LIMIT,
    deep_links_option,
    lines_format_option,
    no_back_option,
    selection_options,
    start_option,
)


@click.command("path")
@click.argument("app")
@click.argument("targets", metavar="TARGET...", nargs=-1, required=True)
@start_option
@deep_links_option
@no_back_option
@selection_options
@graph_options
@workspace_option
@lines_format_option
def command(
    *,
    app: str,
    targets: tuple[str, ...],
    start: str | None,
    deep_links: bool,
    no_back: bool,
    selection: dict[str, Any],
    options: dict[str, Any],
    workspace: Path | None,
    output_format: str,
) -> None:
    """Find the shortest way to a screen or an action, or through several in the order given.

    APP is an app's id, or the path of a declaration. TARGET is a screen, a route, a link or an action's id.

    \b
    Examples:
      taskkit path navigation.declaration.ts /settings
      taskkit path navigation.declaration.ts /settings -k 3
      taskkit path navigation.declaration.ts /settings /profile
    """
    from taskkit.api.navigation import path
    from taskkit.cli.path_text import show_json_lines, show_one_path, show_paths

    keywords = {"limit": DEFAULT_LIMIT if selection else 1, **selection, **options}
    way = path(
        app, *targets, start=start, deep_links=deep_links, back=not no_back, workspace=workspace, **keywords
    )
    sys.set_int_max_str_digits(0)  # a count may have any number of digits
    if output_format == "jsonl":
        show_json_lines(way.json_lines())
    elif output_format == "json":
        first = next(way.json_lines())
        show_json({**way.to_json(), **first} if selection else first)
    elif selection:
        show_paths(way, ties_only=selection.keys().isdisjoint({"k", "max_depth"}))
    else:
        show_one_path(way)
