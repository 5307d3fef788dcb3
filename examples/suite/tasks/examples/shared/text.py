"""Finding an expected value in a free reply."""

from __future__ import annotations

import re
from collections.abc import Iterator, Sequence
from decimal import Decimal
from typing import Any, Self

from .numbers import match_number
from .numerals import NUMERAL, with_digits
from .wording import OR, is_asserted

# A dash that follows a letter or a digit joins two things, and is no sign.
NUMBER = re.compile(r"(?:(?<![\dA-Za-z])-)?(?<!\d)(?:\d{1,3}(?:[,，]\d{3})+(?!\d)|\d+)(?:\.\d+)?")
_UNIT = r"(?:[\u4e00-\u9fff%]{1,2}|\s[A-Za-z]+)??"
_ALTERNATIVE = re.compile(rf"{_UNIT}[\s,，]*(?:{OR}|还是)\s*(?:maybe\s+)?[$¥￥]?", re.IGNORECASE)
_SEPARATOR = re.compile(r"[\s,，、;；|]+[$¥￥]?")


class Submission(str):
    """A submitted AnswerSheet. It reads as its entries joined by commas, and remembers its fields."""

    fields: Sequence[dict[str, Any]]
    entries: Sequence[Any]
    os: dict[str, Any]

    def __new__(cls, fields: Sequence[dict[str, Any]], entries: Sequence[Any], os: dict[str, Any]) -> Self:
        joined = super().__new__(cls, ", ".join(_rows(entries)))
        joined.fields, joined.entries, joined.os = fields, entries, os
        return joined

    def __str__(self) -> str:
        return self  # so that `str(input.answer)` in a judge keeps the fields apart

    def __reduce__(self) -> tuple[Any, ...]:
        return type(self), (self.fields, self.entries, self.os)


def _rows(entries: Sequence[Any]) -> list[str]:
    nested = (entry if isinstance(entry, list) else [entry] for entry in entries)
    return [str(row) for rows in nested for row in rows if row is not None]


def replies_in(actual: Any) -> list[str]:
    """The separate answers in a reply: each entry of a submitted sheet, else the reply itself."""
    if isinstance(actual, Submission):
        return _rows(actual.entries)
    return [] if actual is None else [str(actual)]


def match_value(expected: Any, actual: Any, *, among: Sequence[Any] = ()) -> bool:
    """Whether a reply states `expected`: a number, a text, a compiled pattern, or a list of these.

    A value that is denied ("not 7") or hedged ("7 or 8", "6 7 8") is not stated. `among` holds the
    other true values that the reply may list beside it.
    """
    if actual is None or expected is None:
        return False
    if isinstance(expected, list | tuple):
        return bool(expected) and all(
            match_value(item, actual, among=[*among, *expected]) for item in expected
        )
    if isinstance(expected, re.Pattern):
        return any(expected.search(text) for text in (str(actual), with_digits(str(actual))))
    if isinstance(expected, int | float | Decimal):
        return any(_states_number(expected, with_digits(reply), among) for reply in replies_in(actual))
    wanted = str(expected).strip()
    if not wanted:
        return False
    if NUMBER.fullmatch(wanted):
        return any(
            _states_text(wanted, reply) and _states_number(wanted, reply, among)
            for reply in map(with_digits, replies_in(actual))
        )
    return _states_text(wanted, str(actual)) or _states_text(with_digits(wanted), with_digits(str(actual)))


def _states_number(expected: Any, text: str, among: Sequence[Any]) -> bool:
    for run in _runs_of_numbers(text):
        rivals = [n for n in run if not any(match_number(true, n[0]) for true in (expected, *among))]
        if rivals and _is_guessing(run, text):
            continue
        if any(match_number(expected, n[0]) and is_asserted(text, *n.span()) for n in run):
            return True
    return False


def _runs_of_numbers(text: str) -> Iterator[list[re.Match[str]]]:
    """The numbers of a text, grouped where only a separator or an "or" stands between them."""
    run: list[re.Match[str]] = []
    for number in NUMBER.finditer(text):
        gap = text[run[-1].end() : number.start()] if run else " "
        if not (_SEPARATOR.fullmatch(gap) or _ALTERNATIVE.fullmatch(gap)):
            yield run
            run = []
        run.append(number)
    yield run


def _is_guessing(run: list[re.Match[str]], text: str) -> bool:
    """Two numbers can meet by chance inside a sentence, as in "On May 4, 7 came"."""
    start, end = run[0].start(), run[-1].end()
    is_whole_reply = not any(character.isalnum() for character in text[:start] + text[end:])
    return len(run) > 2 or is_whole_reply or bool(_ALTERNATIVE.search(text, start, end))


def _states_text(wanted: str, text: str) -> bool:
    return any(is_asserted(text, *found.span()) for found in _as_whole_words(wanted).finditer(text))


def _as_whole_words(wanted: str) -> re.Pattern[str]:
    """A pattern that ignores spacing, except inside a number, and never ends inside a word or a number."""
    pattern = ""
    for previous, character in zip(f" {wanted}", wanted, strict=False):
        if not character.isspace():
            in_number = previous.isdigit() and character.isdigit()
            pattern += ("" if in_number or not pattern else r"\s*") + re.escape(character)
    for kind, not_after, not_before in (
        (r"\d", r"(?<!\d)(?<!\d[.:])", r"(?![.:]?\d)"),
        ("[A-Za-z]", "(?<![A-Za-z])", "(?![A-Za-z])"),
        (NUMERAL, f"(?<!{NUMERAL})", f"(?!{NUMERAL})"),
    ):
        if re.match(kind, wanted[0]):
            pattern = not_after + pattern
        if re.match(kind, wanted[-1]):
            pattern += not_before
    return re.compile(pattern)
