"""Calendar dates, by the phone's clock and never the host's."""

from __future__ import annotations

import re
from collections.abc import Iterator
from datetime import UTC, date, datetime, timedelta
from typing import Any

from .text import replies_in
from .wording import is_asserted, plain

_MONTHS = ("jan", "feb", "mar", "apr", "may", "jun", "jul", "aug", "sep", "oct", "nov", "dec")
_WEEKDAYS = ("mon", "tue", "wed", "thu", "fri", "sat", "sun")
_DAYS_AHEAD = {
    word: days
    for days, words in enumerate(
        ("大前天", "前天", "昨天 昨日 yesterday", "今天 今日 today", "明天 明日 tomorrow", "后天", "大后天"),
        start=-3,
    )
    for word in words.split()
}
_WEEKS_AHEAD = {"上": -1, "这": 0, "本": 0, "下": 1, "下下": 2, "last": -1, "this": 0, "next": 1}

_YEAR, _MONTH, _DAY = r"(?P<year>\d{4})", r"(?P<month>\d{1,2})", r"(?P<day>\d{1,2})"
_MONTH_NAME, _NTH_DAY = rf"(?P<month>{'|'.join(_MONTHS)})[a-z]*\.?", rf"{_DAY}(?:st|nd|rd|th)?"
_SPELLINGS = [
    re.compile(spelling)
    for spelling in (
        rf"{_YEAR}[-/.]{_MONTH}[-/.]{_DAY}",
        rf"{_YEAR}(?P<month>\d\d)(?P<day>\d\d)",
        rf"{_MONTH}[-/]{_DAY}",
        rf"(?:{_YEAR} ?年 ?)?{_MONTH} ?月 ?{_DAY} ?[日号]?",
        rf"{_DAY} ?[日号]",
        rf"{_MONTH_NAME} {_NTH_DAY}(?:,? {_YEAR})?",
        rf"{_NTH_DAY} (?:of )?{_MONTH_NAME}(?:,? {_YEAR})?",
    )
]
_WEEKDAY = re.compile(
    rf"(?P<week>{'|'.join(_WEEKS_AHEAD)})? ?个?"
    rf"(?:(?:周|星期|礼拜)(?P<number>[1-7日天])|\b(?P<name>{'|'.join(_WEEKDAYS)})[a-z]*\.?)"
)
_TIME_OF_DAY = re.compile(r"[ t]\d{1,2}:\d\d.*")
_EDGES = r"(?<![\da-z])(?<!\d[-/.:])(?:{})(?![-/.:]?\d)"
_IN_A_SENTENCE = [re.compile(_EDGES.format(each.pattern)) for each in _SPELLINGS]
_RELATIVE = re.compile("|".join(sorted(_DAYS_AHEAD, key=len, reverse=True)))
_MONTH_SPELLINGS = [
    re.compile(_EDGES.format(spelling))
    for spelling in (
        rf"{_YEAR}[-/]{_MONTH}",
        rf"(?:{_YEAR} ?年 ?)?{_MONTH} ?月",
        rf"(?P<month>{'|'.join(_MONTHS)})(?:[a-z]*(?:ary|ch|il|e|y|ust|ber))?\b(?: {_YEAR})?",
    )
]

MONTH = re.compile(r"\d{4}-\d\d")
Span = tuple[int, int]


def match_date(expected: Any, actual: Any, os: dict[str, Any] | None = None) -> bool:
    """Whether the reply is the expected day. With `os`, it may be relative, like "tomorrow"."""
    if expected is None:
        return False
    wanted = _parts(_TIME_OF_DAY.sub("", _tidy(expected)))
    for reply in map(_tidy, replies_in(actual)):
        if reply == _tidy(expected):
            return True
        if day := _as_date(wanted):
            if _names(day, reply, _today(os)):
                return True
        elif wanted and (given := _parts(reply)) and wanted.items() <= given.items():
            return True
    return False


