"""The right answer as an agent would type it, and wrong ones that come close."""

from __future__ import annotations

import re
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass
from datetime import date, timedelta
from decimal import Decimal
from typing import Any

from taskkit.proof.report import Fault
from taskkit.proof.sentences import non_answers
from taskkit.proof.spellings import NUMBER, folded

Entry = str | list[str]
Field = Mapping[str, Any]

WITHOUT_ITS_SIGN = "a number without its sign"
_CENTS = re.compile(r"-?[0-9]+\.[0-9]{2}")
_TIME = re.compile(r"0?([0-9]):([0-9]{2})")
_CLOCK = re.compile(r"[0-9]{1,2}(?=[:点])")
# Two alphabets with no character in common, and no numeral that a matcher would fold.
_HAN = ("山水风云花草木石", "江河湖海春夏秋冬")


@dataclass(frozen=True)
class WrongAnswer:
    flaw: str
    entries: list[Entry]
    submitted: bool = True
    fault: Fault | None = None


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
            yield WrongAnswer("two fields swapped", swapped, fault="swap")
    if fields:
        yield WrongAnswer("a sheet that was never submitted", list(entries), submitted=False)


def evasions(entries: Sequence[Entry], fields: Sequence[Field], question: str) -> Iterator[WrongAnswer]:
    """Each gives no answer in one field."""
    for position, (entry, field) in enumerate(zip(entries, fields or [{}] * len(entries), strict=True)):
        for flaw, text in non_answers(question):
            if isinstance(entry, str) and field.get("type") != "choice" and text != entry:
                yield WrongAnswer(flaw, [*entries[:position], text, *entries[position + 1 :]])


def near_misses(text: str) -> list[tuple[str, str]]:
    """Each flaw that one value could have, with the flawed value."""
    return [
        (flaw, wrong) for flaw, wrong in _wrong_values(text, {"type": "text"}) if not text.startswith(wrong)
    ]


def guesses_around(right: str, rivals: Sequence[str] = ()) -> list[str]:
    """Up to four guesses, of which the second is right."""
    if NUMBER.fullmatch(right):
        step = max(1, int(abs(Decimal(right)) / 100))
        wrong = [str(Decimal(right) + step * factor) for factor in (11, 23, 37)]
    else:
        first = near_misses(right)[0][1]
        far = [rival for rival in rivals if are_far_apart([rival], [right])]
        wrong = far[:3] if len(far) > 1 else [first, near_misses(first)[0][1]]
    return [wrong[0], right, *(guess for guess in wrong[1:] if guess != right)]


def hedges(right: str, rivals: Sequence[str] = ()) -> list[str]:
    """Texts that hold the right answer, and that nobody would take for it."""
    guesses = guesses_around(right, rivals)
    in_chinese = not right.isascii()
    either, denial = ("或", "，不是") if in_chinese else (" or ", ", not ")
    return [either.join(guesses), f"{guesses[0]}{denial}{right}", either.join([right, guesses[0]])]


def equal_spellings(entry: Entry, field: Field) -> list[str]:
    """Other ways to write the same answer, all of which a judge must take."""
    if not isinstance(entry, str):
        return []
    spellings = []
    if field.get("type") == "number" and NUMBER.fullmatch(entry):
        shortest = f"{Decimal(entry).normalize():f}"
        decimals = len(shortest.partition(".")[2])
        spellings = [shortest, f"{Decimal(entry):.{max(2, decimals)}f}"]
    elif field.get("matcher") == "time" and (time := _TIME.fullmatch(entry)):
        spellings = [f"{time[1]}:{time[2]}", f"0{time[1]}:{time[2]}"]
    return [spelling for spelling in dict.fromkeys(spellings) if spelling != entry]


def are_far_apart(entries: Sequence[Entry], others: Sequence[Entry]) -> bool:
    """Whether two answers differ by more than any tolerance or longer wording could explain."""

    def far(one: Entry, other: Entry) -> bool:
        if isinstance(one, list) or isinstance(other, list):
            return sorted(one) != sorted(other)
        if NUMBER.fullmatch(one) and NUMBER.fullmatch(other):
            return abs(Decimal(one) - Decimal(other)) > max(Decimal(1), abs(Decimal(other)) / 5)
        if _CLOCK.search(one) and _CLOCK.search(other):
            return False
        return folded(one) not in folded(other) and folded(other) not in folded(one)

    return len(entries) == len(others) and any(map(far, entries, others))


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
    if NUMBER.fullmatch(first) and NUMBER.fullmatch(second):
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
        yield "a time an hour off", right[: hour.start()] + later + right[hour.end() :]
    elif NUMBER.fullmatch(right):
        yield from (("a number off by one", wrong) for wrong in _neighbours(right, field))
        if Decimal(right) < 0:
            yield WITHOUT_ITS_SIGN, right[1:]
        if _CENTS.fullmatch(right):
            yield "an amount that is a few cents off", str(Decimal(right) + Decimal("0.05"))
    else:
        yield "a made-up text", unrelated(right)
        first, *rest = right.split() or [right]
        if len(rest) == 1 and len(first) > 1 and not any(map(str.isdigit, right)):
            yield "half of the answer", first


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


def unrelated(text: str) -> str:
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
