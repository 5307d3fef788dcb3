"""How near an unmet check is to holding, as two songs of three are."""

from __future__ import annotations

import re
from collections.abc import Sequence
from typing import Any

Check = dict[str, Any]

_NUMBER = re.compile(r"(?<![\w.:-])-?[0-9]+(?:\.[0-9]+)?(?![\w:-])", re.ASCII)


def numbers_of(text: str) -> list[str]:
    """Those that are no part of a word, a day or a time."""
    return _NUMBER.findall(text)


def shortfall(check: Check) -> float | None:
    """By how much its number lies below the one that is expected. None if it is about no number."""
    actual, wanted = check.get("actual"), numbers_of(str(check.get("expected")))
    is_a_number = isinstance(actual, int | float) and not isinstance(actual, bool)
    return float(wanted[0]) - check["actual"] if is_a_number and len(wanted) == 1 else None


def missing(check: Check) -> list[object] | None:
    """The items that it lacks or has too many. None if it is about no list."""
    expected, actual = check.get("expected"), check.get("actual")
    if isinstance(actual, dict) and isinstance(own := actual.get("missing"), list):
        return own
    if isinstance(actual, dict):
        actual = next((each for each in actual.values() if isinstance(each, list)), None)
    if not (isinstance(expected, list) and isinstance(actual, list)):
        return None
    return [each for each in (*expected, *actual) if (each in expected) != (each in actual)]


def is_out_of_order(unmet: Sequence[Check]) -> bool:
    """Whether a list has the right items in wrong places. One check may be about all of them, or each one."""
    pairs = [(each.get("expected"), each.get("actual")) for each in unmet]
    pairs.append(([wanted for wanted, _ in pairs], [held for _, held in pairs]))
    return any(
        isinstance(wanted, list)
        and isinstance(held, list)
        and wanted != held
        and sorted(map(repr, wanted)) == sorted(map(repr, held))
        and not any(isinstance(each, bool) for each in wanted)
        for wanted, held in pairs
    )


def nearness(unmet: Sequence[Check]) -> float:
    """Each counts less than half a check that holds."""
    distances = (shortfall(each) if (items := missing(each)) is None else len(items) for each in unmet)
    return sum(0.5 / (1 + abs(each)) for each in distances if each)
