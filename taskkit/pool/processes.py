"""Everything that a worker started: its browser, and whatever task code spawned."""

from __future__ import annotations

import os
import sys
import time
from contextlib import suppress

import psutil

_GRACE_SECONDS = 3.0


def descendants(pid: int) -> list[psutil.Process]:
    try:
        return psutil.Process(pid).children(recursive=True)
    except psutil.Error:
        return []


def memory_of(pid: int) -> int:
    """The resident bytes of a process and its descendants."""
    total = 0
    for member in (pid, *(child.pid for child in descendants(pid))):
        with suppress(psutil.Error):
            total += psutil.Process(member).memory_info().rss
    return total


def end_family(leader: int, known: list[psutil.Process]) -> None:
    """End what a worker leaves behind: its `known` descendants, and its process group.

    They are asked first, so that the browser's driver removes the profile folder.
    """
    members = {*known, *_group_of(leader)}
    members |= {child for member in members for child in descendants(member.pid)}
    for member in members:
        with suppress(psutil.Error):
            member.terminate()
    deadline = time.monotonic() + _GRACE_SECONDS
    while any(map(_is_alive, members)) and time.monotonic() < deadline:
        time.sleep(0.02)
    for member in members:
        with suppress(psutil.Error):
            member.kill()


def _group_of(leader: int) -> list[psutil.Process]:
    """A child whose parent has exited is nobody's descendant, but it stays in the group."""
    members = []
    if sys.platform != "win32":
        for pid in psutil.pids():
            with suppress(OSError, psutil.Error):
                if pid not in (leader, 0) and os.getpgid(pid) == leader:
                    members.append(psutil.Process(pid))
    return members


def _is_alive(process: psutil.Process) -> bool:
    try:
        return process.is_running() and process.status() != psutil.STATUS_ZOMBIE
    except psutil.Error:
        return False
