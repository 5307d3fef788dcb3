"""The right answer as an agent would type it, and wrong ones that come close."""

from __future__ import annotations

import re
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass
from datetime import date, timedelta
from decimal import Decimal
from typing import Any

Entry = str | list[str]
Field = Mapping[str, Any]

_NUMBER = re.compile(r"-?[0-9]+(\.[0-9]+)?")
_CLOCK = re.compile(r"[0-9]{1,2}(?=[:点])")
# Two alphabets with no character in common, and no numeral that a matcher would fold.
_HAN = ("山水风云花草木石", "江河湖海春夏秋冬")


@dataclass(frozen=True)
class WrongAnswer:
    flaw: str
    entries: list[Entry]
    submitted: bool = True


def as_entries(answers: Sequence[Any], fields: Sequence[Field]) -> list[Entry] | None:
    """What to type for these true answers, or None if one cannot be typed, as a pattern cannot."""
    if fields and len(answers) != len(fields):
        return None
    entries: list[Entry] = []
    for answer, field in zip(answers, fields or [{}] * len(answers), strict=True):
        items = answer if isinstance(answer, list | tuple) else [answer]
        if not all(isinstance(item, str | int | float | Decimal | date) for item in items):
            return None
        texts = [str(item) for item in items]
        entries.append(texts if field.get("repeatable") else ", ".join(texts))
    return entries


def as_reply(entries: Sequence[Entry]) -> str:
    """The entries as one message, for a task without an AnswerSheet."""
    return ", ".join(entry if isinstance(entry, str) else ", ".join(entry) for entry in entries)


def wrong_answers(entries: Sequence[Entry], fields: Sequence[Field]) -> Iterator[WrongAnswer]:
    """Each differs from the right answer in one way."""
    described = fields or [{}] * len(entries)
    for position, (entry, field) in enumerate(zip(entries, described, strict=True)):
        where = f" in {field.get('label', position)!r}" if field else ""
        for flaw, wrong in _wrong_entries(entry, field):
            yield WrongAnswer(flaw + where, [*entries[:position], wrong, *entries[position + 1 :]])
    for first in range(len(fields) - 1):
        if _can_swap(entries[first : first + 2], fields[first : first + 2]):
            swapped = [*entries[:first], entries[first + 1], entries[first], *entries[first + 2 :]]
            yield WrongAnswer("two fields swapped", swapped)
    if fields:
        yield WrongAnswer("a sheet that was never submitted", list(entries), submitted=False)


def _can_swap(entries: Sequence[Entry], fields: Sequence[Field]) -> bool:
    """Whether each value could be put into the other's field, and would be wrong there."""
    first, second = entries
    if not (isinstance(first, str) and isinstance(second, str)) or _are_alike(first, second):
        return False
    if fields[0].get("type") != fields[1].get("type") or "time" in (field.get("matcher") for field in fields):
        return False  # near times are within the documented tolerance
    return all(
        value in (field.get("options") or [value])
        for value, field in zip((second, first), fields, strict=True)
    )


def _are_alike(first: str, second: str) -> bool:
    if _NUMBER.fullmatch(first) and _NUMBER.fullmatch(second):
        return Decimal(first) == Decimal(second)
    return first.strip().casefold() == second.strip().casefold()


def _wrong_entries(entry: Entry, field: Field) -> Iterator[tuple[str, Entry]]:
    if isinstance(entry, str):
        yield from _wrong_values(entry, field)
        return
    strangers = (wrong for item in entry or ["0"] for _, wrong in _wrong_values(item, field))
    stranger = next(
        (wrong for wrong in strangers if not any(_are_alike(wrong, item) for item in entry)), None
    )
    if stranger is not None:
        yield "an extra item", [*entry, stranger]
        if entry:
            yield "a wrong item", [*entry[:-1], stranger]
    if entry:
        yield "a missing item", entry[:-1]


def _wrong_values(right: str, field: Field) -> Iterator[tuple[str, str]]:
    if field.get("type") == "choice":
        yield from (
            ("another option", str(option)) for option in field.get("options") or () if str(option) != right
        )
    elif (day := _iso_date(right)) is not None:
        yield "the next day", (day + timedelta(days=1)).isoformat()
    elif hour := _CLOCK.search(right):
        later = str((int(hour[0]) + 1) % 24).zfill(len(hour[0]))
        yield "an hour off", right[: hour.start()] + later + right[hour.end() :]
    elif _NUMBER.fullmatch(right):
        yield from (("off by one", wrong) for wrong in _neighbours(right, field))
    else:
        yield "another text", _unrelated(right)


def _neighbours(right: str, field: Field) -> Iterator[str]:
    number = Decimal(right)
    # A number field has a documented relative tolerance of 1e-6.
    step = max(1, int(abs(number) / 100_000)) if field.get("type") != "text" else 1
    yield str(number + step)
    if number - step >= 0 or number < 0:
        yield str(number - step)


def _iso_date(text: str) -> date | None:
    try:
        return date.fromisoformat(text) if "-" in text else None
    except ValueError:
        return None


def _unrelated(text: str) -> str:
    """A text of the same shape in which every letter and digit differs, so that no fair judge takes it."""

    def other(character: str) -> str:
        for first, last in ("09", "az", "AZ"):
            if first <= character <= last:
                return chr(ord(first) + (ord(character) - ord(first) + 3) % (ord(last) - ord(first) + 1))
        if not character.isalnum():
            return character
        alphabet = _HAN[character in _HAN[0]]
        return alphabet[ord(character) % len(alphabet)]

    changed = "".join(map(other, text))
    return changed if changed != text else "something else"
