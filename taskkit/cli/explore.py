"""`taskkit explore`"""

from __future__ import annotations

import threading
from contextlib import suppress
from pathlib import Path
from typing import Any

import click

from taskkit.cli.options import port_option, url_option, workspace_option
from taskkit.cli.output import note, show
from taskkit.cli.shutdown import wait_for_interrupt


@click.command()
@click.argument("app", required=False)
@port_option
@click.option("--no-open", is_flag=True, help="Only print the address.")
@click.option(
    "--recording",
    "recordings",
    multiple=True,
    type=Path,
    metavar="PATH",
    help="Open this recorded episode, or a folder of them.",
)
@url_option
@workspace_option
def command(app: str | None, no_open: bool, **options: Any) -> None:
    """See the apps' graphs and screens, and make, record and prove tasks, in your browser.

    \b
    Examples:
      taskkit explore clock
      taskkit explore --recording runs --no-open
    """
    import webbrowser

    from taskkit.explorer.server import explore

    with explore(app, **options) as address, suppress(KeyboardInterrupt):
        show(address)
        note("The explorer runs there. Ctrl-C stops it.")
        if not no_open:  # a browser in a terminal does not return until it ends
            threading.Thread(target=webbrowser.open, args=(address,), daemon=True).start()
        wait_for_interrupt()
