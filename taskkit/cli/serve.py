"""`taskkit serve`"""

from __future__ import annotations

import os
import socket
from contextlib import closing, suppress
from importlib.util import find_spec
from ipaddress import IPv4Address
from pathlib import Path
from typing import Any

import click

from taskkit.base.errors import TaskkitError
from taskkit.base.installation import install_remedy
from taskkit.cli.options import port_option, url_option, workspace_option
from taskkit.cli.output import note, show

_TOKEN = "TASKKIT_TOKEN"


@click.command()
@click.argument("selectors", metavar="[SELECTOR]...", nargs=-1)
@click.option(
    "--host",
    type=IPv4Address,
    default="127.0.0.1",
    metavar="ADDRESS",
    help=f"The address to listen on. Any but loopback needs {_TOKEN}.",
)
@port_option
@click.option("--at-once", type=click.IntRange(1), default=32, metavar="N", help="Hold up to N episodes.")
@click.option(
    "--observation",
    type=click.Choice(["screenshot", "elements", "both"]),
    default="screenshot",
    help="Send screenshots, the screen's elements as text, or both.",
)
@click.option(
    "--reward", type=click.Choice(["sparse", "dense"]), default="sparse", help="The kind of reward."
)
@click.option("--scale", type=click.IntRange(1, 3), default=1, metavar="N", help="1 gives 360 x 800 pixels.")
@url_option
@workspace_option
def command(
    selectors: tuple[str, ...],
    host: IPv4Address,
    port: int,
    at_once: int,
    workspace: Path | None,
    **options: Any,
) -> None:
    """Serve tasks as an OpenEnv environment, for trainers.

    If TASKKIT_TOKEN is set, clients have to send it as `Authorization: Bearer TOKEN`.

    \b
    Example:
      taskkit serve clock --port 8000
    """
    token = os.environ.get(_TOKEN)
    if not host.is_loopback and not token:
        raise TaskkitError(f"other machines could reach {host}", remedy=f"Set {_TOKEN} to a long secret.")
    if find_spec("openenv") is None:
        raise TaskkitError("`serve` needs the openenv library", remedy=install_remedy("serve"))
    import uvicorn

    from taskkit.rl.dialogue import Dialogues
    from taskkit.rl.openenv_server import app_for
    from taskkit.workspace.layout import find_layout
    from taskkit.workspace.selectors import split_members

    try:
        listener = socket.create_server((str(host), port))
    except OSError as error:
        message = f"{host}:{port} cannot be listened on: {error.strerror}"
        raise TaskkitError(message, remedy="Give another --port or --host.") from error
    with listener, closing(Dialogues(selectors, workspace=workspace, **options)) as dialogues:
        members, tasks = split_members(find_layout(workspace)), dialogues.tasks
        splits = {name: [each for each in tasks if each in own] for name, own in members.items()}
        app = app_for(dialogues, {"all": tasks} | {k: v for k, v in splits.items() if v}, at_once, token)
        show(f"http://{host}:{listener.getsockname()[1]}")
        note("Ctrl-C stops the server.")
        with suppress(KeyboardInterrupt):
            uvicorn.Server(uvicorn.Config(app, log_level="warning")).run([listener])
