"""Lengths of time."""

from __future__ import annotations

import re
from decimal import Decimal
from typing import Any

from taskkit.runtime.text import replies_in
from taskkit.runtime.wording import is_asserted, plain

_MINUTE, _HOUR = 60, 3600
_UNITS = {
    "天|days?|d": 24 * _HOUR,
    "小时|钟头|时|hours?|hrs?|h": _HOUR,
    "分钟|分|minutes?|mins?|m": _MINUTE,
    "秒钟|秒|seconds?|secs?|s": 1,
    "刻钟": 15 * _MINUTE,
}
_AMOUNT = re.compile(
    rf"(?P<count>-?\d+(?:\.\d+)?)\s*个?(?P<half>半)?\s*(?:(?P<unit>{'|'.join(_UNITS)})(?![a-z])(?P<and_half>半)?)?"
)
_CLOCK = re.compile(r"(?<![\d:])(\d+):([0-5]\d)(?::([0-5]\d))?(?![\d:])")
_JOINER = re.compile(r"[\s,]*(?:and|零|又)?\s*")
_IDIOMS = {
    r"(?<![\d个时分天])半个?(?=小时|钟头|分钟|天)": "0.5",
    r"\bhalf an hour": "0.5h",
    r"\ban hour": "1h",
}


def match_duration(expected: Any, actual: Any) -> bool:
    """Whether the reply names one duration, equal to the expected one. A bare number is minutes."""
    wanted = None if expected is None else _seconds(expected)
    return wanted is not None and wanted in map(_seconds, replies_in(actual))


def _seconds(value: Any) -> Decimal | None:
    text = _CLOCK.sub(lambda clock: f"{clock[1]}h{clock[2]}m{clock[3] or 0}s", plain(value).lower())
    for idiom, spelling in _IDIOMS.items():
        text = re.sub(idiom, spelling, text)
    amounts = list(_AMOUNT.finditer(text))
    # In a sentence, the duration is the stretch that has units; other numbers are something else.
    with_unit = [position for position, amount in enumerate(amounts) if amount["unit"]]
    if with_unit:
        first, last = with_unit[0], with_unit[-1] + 1
        trails = last < len(amounts) and _joins(amounts[last - 1], amounts[last])
        amounts = amounts[first : last + trails]
    if not amounts or not is_asserted(text, amounts[0].start(), amounts[-1].end()):
        return None
    total, larger_unit = Decimal(0), None
    for position, amount in enumerate(amounts):
        unit = _unit_of(amount["unit"])
        if larger_unit is not None and (unit >= larger_unit or not _joins(amounts[position - 1], amount)):
            return None  # a second duration
        half = Decimal("0.5") if amount["half"] or amount["and_half"] else 0
        total += (Decimal(amount["count"]) + half) * unit
        larger_unit = unit
    return total


def _unit_of(name: str | None) -> int:
    return next((size for names, size in _UNITS.items() if re.fullmatch(names, name or "")), _MINUTE)


def _joins(earlier: re.Match[str], later: re.Match[str]) -> bool:
    return bool(_JOINER.fullmatch(earlier.string, earlier.end(), later.start()))