def days_in(text: str) -> Iterator[tuple[dict[str, int], Span]]:
    """Each day that a text in small letters spells out, as far as it does. The longest reading counts."""
    found = [each for spelling in _IN_A_SENTENCE for each in spelling.finditer(text)]
    for each in found:
        is_part = any(o.start() <= each.start() < o.end() and len(o[0]) > len(each[0]) for o in found)
        parts = _numbered(each)
        if not is_part and parts.get("month", 1) <= 12 and 0 < parts["day"] <= 31:
            yield parts, each.span()


def months_in(text: str) -> Iterator[tuple[str, Span]]:
    """Each as YYYY-MM, or as -MM if it has no year."""
    for each in (each for spelling in _MONTH_SPELLINGS for each in spelling.finditer(text)):
        parts = _numbered(each)
        yield f"{parts.get('year', '')}-{parts['month']:02}", each.span()


def states_day(text: str, day: date, today: date | None) -> bool:
    """Whether a sentence names the day. Within a week of today, so does its weekday."""
    text = plain(text)
    spans = [span for parts, span in days_in(text) if _fits(day, parts)]
    if today and not any(days_in(text)):
        ahead = (day - today).days
        spans += [each.span() for each in _RELATIVE.finditer(text) if _DAYS_AHEAD[each[0]] == ahead]
        weekdays = list(_WEEKDAY.finditer(text))
        if len(weekdays) == 1 and _weekday_number(only := weekdays[0]) == day.weekday():
            spans += [only.span()] * (_names(day, only[0], today) if only["week"] else abs(ahead) < 7)
    return any(is_asserted(text, *span) for span in spans)


def _tidy(value: Any) -> str:
    return " ".join(plain(value).lower().split())


def _parts(text: str) -> dict[str, int]:
    """The year, month and day that the whole text spells, as far as it does."""
    spelt = next(filter(None, (spelling.fullmatch(text) for spelling in _SPELLINGS)), None)
    return _numbered(spelt) if spelt else {}


def _numbered(spelt: re.Match[str]) -> dict[str, int]:
    parts = {name: value for name, value in spelt.groupdict().items() if value}
    return {
        name: _MONTHS.index(value) + 1 if value in _MONTHS else int(value) for name, value in parts.items()
    }


def _as_date(parts: dict[str, int]) -> date | None:
    try:
        return date(parts["year"], parts["month"], parts["day"])
    except (KeyError, ValueError):
        return None


def _names(day: date, text: str, today: date | None) -> bool:
    """Whether the text singles out `day`. A weekday alone fits every week, so it does not."""
    if weekday := _WEEKDAY.search(text):
        if _weekday_number(weekday) != day.weekday():
            return False
        text = (text[: weekday.start()] + text[weekday.end() :]).strip(" ,()")
        if weekday["week"]:
            if today is None or (_monday(day) - _monday(today)).days != 7 * _WEEKS_AHEAD[weekday["week"]]:
                return False
            if not text:
                return True
    if text in _DAYS_AHEAD:
        return today is not None and (day - today).days == _DAYS_AHEAD[text]
    return _fits(day, _parts(text))


def _fits(day: date, parts: dict[str, int]) -> bool:
    return bool(parts) and all(getattr(day, name) == value for name, value in parts.items())


def _weekday_number(weekday: re.Match[str]) -> int:
    if weekday["name"]:
        return _WEEKDAYS.index(weekday["name"])
    return int(weekday["number"]) - 1 if weekday["number"].isdigit() else 6


def _monday(day: date) -> date:
    return day - timedelta(days=day.weekday())


def _today(os: dict[str, Any] | None) -> date | None:
    """The phone's date. Its time zone shows only in the date that it displays; without one, UTC."""
    clock = (os or {}).get("time")
    milliseconds = clock.get("timestamp") if isinstance(clock, dict) else clock
    if not isinstance(milliseconds, int | float):
        return None
    in_utc = datetime.fromtimestamp(milliseconds / 1000, UTC).date()
    displayed = (
        _parts(_WEEKDAY.sub("", _tidy(clock.get("date"))).strip(" ,")) if isinstance(clock, dict) else {}
    )
    nearby = (in_utc + timedelta(days=offset) for offset in (0, 1, -1))
    return next((day for day in nearby if _fits(day, displayed)), in_utc)
