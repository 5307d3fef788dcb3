"""Times of day."""

from __future__ import annotations

import re
from collections.abc import Iterator
from datetime import time
from typing import Any

from .text import replies_in
from .wording import is_asserted, plain

TOLERANCE_MINUTES = 5
_DAY = 24 * 60

_TIME = re.compile(
    r"""
    (?:(?P<period>凌晨|清晨|早上|早晨|上午|中午|下午|傍晚|晚上|晚间|今晚|明晚|昨晚|夜里|夜间|深夜|半夜)\s*)?
    (?<!\d)(?<!\d[:.])(?P<hour>\d{1,2})
    (?: :(?P<minute>\d\d)(?::\d\d(?:\.\d+)?)?(?![\d:])
      | \s*[点时]\s*(?:(?P<half>半)|(?P<quarters>[13])刻|(?P<spoken>\d{1,9})\s*分?)?
      | (?=\s*(?:[ap]\.?m\b|o'clock))
    )
    (?:\s*o'clock)?
    (?:\s*(?P<meridiem>[ap])\.?m\b|\s+(?:in\ the|at)\ (?P<part>morning|afternoon|evening|night))?
    """,
    re.VERBOSE | re.IGNORECASE,
)
_MORNING = ("a", "morning", "凌晨", "清晨", "早上", "早晨", "上午")
_AFTERNOON = ("p", "afternoon", "下午", "傍晚")


def match_time(expected: Any, actual: Any, tolerance_minutes: int = TOLERANCE_MINUTES) -> bool:
    """Whether the reply names one time of day, within the tolerance of the expected one."""
    wanted = None if expected is None else _sole_time(expected)
    if wanted is None:
        return False
    given = (each for each in map(_sole_time, replies_in(actual)) if each is not None)
    return any(min((each - wanted) % _DAY, (wanted - each) % _DAY) <= tolerance_minutes for each in given)


def times_in(text: str) -> Iterator[tuple[time, tuple[int, int]]]:
    for mention in _TIME.finditer(text):
        if (minutes := _minutes(mention)) is not None:
            yield time(*divmod(minutes, 60)), mention.span()


def _sole_time(value: Any) -> int | None:
    """Minutes after midnight, unless the text names no time, several, or an impossible one."""
    text = plain(value)
    mentions = list(_TIME.finditer(text))
    times = {_minutes(mention) for mention in mentions}
    if len(times) != 1 or not any(is_asserted(text, *mention.span()) for mention in mentions):
        return None
    return times.pop()


def _minutes(said: re.Match[str]) -> int | None:
    hour = int(said["hour"])
    minute = (
        30 if said["half"] else 15 * int(said["quarters"] or 0) + int(said["minute"] or said["spoken"] or 0)
    )
    if minute > 59 or hour * 60 + minute > _DAY:
        return None
    period = (said["meridiem"] or said["part"] or said["period"] or "").lower()
    if hour > 12:
        return None if period in _MORNING else (hour * 60 + minute) % _DAY
    if period in _MORNING:
        hour %= 12
    elif period in _AFTERNOON:
        hour = hour % 12 + 12
    elif period == "中午":
        hour += 12 if hour < 6 else 0
    elif period:  # the night runs on past twelve into the small hours
        hour = hour + 12 if 5 <= hour < 12 else hour % 12
    return hour * 60 + minute
