"""`taskkit enumerate-paths`"""

from __future__ import annotations

import sys
from pathlib import Path
from typing import Any

import click

from taskkit.base.errors import TaskkitError
from taskkit.cli.graph_options import graph_options
from taskkit.cli.nav_text import columns, report_skipped
from taskkit.cli.options import workspace_option
from taskkit.cli.output import show, show_json
from taskkit.cli.path_options import (
    DEFAULT_LIMIT,
    deep_links_option,
    lines_format_option,
    selection_options,
    start_option,
)


@click.command("enumerate-paths")
@click.argument("names", metavar="[APP]...", nargs=-1)
@start_option
@deep_links_option
@selection_options
@click.option(
    "--mobilegym",
    "out",
    metavar="DIR",
    type=Path,
    help="Write MobileGym's graph and action-task files here. Its viewer reads those in public/.",
)
@click.option("--force", is_flag=True, help="Let --mobilegym replace files that hold something else.")
@graph_options
@workspace_option
@lines_format_option
def command(
    *,
    names: tuple[str, ...],
    start: str | None,
    deep_links: bool,
    selection: dict[str, Any],
    out: Path | None,
    force: bool,
    options: dict[str, Any],
    workspace: Path | None,
    output_format: str,
) -> int:
    """List the tied shortest trajectories, or others, from the home entry to every action.

    APP is an app's id, or the path of a declaration. With none, every app is taken.

    \b
    Examples:
      taskkit enumerate-paths --limit 3
      taskkit enumerate-paths --max-depth 6 --all --format jsonl
      taskkit enumerate-paths --mobilegym public
    """
    from taskkit.api.navigation import export_action_tasks, stream_paths
    from taskkit.cli.path_text import show_json_lines, show_rows

    if force and out is None:
        raise click.UsageError("--force has no effect without --mobilegym.")
    errors: list[TaskkitError] = []
    keywords = {"limit": DEFAULT_LIMIT, **selection, **options}
    keywords.update(start=start, deep_links=deep_links, on_error=errors.append, workspace=workspace)
    sys.set_int_max_str_digits(0)  # a count may have any number of digits
    if out is not None:
        _show_files(export_action_tasks(*names, out=out, force=force, **keywords), output_format)
    elif output_format == "jsonl":
        show_json_lines(line for row in stream_paths(*names, **keywords) for line in row.json_lines())
    elif output_format == "json":
        show_json([row.to_json() for row in stream_paths(*names, **keywords)])
    else:
        ties_only = selection.keys().isdisjoint({"k", "max_depth"})
        show_rows(list(stream_paths(*names, **keywords)), ties_only=ties_only)
    return report_skipped(errors)


def _show_files(files: dict[str, list[Path]], output_format: str) -> None:
    from taskkit.cli.path_text import show_json_lines

    rows = [{"app": app, "file": file.as_posix()} for app, own in files.items() for file in own]
    if output_format == "jsonl":
        show_json_lines(rows)
    elif output_format == "json":
        show_json(rows)
    else:
        for line in columns([list(row.values()) for row in rows]):
            show(line)
