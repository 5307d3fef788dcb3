"""`taskkit screen`"""

from __future__ import annotations

from pathlib import Path

import click

from taskkit.cli.options import format_option, url_option, workspace_option
from taskkit.cli.output import show_json


@click.command("screen")
@click.argument("app")
@click.argument("node", required=False)
@click.option("--list", "listing", is_flag=True, help="List every screen with its actions.")
@click.option("--find", metavar="WORDS", help="List the screens and actions whose id or label has these.")
@url_option
@format_option
@workspace_option
def command(
    app: str,
    node: str | None,
    listing: bool,
    find: str | None,
    url: str | None,
    output_format: str,
    workspace: Path | None,
) -> None:
    """Describe a screen: its actions, its transitions, the ways to it and the tasks that use it.

    NODE is a screen, a route or an action's id; by default, the home screen. No browser is started. After
    `taskkit crawl APP`, it also tells what worked and what each action changes.

    \b
    Examples:
      taskkit screen clock /settings
      taskkit screen clock --find snooze
    """
    from taskkit.api.inspect import describe_screen, list_screens
    from taskkit.cli.screen_text import show_screen, show_screens

    if listing or find is not None:
        if node is not None:
            raise click.UsageError("NODE cannot go with --list or --find.")
        screens = list_screens(app, find, workspace=workspace, url=url)
        if output_format == "json":
            show_json([screen.model_dump(mode="json") for screen in screens])
        else:
            show_screens(screens)
    elif output_format == "json":
        show_json(describe_screen(app, node, workspace=workspace, url=url).model_dump(mode="json"))
    else:
        show_screen(describe_screen(app, node, workspace=workspace, url=url))
