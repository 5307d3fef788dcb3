"""Which files task code has opened in this worker, and from which line.

The record is the process's and not one job's: what a module has read once, it serves to later tasks.
"""

from __future__ import annotations

import os
import site
import sys
import sysconfig
from contextlib import suppress
from importlib.util import source_from_cache
from pathlib import Path
from types import FrameType
from typing import Any, NamedTuple

_EVENTS = frozenset({"open", "os.listdir", "os.scandir"})


class Read(NamedTuple):
    path: str
    code_file: str
    line: int


_reads: set[Read] = set()


def reads_so_far() -> frozenset[Read]:
    return frozenset(_reads)


def watch_reads(cache_dir: Path) -> None:
    """The snapshots in `cache_dir` are left out: taskkit reads them while a task's set-up waits."""
    folders = [sysconfig.get_path("stdlib"), *site.getsitepackages(), site.getusersitepackages()]
    folders += [str(Path(__file__).parents[1]), str(cache_dir / "snapshots"), "/proc", "/sys", "/dev"]
    not_ours = ("<", *(folder + os.sep for folder in folders))

    def audit(event: str, arguments: tuple[Any, ...]) -> None:
        if event not in _EVENTS:
            return
        with suppress(TypeError, ValueError, OSError):  # such as a descriptor in place of a path
            frame: FrameType | None = sys._getframe(1)
            path = _read_path(event, arguments, frame)
            if path is None or path.startswith(not_ours):
                return
            while frame and frame.f_code.co_filename.startswith(not_ours):
                frame = frame.f_back
            if frame:
                _reads.add(Read(path, frame.f_code.co_filename, frame.f_lineno))

    sys.addaudithook(audit)


def _read_path(event: str, arguments: tuple[Any, ...], caller: FrameType | None) -> str | None:
    if event == "open" and arguments[2] & os.O_WRONLY:
        return None
    if event != "open" and caller and "importlib" in caller.f_code.co_filename:
        return None  # a search for a module, which a further file in the folder does not change
    path = str(Path(os.fsdecode(arguments[0] or ".")).absolute())
    return source_from_cache(path) if path.endswith(".pyc") else path
