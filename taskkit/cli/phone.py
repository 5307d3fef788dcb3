"""`taskkit phone`"""

from __future__ import annotations

from contextlib import suppress
from pathlib import Path

import click

from taskkit.cli.options import workspace_option
from taskkit.cli.output import note, show
from taskkit.cli.waiting import wait_for_interrupt


@click.command()
@click.option("--port", type=click.IntRange(0, 65535), default=0, help="By default, a free one.")
@workspace_option
def command(port: int, workspace: Path | None) -> None:
    """Serve the phone on loopback, to use it by hand: the bundled one, or a checkout's dist/."""
    from taskkit.api.serving import serve_phone

    with serve_phone(port=port, workspace=workspace) as url, suppress(KeyboardInterrupt):
        show(url)
        note("Open it in a browser. Ctrl-C stops the server.")
        wait_for_interrupt()
