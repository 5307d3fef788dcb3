"""What a judge may expect in place of one exact value: a text that gives some values, a moment, a copy."""

from __future__ import annotations

import re
from collections.abc import Iterable, Sequence
from contextlib import suppress
from dataclasses import dataclass
from datetime import date, time
from functools import lru_cache
from itertools import product
from typing import Any

from .dates import MONTH, days_in, months_in, states_day
from .numbers import match_number
from .numerals import with_digits
from .places import items_of, read
from .text import NUMBER, match_value
from .times import times_in
from .values import Clock, Measure, Unclear, distinct, measured, number
from .wording import is_asserted, narrowed

# A stray number this near to the right one is a second guess.
_NEAR_COUNT, _NEAR_SHARE = 5, 0.2
_MINUS = re.compile(r"(?<![\da-z])[-\u2212](?=[$¥]?\d)")
_LINE_NUMBER = re.compile(r"^\s*\d+[.、)](?!\d)(?=\s*\S)", re.MULTILINE)


class Expectation:
    def matches(self, actual: Any, said: str = "", state: Any = None) -> bool:
        """`said` is the instruction, and `state` gives the phone's clock."""
        raise NotImplementedError


@dataclass(frozen=True)
class Mentions(Expectation):
    values: Sequence[Any]
    rivals: Sequence[Any]
    any_sign: bool = False

    def matches(self, actual: Any, said: str = "", state: Any = None) -> bool:
        if not isinstance(actual, str | int | float):
            return False
        text, today = narrowed(actual), Clock(state).today if state else None
        text = _MINUS.sub("", text) if self.any_sign else text
        # The instruction's own words, and the right values, may hold what looks like a rival.
        fair = narrowed(f"{said}\n{self}")
        rivals = [rival for rival in self.rivals if not _holds(fair, rival)]
        return (
            all(self._states(text, value, today) for value in self.values)
            and not any(_holds(text, rival) for rival in rivals)
            and not any(self._is_a_guess(each) for each in _numbers_in(text) - _numbers_in(fair))
        )

    def _states(self, text: str, value: Any, today: date | None) -> bool:
        if isinstance(value, date):
            return states_day(text, value, today)
        if isinstance(value, time):
            text = with_digits(text)
            return any(at == value and is_asserted(text, *span) for at, span in times_in(text))
        if isinstance(value, str) and MONTH.fullmatch(value):
            return any(value.endswith(own) and is_asserted(text, *span) for own, span in months_in(text))
        among = [*_numbers_in(narrowed(self))]
        if isinstance(value, str):
            return match_value(narrowed(value), text, among=among)
        return match_value(value, _without_moments(text), among=among)

    def _is_a_guess(self, stray: float) -> bool:
        numbers = (each for each in self.values if isinstance(each, int | float))
        return any(abs(stray - each) <= max(_NEAR_COUNT, abs(each) * _NEAR_SHARE) for each in numbers)

    def __str__(self) -> str:
        return ", ".join(map(written, self.values))


def mentions(*values: Any, rivals: Iterable[Any] = (), any_sign: bool = False) -> Mentions:
    """A text that gives each value in any usual spelling, alone or in a sentence, and none of the rivals.

    A value is a text, a number, a `date`, a `time`, a month as YYYY-MM, or a list of these.
    With `any_sign`, a number may have a minus, as an expense has in a list of bills.
    """
    flat = [each for value in values for each in (value if isinstance(value, list) else [value])]
    if any(each in ("", [], None) for each in (*values, *flat)):
        raise Unclear("there is nothing to mention")
    rounded = [number(round(each, 2)) if isinstance(each, float) else each for each in flat]
    return Mentions(
        distinct(rounded), [each for each in distinct(rivals) if each not in ("", None)], any_sign
    )


def rivals(everyone: Iterable[Any], own: Any, *measures: Measure) -> list[Any]:
    """What the other records have in these fields, less whatever the right ones hold too."""
    held = narrowed(" | ".join(map(str, own if isinstance(own, list) else [own])))
    found = []
    for record, by in product(everyone, measures):
        with suppress(LookupError):  # a record without that field is no rival
            found.append(measured(record, by))
    return [each for each in distinct(found) if not _holds(held, each)]


@dataclass(frozen=True)
class Moment(Expectation):
    """A timestamp that lies on this day, at this time of day, or both."""

    day: date | None = None
    at: time | None = None

    def matches(self, actual: Any, said: str = "", state: Any = None) -> bool:
        moment = Clock(state).moment(actual) if actual else None
        return moment is not None and self.day in (None, moment.date()) and self.at in (None, moment.time())

    def __str__(self) -> str:
        return " ".join(written(part) for part in (self.day, self.at) if part is not None)


@dataclass(frozen=True)
class Copy(Expectation):
    """A list that agrees with these records on these keys, in any order, as an order does with its cart."""

    records: Sequence[Any]
    keys: Sequence[str]

    def matches(self, actual: Any, said: str = "", state: Any = None) -> bool:
        return self._rows(items_of(actual)) == self._rows(self.records)

    def _rows(self, records: Sequence[Any]) -> list[str]:
        return sorted(str([read(record, key) for key in self.keys]) for record in records)

    def __str__(self) -> str:
        return ", ".join(self._rows(self.records))


def written(value: Any) -> str:
    """As a solution types it."""
    if isinstance(value, time):
        return f"{value:%H:%M}"
    return str(number(value) if isinstance(value, float) else value)


def _holds(text: str, value: Any) -> bool:
    return not isinstance(value, list | dict) and _spells_out(text, value)


@lru_cache(maxsize=4096, typed=True)  # a list of records has hundreds of rivals
def _spells_out(text: str, value: Any) -> bool:
    """A word such as "today" is no rival of a day."""
    if isinstance(value, date):
        return any(all(getattr(value, name) == n for name, n in day.items()) for day, _ in days_in(text))
    if isinstance(value, time):
        return any(at == value for at, _ in times_in(text))
    if isinstance(value, str) and MONTH.fullmatch(value):
        return any(value.endswith(own) for own, _ in months_in(text))
    if isinstance(value, str):
        return match_value(narrowed(value), text)
    return any(match_number(value, each) for each in _numbers_in(text))


def _without_moments(text: str) -> str:
    for _, (start, end) in [*days_in(text), *months_in(text), *times_in(text)]:
        text = text[:start] + "\u2026" * (end - start) + text[end:]
    return text


@lru_cache(maxsize=256)  # asked once for each rival
def _numbers_in(text: str) -> frozenset[float]:
    """Those that are no part of a day or a time, and do not number a line."""
    found = NUMBER.findall(_LINE_NUMBER.sub("", _without_moments(text)))
    return frozenset(float(re.sub("[,，]", "", each)) for each in found)
