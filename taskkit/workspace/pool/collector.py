"""Python's collector of cycles, tuned for a worker."""

from __future__ import annotations

import gc

_ALLOCATIONS_BETWEEN_RUNS = 50_000


def relax_collector() -> None:
    """States are many containers and no cycle, and the modules loaded so far live as long as the worker."""
    gc.freeze()
    gc.set_threshold(_ALLOCATIONS_BETWEEN_RUNS)
    gc.enable()
