"""Finding what a step gave in what the app stored."""

from __future__ import annotations

import re

from taskkit.base.templates import escape, placeholder

# A wheel's row may add a unit to its number.
_NUMBER = re.compile(r"\s*(-?[0-9]{1,15}(?:\.[0-9]+)?)(?:\s*[^\W\d]{1,4})?\s*")


def number_in(text: str) -> int | float | None:
    match = _NUMBER.fullmatch(text)
    return None if match is None else float(match[1]) if "." in match[1] else int(match[1])


def is_number(value: object) -> bool:
    return type(value) in (int, float)


def as_given(text: str, stored: object) -> bool:
    """Whether the app keeps just this text, or the number that it spells."""
    if is_number(stored):
        return number_in(text) == stored
    return isinstance(stored, str) and bool(stored.strip()) and stored.strip() == text.strip()


def mentions(text: str, stored: object) -> bool:
    """Whether the text is a part of a longer one, as the hour is of a time."""
    return isinstance(stored, str) and bool(text.strip()) and _pattern(text).search(stored) is not None


def with_placeholders(text: str, names: list[tuple[str, str]]) -> str:
    """`text` as a template, with each name in the place of the first free mention of its text."""
    if not names:
        return escape(text)
    (given, name), *rest = names
    match = _pattern(given).search(text) if given.strip() else None
    if match is None:
        return with_placeholders(text, rest)
    lead, tail = text[: match.start()], text[match.end() :]
    early = [pair for pair in rest if mentions(pair[0], lead)]
    late = [pair for pair in rest if pair not in early]
    return with_placeholders(lead, early) + placeholder(name) + with_placeholders(tail, late)


def _pattern(text: str) -> re.Pattern[str]:
    return re.compile(rf"(?<![0-9A-Za-z]){re.escape(text.strip())}(?![0-9A-Za-z])")
