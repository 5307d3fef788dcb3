"""`taskkit export-nav`"""

from __future__ import annotations

from pathlib import Path

import click

from taskkit.base.errors import TaskkitError
from taskkit.cli.nav_text import columns, report_skipped
from taskkit.cli.options import format_option, workspace_option
from taskkit.cli.output import show, show_json


@click.command("export-nav")
@click.argument("names", metavar="[APP]...", nargs=-1)
@click.option(
    "--out", "-o", metavar="DIR", type=Path, required=True, help="Write DIR/<app>.json for each app."
)
@click.option("--force", is_flag=True, help="Replace files that hold something else.")
@workspace_option
@format_option
def command(
    names: tuple[str, ...], out: Path, force: bool, workspace: Path | None, output_format: str
) -> int:
    """Write navigation declarations as JSON.

    APP is an app's id, or the path of a declaration. With none, every app is taken.

    \b
    Example:
      taskkit export-nav --out nav
    """
    from taskkit.api.navigation import export_nav
    from taskkit.workspace.layout import find_layout

    errors: list[TaskkitError] = []
    files = export_nav(*names, out=out, force=force, on_error=errors.append, workspace=workspace)
    layout = find_layout(workspace)
    rows = [(app, layout.relative(file)) for app, file in files.items()]
    if output_format == "json":
        show_json([{"app": app, "file": file} for app, file in rows])
    else:
        for line in columns(rows):
            show(line)
    return report_skipped(errors)
