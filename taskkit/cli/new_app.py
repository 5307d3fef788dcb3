"""`taskkit new-app`"""

from __future__ import annotations

from pathlib import Path

import click

from taskkit.base.plurals import counted
from taskkit.cli.options import format_option, workspace_option
from taskkit.cli.output import show, show_json
from taskkit.cli.scaffold_text import show_next


@click.command("new-app")
@click.argument("app_id", metavar="ID")
@click.option(
    "--from",
    "declaration",
    metavar="FILE",
    help="Scaffold the screens of this declaration (.ts or .json), or of the app with this id.",
)
@click.option("--name", metavar="TEXT", help="The name under its icon. By default, the id in title case.")
@click.option(
    "--lang",
    type=click.Choice(["zh", "en"], case_sensitive=False),
    help="The language of its screens and tasks. By default that of --from or --name, else en.",
)
@click.option("--color", metavar="HEX", help="The colour of its icon and controls, such as '#2b6cb0'.")
@workspace_option
@format_option
def command(
    app_id: str,
    declaration: str | None,
    name: str | None,
    lang: str | None,
    color: str | None,
    workspace: Path | None,
    output_format: str,
) -> None:
    """Scaffold a working app with a list, a detail page, a form and switches.

    It goes into apps_nav/, or into apps/ of a MobileGym checkout. Nothing is overwritten.

    \b
    Examples:
      taskkit new-app pantry
      taskkit new-app library --from library.json --name 图书馆
    """
    from taskkit.api.scaffold import new_app

    app = new_app(app_id, declaration=declaration, name=name, lang=lang, color=color, workspace=workspace)
    if output_format == "json":
        show_json(app.model_dump())
        return
    sizes = (("screen", app.screens), ("transition", app.transitions), ("action", app.actions))
    show(f"{app.name} is in {app.folder}", bold=True)
    show(f"  {counted(len(app.files), 'file')}; {', '.join(counted(count, noun) for noun, count in sizes)}")
    if app.changes:
        show("\nChanged in its copy of the declaration", bold=True)
        for change in app.changes:
            show(f"  {change}")
    for text in app.notes:
        show(f"\n{text}")
    show_next(app.next)
