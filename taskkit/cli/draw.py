"""`taskkit draw`"""

from __future__ import annotations

from pathlib import Path
from typing import TYPE_CHECKING, Any

import click

from taskkit.cli.graph_options import graph_options
from taskkit.cli.options import workspace_option
from taskkit.cli.picture_output import PICTURE_FORMATS, force_option, out_option, put_picture

if TYPE_CHECKING:
    from taskkit.api.graph_source import GraphOptions


@click.command("draw")
@click.argument("app")
@out_option
@click.option(
    "--format",
    "picture_format",
    type=click.Choice(PICTURE_FORMATS, case_sensitive=False),
    help="By default the suffix of FILE, or else svg.",
)
@click.option(
    "--by",
    type=click.Choice(["state", "route"], case_sensitive=False),
    default="state",
    show_default=True,
    help="Draw a box for each state, or for each route.",
)
@click.option("--around", metavar="NODE", help="Draw only the neighbourhood of this screen or route.")
@click.option(
    "--radius", metavar="N", type=click.IntRange(0), help="How many edges that reaches.  [default: 1]"
)
@click.option("--path", metavar="TARGET", help="Highlight a shortest way to this screen, route or action.")
@click.option("--from", "start", metavar="NODE", help="Start that way here, not on the home entry.")
@click.option("--fold/--no-fold", default=True, help="Draw tabs and other repeated transitions once.")
@click.option(
    "--timeout",
    metavar="SECONDS",
    type=click.IntRange(1, 86_400),
    default=60,
    show_default=True,
    help="How long Graphviz may take.",
)
@force_option
@graph_options
@workspace_option
def command(
    app: str, out: Path | None, picture_format: str | None, options: GraphOptions, **view: Any
) -> None:
    """Draw an app's navigation graph. With no --out, the picture goes to standard output.

    APP is an app's id, or the path of a declaration.

    \b
    Example:
      taskkit draw navigation.declaration.ts --path /settings --out settings.png
    """
    put_picture(app, out, picture_format, **view, **options)
