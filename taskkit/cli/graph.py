"""`taskkit graph`"""

from __future__ import annotations

from pathlib import Path
from typing import TYPE_CHECKING

import click

from taskkit.base.errors import TaskkitError
from taskkit.cli.graph_options import graph_options
from taskkit.cli.options import workspace_option
from taskkit.cli.output import show_json
from taskkit.cli.picture_output import PICTURE_FORMATS, force_option, out_option, put_picture

if TYPE_CHECKING:
    from taskkit.api.graph_source import GraphOptions


@click.command("graph")
@click.argument("name", metavar="APP")
@click.option(
    "--diff",
    "old",
    metavar="OLD",
    help="Show what changed since OLD, and which tasks break. OLD is a declaration, a git revision, or A..B.",
)
@graph_options
@workspace_option
@click.option(
    "--format",
    "output_format",
    type=click.Choice(["text", "json", *PICTURE_FORMATS], case_sensitive=False),
    help="How to print the result. `taskkit draw` has more options for pictures.",
)
@out_option
@force_option
def command(
    name: str,
    old: str | None,
    options: GraphOptions,
    workspace: Path | None,
    output_format: str | None,
    out: Path | None,
    force: bool,
) -> int:
    """Show an app's navigation graph: each screen, where it leads, and what can be done on it.

    APP is an app's id, or the path of a declaration (.ts or .json).

    \b
    Examples:
      taskkit graph navigation.declaration.ts --format json
      taskkit graph navigation.declaration.ts --diff HEAD
    """
    if out and output_format in ("text", "json"):
        raise TaskkitError("--out is for pictures", remedy=f"Redirect the output with `> {out}`.")
    if out or output_format in PICTURE_FORMATS:
        if old is not None:
            raise TaskkitError("--diff gives no picture", remedy="Leave --out out, and ask for text or json.")
        put_picture(name, out, output_format, force=force, workspace=workspace, **options)
    elif old is not None:
        return _compare(name, old, options, workspace, as_json=output_format == "json")
    else:
        _print(name, options, workspace, as_json=output_format == "json")
    return 0


def _print(name: str, options: GraphOptions, workspace: Path | None, *, as_json: bool) -> None:
    from taskkit.api.graph_source import load_graph
    from taskkit.cli.graph_text import show_graph
    from taskkit.nav.analyzer_format import graph_to_json
    from taskkit.workspace.layout import find_layout

    layout = find_layout(workspace)
    app = layout.resolve(name)
    graph = load_graph(layout, app, **options)
    if as_json:
        show_json(graph_to_json(graph, layout.relative(app.folder)))
    else:
        show_graph(graph)


def _compare(name: str, old: str, options: GraphOptions, workspace: Path | None, *, as_json: bool) -> int:
    from taskkit.api.reports import graph_diff
    from taskkit.cli.diff_text import show_diff

    if given := [f"--{key.replace('_', '-')}" for key, value in options.items() if value and key != "rules"]:
        raise TaskkitError("--diff compares declarations alone", remedy=f"Leave out {' and '.join(given)}.")
    diff = graph_diff(name, old, rules=options["rules"], workspace=workspace)
    if as_json:
        show_json(diff.to_json())
    else:
        show_diff(diff)
    return 1 if diff.tasks.of("broken") else 0
