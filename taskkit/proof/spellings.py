"""Whether a text spells a value, in any of the usual ways."""

from __future__ import annotations

import calendar
import re
import unicodedata
from collections.abc import Iterator, Sequence
from datetime import date
from decimal import Decimal

NUMBER = re.compile(r"-?[0-9]+(?:\.[0-9]+)?")

_MIN_DIGITS = 4
# A page sets a phone's or a meeting's number in groups.
_SERIAL = re.compile(r"[0-9]{7,}")
_NUMBER_IN_TEXT = re.compile(r"[0-9]{1,3}(?:,[0-9]{3})+(?![0-9])(?:\.[0-9]+)?|[0-9]+(?:\.[0-9]+)?")
_DATE = re.compile(r"([0-9]{4})[-/年]([0-9]{1,2})[-/月]([0-9]{1,2})[日号]?")
_TIME = re.compile(r"([0-9]{1,2}):([0-9]{2})")


def shows(rows: Sequence[Sequence[str]], answer: object) -> bool:
    """Whether a page shows the answer, or each item of it."""
    if isinstance(answer, list | tuple):
        return all(shows(rows, item) for item in answer)
    # A value may be split over runs of text, or stand beside another that would run into it.
    return any(spells(glue.join(text for row in rows for text in row), answer) for glue in ("\n", ""))


def spells(text: str, value: object) -> bool:
    wanted = folded(str(value)).strip()
    if not wanted:
        return False
    page = folded(text)
    if NUMBER.fullmatch(wanted):
        is_grouped = _SERIAL.fullmatch(wanted) and _as_words(wanted).search(page.replace("\n", "|"))
        return bool(is_grouped) or abs(Decimal(wanted)) in numbers_in(text)
    return any(_as_words(spelling).search(page) for spelling in (wanted, *_other_spellings(wanted)))


def numbers_in(text: str) -> set[Decimal]:
    return {Decimal(found.replace(",", "")) for found in _NUMBER_IN_TEXT.findall(folded(text))}


def as_date(text: str) -> date | None:
    """The day that a text begins with, if it names the year too."""
    found = _DATE.match(text)
    try:
        return date(*map(int, found.groups())) if found else None
    except ValueError:
        return None


def folded(text: str) -> str:
    return unicodedata.normalize("NFKC", text).casefold()


def _as_words(text: str) -> re.Pattern[str]:
    """Spaces do not count, but `Rome` is not in `Romero`."""

    def edge(character: str, look: str) -> str:
        kind = "0-9" if character.isdigit() else "a-z"
        return f"(?{look}[{kind}])" if character.isascii() and character.isalnum() else ""

    body = r"\s*".join(re.escape(character) for character in text if not character.isspace())
    return re.compile(edge(text[0], "<!") + body + edge(text[-1], "!"))


def _other_spellings(text: str) -> Iterator[str]:
    if (day := as_date(text)) and _DATE.fullmatch(text):
        for month, number in ((day.month, day.day), (f"{day.month:02}", f"{day.day:02}")):
            yield from (f"{month}{mark}{number}" for mark in "-/.月")
            yield f"{number}/{month}"
        for name in (calendar.month_name[day.month].lower(), calendar.month_abbr[day.month].lower()):
            yield from (f"{day.day} {name}", f"{name} {day.day}")
    elif time := _TIME.fullmatch(text):
        hour = int(time[1])
        for shown in (hour, hour % 12 or 12):
            yield from (f"{shown}:{time[2]}", f"{shown:02}:{time[2]}")


def is_distinctive(text: str) -> bool:
    """Whether no page would show it by chance."""
    if NUMBER.fullmatch(text):
        return sum(map(str.isdigit, text)) >= _MIN_DIGITS or (
            text.startswith("0") and text.isdigit() and len(text) > 2
        )
    return len(text) >= (4 if text.isascii() else 2)
