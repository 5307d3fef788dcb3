"""`taskkit phone`"""

from __future__ import annotations

from contextlib import suppress
from pathlib import Path

import click

from taskkit.cli.options import port_option, workspace_option
from taskkit.cli.output import note, show
from taskkit.cli.shutdown import wait_for_interrupt


@click.command()
@port_option
@workspace_option
def command(port: int, workspace: Path | None) -> None:
    """Serve the phone on loopback, to use it by hand: the bundled one, or a checkout's dist/.

    \b
    Example:
      taskkit phone --port 3000
    """
    from taskkit.api.phone import serve_phone

    with serve_phone(port=port, workspace=workspace) as url, suppress(KeyboardInterrupt):
        show(url)
        note("Open it in a browser. Ctrl-C stops the server.")
        wait_for_interrupt()
