"""`taskkit apps`"""

from __future__ import annotations

from pathlib import Path
from typing import TYPE_CHECKING

import click

from taskkit.cli.nav_text import columns
from taskkit.cli.options import format_option, workspace_option
from taskkit.cli.output import note, show, show_json

if TYPE_CHECKING:
    from taskkit.workspace.apps import App
    from taskkit.workspace.layout import Layout


@click.command("apps")
@workspace_option
@format_option
def command(workspace: Path | None, output_format: str) -> None:
    """List the apps of the workspace.

    \b
    Example:
      taskkit apps -C ../mobilegym
    """
    from taskkit.api.navigation import apps
    from taskkit.workspace.layout import find_layout

    layout = find_layout(workspace)
    found = apps(workspace=workspace)
    if output_format == "json":
        show_json([_to_json(app, layout) for app in found])
    else:
        rows = [(app.id, app.name, app.language, _declaration_text(app, layout)) for app in found]
        for number, line in enumerate(columns([("ID", "NAME", "LANGUAGE", "DECLARATION"), *rows])):
            show(line, bold=number == 0)
    for app in found:
        if app.error:
            note(f"warning: {app.error}")


def _to_json(app: App, layout: Layout) -> dict[str, str | None]:
    return {
        "id": app.id,
        "name": app.name,
        "language": app.language,
        "folder": layout.relative(app.folder),
        "declaration": layout.relative(app.declaration_path) if app.declaration_path else None,
        "error": str(app.error) if app.error else None,
    }


def _declaration_text(app: App, layout: Layout) -> str:
    if app.error:
        return "(cannot be read)"
    return layout.relative(app.declaration_path) if app.declaration_path else "(none)"
