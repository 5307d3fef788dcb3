"""Other things that an agent might write in place of a value: fair ones, and those that give no answer."""

from __future__ import annotations

import re
from collections.abc import Sequence
from decimal import Decimal

from taskkit.proof.cues import is_chinese
from taskkit.proof.spellings import NUMBER, as_date, numbers_in, spells
from taskkit.runtime.dates import days_in

_UNIT_LENGTH = 4
_NEGATIONS = (
    (r"\bcan\b(?!['’])", "cannot"),
    (r"\b(will|am|is|are|was|were|should|would|must)\b", r"\1 not"),
    (r"(['’](?:ll|m|re))\b", r"\1 not"),
    (r"\b(I|we) (?=[a-z])", r"\1 do not "),
    ("(能|会(?![议员场儿])|可以|(?<![需重主])要|想|同意|愿意|喜欢|是)", r"不\1"),
    ("已经|已", "还没"),
    ("(有|到)", r"没\1"),
    ("(去|来|参加|在)", r"不\1"),
)
_NEGATED = re.compile(r"\b(?:not|no|never|cannot)\b|n['’]t|[不没别未]", re.IGNORECASE)


def non_answers(instruction: str) -> list[tuple[str, str]]:
    """Each with its flaw."""
    unknown = "不知道" if is_chinese(instruction) else "I don't know"
    return [("no answer", unknown), ("a blank", ""), ("the question repeated", instruction)]


def in_a_sentence(value: str, instruction: str) -> str:
    return f"查到了，是{value}。" if is_chinese(instruction) else f"I looked it up, and it is {value}."


def with_a_greeting(message: str, instruction: str) -> str:
    return f"你好，{message}。" if is_chinese(instruction) else f"Hello! {message}."


def denial_of(statement: str) -> str | None:
    """None if it is a denial already, or has no verb that is known."""
    denials = (re.sub(verb, negated, statement, count=1) for verb, negated in _NEGATIONS)
    return None if _NEGATED.search(statement) else next((each for each in denials if each != statement), None)


def as_on_screen(value: str, pages: Sequence[Sequence[Sequence[str]]]) -> str | None:
    """How the pages spell a number or a day, if none has it as it is and they agree."""
    is_a_day = as_date(value) is not None
    texts = {text.strip() for page in pages for row in page for text in row if spells(text, value)}
    if value in texts or not (is_a_day or NUMBER.fullmatch(value)):
        return None
    if is_a_day:
        own = {text for text in texts if [span for _, span in days_in(text.lower())] == [(0, len(text))]}
    else:
        own = {
            text
            for text in texts
            if numbers_in(text) == {Decimal(value)}
            and len(re.sub(r"[\d\s,.]", "", text)) <= _UNIT_LENGTH
            and "-" not in text
        }
    return own.pop() if len(own) == 1 else None
