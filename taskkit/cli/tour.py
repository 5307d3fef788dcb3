"""`taskkit tour`"""

from __future__ import annotations

from pathlib import Path
from typing import Any

import click

from taskkit.base.plurals import counted
from taskkit.cli.graph_options import graph_options
from taskkit.cli.options import workspace_option
from taskkit.cli.output import note, show_json
from taskkit.cli.path_options import deep_links_option, lines_format_option, no_back_option, start_option


@click.command("tour")
@click.argument("app")
@click.option(
    "--cover",
    type=click.Choice(["edges", "actions"], case_sensitive=False),
    default="edges",
    show_default=True,
    help="What the walks must cover.",
)
@click.option("--max-length", metavar="N", type=click.IntRange(1), help="Let no walk take more than N steps.")
@start_option
@deep_links_option
@no_back_option
@graph_options
@workspace_option
@lines_format_option
def command(
    *,
    app: str,
    cover: str,
    max_length: int | None,
    start: str | None,
    deep_links: bool,
    no_back: bool,
    options: dict[str, Any],
    workspace: Path | None,
    output_format: str,
) -> None:
    """Cover every reachable edge or action with a few short walks, and say what cannot be covered.

    APP is an app's id, or the path of a declaration.

    \b
    Example:
      taskkit tour navigation.declaration.ts --cover actions --max-length 30
    """
    from taskkit.api.navigation import tour
    from taskkit.cli.path_text import show_json_lines, show_tour

    planned = tour(
        app,
        cover=cover,
        start=start,
        deep_links=deep_links,
        max_length=max_length,
        back=not no_back,
        workspace=workspace,
        **options,
    )
    if output_format == "jsonl":
        show_json_lines({"app": planned.app, **walk.to_json()} for walk in planned.walks)
        if planned.uncovered:
            note(f"{counted(len(planned.uncovered), cover[:-1])} not covered; --format json says why.")
    elif output_format == "json":
        show_json(planned.to_json())
    else:
        show_tour(planned)
