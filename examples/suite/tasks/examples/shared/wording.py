"""Whether a sentence asserts a value, or only denies it or offers it as one of several."""

from __future__ import annotations

import re
import unicodedata

from .numerals import with_digits

OR = r"(?:\bor\b|或者|或是|或(?!许))"

_REACH = 30
_DENIAL = re.compile(
    r"(?:(?:\b(?:not|no|never|neither|nor|without|rather than|instead of)|n['’]t)\s+"
    r"(?:(?:an?|the|in|at|on|be)\s+)?"
    r"|(?:不[是会能在太到止为]?|没有?|(?<![南除])非|无|未)\s*)[\"'“‘「]?\Z",
    re.IGNORECASE,
)
_OR_BEFORE = re.compile(rf"{OR}\s*(?:maybe\s+)?\Z", re.IGNORECASE)
_OR_AFTER = re.compile(rf"\s*[,，]?\s*{OR}(?!\s+so(?![\w-]))", re.IGNORECASE)


def plain(text: object) -> str:
    """Text with full-width forms narrowed and counting numerals as digits."""
    return with_digits(unicodedata.normalize("NFKC", str(text)).strip())


def is_asserted(text: str, start: int, end: int) -> bool:
    """Whether `text[start:end]` is neither negated nor one side of an "or"."""
    before = text[max(0, start - _REACH) : start]
    return not (_DENIAL.search(before) or _OR_BEFORE.search(before) or _OR_AFTER.match(text, end))


def narrowed(text: object) -> str:
    """In small letters, with full-width digits and letters narrowed. A full-width comma groups no digits."""
    return unicodedata.normalize("NFKC", re.sub(r"(?<=\d)，(?=\d)", "、", str(text))).casefold()
