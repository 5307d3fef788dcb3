"""Choosing among records, and working with days and times. Where a question has no one answer, it raises."""

from __future__ import annotations

from collections.abc import Callable, Iterable, Sequence
from datetime import UTC, date, datetime, time, timedelta, timezone
from typing import Any

from .places import expand, items_of, members_of, read

Measure = str | Callable[[Any], Any]
"""A field of a record, or a function of it."""

_DAY_MINUTES = 24 * 60
_QUARTER = 15
# Any later number counts milliseconds.
_LAST_SECOND = 10**11


class Unclear(LookupError):
    """The state holds nothing that fits, or several things that fit equally well."""


def records(state: Any, path: str) -> list[Any]:
    return [record for _, held in expand(state, path) for record in items_of(held)]


def stored(node: Any, path: str) -> Any:
    if (value := read(node, path)) is None:
        raise Unclear(f"nothing is stored at {path}")
    return value


def only(items: Sequence[Any]) -> Any:
    if len(items) != 1:
        raise Unclear(f"{len(items)} records fit, where just one should")
    return items[0]


def named(items: Iterable[Any], field: str, name: Any) -> Any:
    found = distinct(item for item in items if read(item, field) == name)
    if len(found) != 1:
        raise Unclear(f"{len(found)} records have the {field} {name!r}, where just one should")
    return found[0]


def referred(items: Iterable[Any], key: str, own: Any) -> Any:
    """The record with this id. A list may hold it several times."""
    return only([item for item in items if str(read(item, key)) == str(own)][:1])


def nth(items: Sequence[Any], position: int) -> Any:
    """1 is the first, and -1 the last."""
    if not 0 < abs(position) <= len(items):
        raise Unclear(f"a list of {len(items)} has no item number {position}")
    return items[position - (position > 0)]


def first(items: Sequence[Any], count: int) -> list[Any]:
    if len(items) < count:
        raise Unclear(f"a list of {len(items)} has no first {count}")
    return list(items[:count])


def measured(item: Any, by: Measure) -> Any:
    return stored(item, by) if isinstance(by, str) else by(item)


def total(items: Iterable[Any], by: Measure) -> Any:
    return number(sum(measured(item, by) for item in items))


def highest(items: Iterable[Any], by: Measure) -> Any:
    return max((measured(item, by) for item in items), default=None)


def lowest(items: Iterable[Any], by: Measure) -> Any:
    return min((measured(item, by) for item in items), default=None)


def ranked(items: Iterable[Any], by: Measure, count: int, *, descending: bool) -> list[Any]:
    """The first `count` in that order, with no tie among them or with the next."""
    ordered = sorted(items, key=lambda item: measured(item, by), reverse=descending)
    measures = [measured(item, by) for item in ordered[: count + 1]]
    if len(distinct(measures)) < len(measures):
        raise Unclear("two records tie")
    return first(ordered, count)


def largest(items: Iterable[Any], by: Measure) -> Any:
    return ranked(items, by, 1, descending=True)[0]


def smallest(items: Iterable[Any], by: Measure) -> Any:
    return ranked(items, by, 1, descending=False)[0]


def distinct(items: Iterable[Any]) -> list[Any]:
    return list({repr(item): item for item in items}.values())


def number(value: Any) -> Any:
    """Also of a text that spells one. It has no rounding error, and a whole one has no decimals."""
    try:
        exact = round(float(value), 6)
    except (TypeError, ValueError):
        raise Unclear(f"{value!r} is no number") from None
    return int(exact) if exact.is_integer() else exact


def quotient(dividend: Any, divisor: Any) -> Any:
    if not divisor:
        raise Unclear("a division by zero")
    return number(dividend / divisor)


def time_of(text: str) -> time:
    hour, minute = map(int, text.split(":")[:2])
    return time(hour, minute)


def later(start: time, span: timedelta) -> time:
    return (datetime.combine(date(2000, 1, 1), start) + span).time()


def since_midnight(moment: time) -> timedelta:
    return timedelta(hours=moment.hour, minutes=moment.minute)


def new_records(before: Any, after: Any, path: str) -> list[Any]:
    """Those that the lists at this path have gained."""
    return [
        record
        for place, held in expand(after, path)
        for known in [members_of(read(before, place))]
        for own, record in members_of(held).items()
        if own not in known
    ]


class Clock:
    """The phone's, never the host's. Its time zone shows in the time that it displays."""

    def __init__(self, state: Any) -> None:
        instant = datetime.fromtimestamp(stored(state, "os.time.timestamp") / 1000, UTC)
        shown = time_of(stored(state, "os.time.formatted"))
        ahead = (since_midnight(shown) - since_midnight(instant.time())).total_seconds() / 60
        # From eleven hours behind to thirteen ahead.
        ahead = (round(ahead / _QUARTER) * _QUARTER + 11 * 60) % _DAY_MINUTES - 11 * 60
        self._zone = timezone(timedelta(minutes=ahead))
        self.now = self.moment(instant.isoformat())
        self.today = self.now.date()

    def moment(self, value: Any) -> datetime:
        """A timestamp or an ISO text, to the minute, as the phone shows it."""
        try:
            moment = (
                datetime.fromisoformat(value)
                if isinstance(value, str)
                else datetime.fromtimestamp(value / 1000 if value > _LAST_SECOND else value, UTC)
            )
        except (TypeError, ValueError):
            raise Unclear(f"{value!r} is no date") from None
        local = moment.astimezone(self._zone) if moment.tzinfo else moment
        return local.replace(tzinfo=None, second=0, microsecond=0)

    def stamp(self, day: date, at: time, like: Any) -> Any:
        """As an app stores the moment that stores `like`."""
        moment = datetime.combine(day, at)
        if isinstance(like, str):
            return moment.isoformat()
        return int(moment.replace(tzinfo=self._zone).timestamp()) * (1000 if like > _LAST_SECOND else 1)
