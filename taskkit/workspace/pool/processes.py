"""Everything that a worker started: its browser, and whatever task code spawned.

A process is held as a `psutil.Process` and never as a number, which may have passed to a stranger. psutil
compares the time of birth before it signals a process or lists its children.
"""

from __future__ import annotations

import os
import sys
import time
from collections.abc import Collection
from contextlib import suppress

import psutil

_GRACE_SECONDS = 3.0


def descendants(process: psutil.Process) -> list[psutil.Process]:
    try:
        return process.children(recursive=True) if process.is_running() else []
    except psutil.Error:
        return []


def memory_of(process: psutil.Process) -> int:
    """The resident bytes of a process and its descendants."""
    total = 0
    for member in (process, *descendants(process)):
        with suppress(psutil.Error):
            total += member.memory_info().rss
    return total


def end_family(leader: psutil.Process, known: Collection[psutil.Process] = ()) -> None:
    """End what a worker has started, with those `known` from before. Call it before the worker is reaped.

    They are asked first, so that the browser's driver removes the profile folder.
    """
    members = {*known, *descendants(leader), *_session_of(leader)}
    members |= {child for member in members for child in descendants(member)}
    for member in members:
        with suppress(psutil.Error):
            member.terminate()
    await_end(members, _GRACE_SECONDS)
    for member in members:
        with suppress(psutil.Error):
            member.kill()
    await_end(members, _GRACE_SECONDS)


def await_end(processes: Collection[psutil.Process], seconds: float) -> None:
    """Unlike a `wait`, this reaps nothing, so their numbers stay taken."""
    deadline = time.monotonic() + seconds
    while any(map(is_alive, processes)) and time.monotonic() < deadline:
        time.sleep(0.01)


def is_alive(process: psutil.Process) -> bool:
    try:
        return process.is_running() and process.status() != psutil.STATUS_ZOMBIE
    except psutil.Error:
        return False


def _session_of(leader: psutil.Process) -> list[psutil.Process]:
    """A child whose parent has exited is nobody's descendant, but it stays in the session.

    A session has its leader's number, so that number proves nothing once the leader is reaped.
    """
    members = []
    if sys.platform != "win32":
        for pid in psutil.pids():
            with suppress(OSError, psutil.Error):
                if pid not in (leader.pid, 0) and os.getsid(pid) == leader.pid:
                    member = psutil.Process(pid)
                    if os.getsid(pid) == leader.pid:  # the number may have changed hands in between
                        members.append(member)
    return members if leader.is_running() else []
