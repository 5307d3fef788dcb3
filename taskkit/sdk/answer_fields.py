"""Judging one field of the AnswerSheet."""

from __future__ import annotations

import re
from collections.abc import Callable, Sequence
from functools import cache
from typing import Any

from taskkit.runtime.dates import match_date
from taskkit.runtime.numbers import match_number
from taskkit.runtime.numerals import with_digits
from taskkit.runtime.text import match_value
from taskkit.runtime.times import TOLERANCE_MINUTES, match_time
from taskkit.sdk.durations import match_duration


def match_answer_field(field: dict[str, Any], expected: Any, actual: Any, os: dict[str, Any] | None) -> bool:
    """Whether the entry of a field, or the rows of a repeatable one, are the expected answer."""
    if not field.get("repeatable"):
        return _match_entry(field, expected, actual, os)
    wanted = list(expected) if isinstance(expected, list | tuple | set) else [expected]
    rows = actual if isinstance(actual, list) else []
    if len(wanted) != len(rows):
        return False
    if field.get("compare") != "set":
        return all(_match_entry(field, value, row, os) for value, row in zip(wanted, rows, strict=True))
    return _can_pair_all(
        [[n for n, row in enumerate(rows) if _match_entry(field, value, row, os)] for value in wanted]
    )


def _match_entry(field: dict[str, Any], expected: Any, actual: Any, os: dict[str, Any] | None) -> bool:
    if expected is None or actual is None:
        return False
    if isinstance(expected, re.Pattern):
        return match_value(expected, actual)
    match field.get("matcher") or field.get("type"):
        case "number":
            return match_number(expected, actual)
        case "date":
            return match_date(expected, actual, os)
        case "time":
            return match_time(expected, actual, field.get("tolerance", TOLERANCE_MINUTES))
        case "duration":
            return match_duration(expected, actual)
        case "exact_tc":
            return _match_exact(expected, actual, _simplifier())
        case _:
            return _match_exact(expected, actual, str)


def _match_exact(expected: Any, actual: Any, fold: Callable[[str], str]) -> bool:
    wanted, given = (with_digits(fold(str(value).strip())) for value in (expected, actual))
    is_number = isinstance(expected, int | float) and not isinstance(expected, bool)
    return wanted == given or (is_number and match_number(expected, given))


@cache
def _simplifier() -> Callable[[str], str]:
    from opencc import OpenCC  # type: ignore[import-untyped]  # loads its dictionaries, so only on demand

    convert: Callable[[str], str] = OpenCC("t2s").convert
    return convert


def _can_pair_all(fitting_rows: Sequence[Sequence[int]]) -> bool:
    """Whether each value can have a row of its own, moving earlier values aside where that helps."""
    holder: dict[int, int] = {}

    def place(value: int, tried: set[int]) -> bool:
        for row in sorted(fitting_rows[value], key=holder.__contains__):
            if row not in tried:
                tried.add(row)
                if row not in holder or place(holder[row], tried):
                    holder[row] = value
                    return True
        return False

    return all(place(value, set()) for value in range(len(fitting_rows)))
