"""Telling a moment from another long number, such as a phone's."""

from __future__ import annotations

# The years 2001 to 2096, in seconds.
_FIRST, _LAST = 10**9, 4 * 10**9


def ticks_per_second(number: float) -> int | None:
    """1 for a timestamp in seconds, 1000 for one in milliseconds, and None for any other number."""
    return next((scale for scale in (1, 1000) if _FIRST <= number / scale < _LAST), None)
