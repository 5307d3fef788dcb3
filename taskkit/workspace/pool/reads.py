"""Which files task code has opened or looked for in this worker.

The record is the process's and not one job's: what a module has read once, it serves to later tasks.
"""

from __future__ import annotations

import os
import site
import sys
import sysconfig
from collections.abc import Callable
from contextlib import suppress
from functools import wraps
from importlib.util import source_from_cache
from pathlib import Path
from stat import S_ISDIR
from types import FrameType
from typing import Any, NamedTuple

from taskkit.base.resources import PACKAGE

_LISTINGS = frozenset({"os.listdir", "os.scandir"})


class Read(NamedTuple):
    path: str
    code_file: str


_reads: set[Read] = set()


def reads_so_far() -> frozenset[Read]:
    return frozenset(_reads)


def watch_reads(cache_dir: Path) -> None:
    """What taskkit keeps in `cache_dir` is left out: it reads that while a task's set-up waits."""
    folders = [sysconfig.get_path("stdlib"), *site.getsitepackages(), site.getusersitepackages()]
    folders += [str(PACKAGE), "/proc", "/sys", "/dev"]
    folders += [str(cache_dir / name) for name in ("snapshots", "scripts", "views")]
    not_ours = ("<", *(folder + os.sep for folder in folders))

    def note(given: Any) -> None:
        with suppress(TypeError, ValueError, OSError):  # such as a descriptor in place of a path
            path = str(Path(os.fsdecode(given or ".")).absolute())
            path = source_from_cache(path) if path.endswith(".pyc") else path
            if path.startswith(not_ours):
                return
            frame: FrameType | None = sys._getframe(1)
            while frame and frame.f_code.co_filename.startswith(not_ours):
                frame = frame.f_back
            if frame:
                _reads.add(Read(path, frame.f_code.co_filename))

    def audit(event: str, arguments: tuple[Any, ...]) -> None:
        if event == "open":
            if not arguments[2] & os.O_WRONLY:
                note(arguments[0])
        # A further file in a folder does not change the search for a module.
        elif event in _LISTINGS and "importlib" not in sys._getframe(1).f_code.co_filename:
            note(arguments[0])

    def watched(stat: Callable[..., os.stat_result]) -> Callable[..., os.stat_result]:
        @wraps(stat)
        def look(path: Any, **options: Any) -> os.stat_result:
            status = None
            try:
                status = stat(path, **options)
                return status
            finally:
                if not (status and S_ISDIR(status.st_mode)):
                    note(path)

        return look

    sys.addaudithook(audit)
    # Asking whether a file exists raises no audit event.
    unwatched, os.stat = os.stat, watched(os.stat)
    for supported in (os.supports_fd, os.supports_dir_fd, os.supports_follow_symlinks):
        supported.update([os.stat] * (unwatched in supported))
