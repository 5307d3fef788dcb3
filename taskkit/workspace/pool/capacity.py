"""How many workers this machine, or this container, has room for."""

from __future__ import annotations

import math
import os
from collections.abc import Iterator
from contextlib import suppress
from pathlib import Path

import psutil

_BYTES_WITH_BROWSER = 1024 << 20
_BYTES_WITHOUT = 256 << 20


def default_jobs(*, browser: bool, root: Path = Path("/")) -> int:
    """One worker a core, as far as the free memory goes. `root` holds `proc` and `sys`."""
    cores = len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count() or 1
    memory = psutil.virtual_memory().available
    for group in _control_groups(root):
        cores = min([cores, *_core_limits(group)])
        memory = min([memory, *_memory_left(group)])
    return max(1, min(cores, memory // (_BYTES_WITH_BROWSER if browser else _BYTES_WITHOUT)))


def _control_groups(root: Path) -> Iterator[Path]:
    """This process's groups and those above them, in cgroup v1 and v2. Any of them may hold the limit."""
    with suppress(OSError, ValueError):
        for line in (root / "proc/self/cgroup").read_text().splitlines():
            _, controllers, name = line.split(":", 2)
            own = Path(name.lstrip("/"))
            yield from (root / "sys/fs/cgroup" / controllers / group for group in (own, *own.parents))


def _core_limits(group: Path) -> Iterator[int]:
    for files in (("cpu.max",), ("cpu.cfs_quota_us", "cpu.cfs_period_us")):
        with suppress(OSError, ValueError, ZeroDivisionError):  # no limit is written "max", or -1
            quota, period = (int(word) for name in files for word in (group / name).read_text().split())
            if quota > 0:
                yield math.ceil(quota / period)


def _memory_left(group: Path) -> Iterator[int]:
    for limit, taken in (("memory.max", "anon"), ("memory.limit_in_bytes", "total_rss")):
        with suppress(OSError, ValueError):
            # Not the group's usage, which counts cached files that would make room.
            figures = dict(line.split() for line in (group / "memory.stat").read_text().splitlines())
            yield int((group / limit).read_text()) - int(figures.get(taken, 0))
