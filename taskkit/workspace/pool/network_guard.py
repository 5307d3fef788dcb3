"""Keeps task code off the network. It stops accidents, such as a judge that downloads; it is no sandbox."""

from __future__ import annotations

import socket
import sys
from collections.abc import Sequence
from typing import Any
from urllib.parse import urlsplit

_LOOK_UPS = ("socket.getaddrinfo", "socket.gethostbyname", "socket.gethostbyaddr")
_SENDS = ("socket.connect", "socket.sendto", "socket.sendmsg")


def confine_network(simulator_url: str, allow_hosts: Sequence[str]) -> None:
    """From now on, this process reaches only the simulator's port and the allowed hosts."""
    simulator = urlsplit(simulator_url)
    simulator_port = simulator.port or (443 if simulator.scheme == "https" else 80)
    simulator_names = _names_of(simulator.hostname or "")
    allowed = {name for host in allow_hosts for name in _names_of(host)}

    def audit(event: str, arguments: tuple[Any, ...]) -> None:
        if event in _LOOK_UPS and arguments[0] is not None:
            host = arguments[0]
            permitted = host in allowed or host in simulator_names
        elif event in _SENDS and arguments[1] is not None:
            host, port = arguments[1][:2] if isinstance(arguments[1], tuple) else (arguments[1], None)
            permitted = host in allowed or (host in simulator_names and port == simulator_port)
        else:
            return
        if not permitted:
            raise PermissionError(
                f"task code may reach only the simulator; allow more with --allow-host {host}"
            )

    sys.addaudithook(audit)


def _names_of(host: str) -> set[str]:
    try:
        return {host, *(str(address[4][0]) for address in socket.getaddrinfo(host, None))}
    except (OSError, UnicodeError):
        return {host}
