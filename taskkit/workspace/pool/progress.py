"""How far a run is, and how long the rest may take."""

from __future__ import annotations

import time
from collections.abc import Callable
from dataclasses import dataclass


@dataclass(frozen=True)
class Progress:
    done: int
    total: int
    seconds_left: float | None = None
    """None until there is something to go by."""


class Meter:
    """Items that cost next to nothing count as done, and stay out of the estimate."""

    def __init__(self, total: int, costly: int, report: Callable[[Progress], None] | None) -> None:
        self._total, self._costly, self._report = total, costly, report
        self._done = self._costly_done = 0
        self._began = time.monotonic()

    def advance(self, count: int = 1, *, costly: bool = False, seconds: float = 0) -> None:
        """`seconds` is what the item took. What came before the first was start-up, which does not recur."""
        if costly and seconds and not self._costly_done:
            self._began = time.monotonic() - seconds
        self._done += count
        self._costly_done += count * costly
        left = None
        if self._costly_done:
            left = (time.monotonic() - self._began) * (self._costly / self._costly_done - 1)
        if self._report:
            self._report(Progress(self._done, self._total, left and max(left, 0)))
