"""Made-up values to type or to ask for, each of a kind that suits its field."""

from __future__ import annotations

import re
from collections.abc import Sequence
from random import Random

from taskkit.author.fragments.bench import Bench
from taskkit.author.fragments.fragment import Choice, literal
from taskkit.runtime import draws

NUMBER = "number"
CODE = "code"
OPTION = "option"
VAGUE_KINDS = ("title", "product", "sentence", "note")
"""Without a label, a page has too many texts that these could mean."""
SMALL, LARGE = range(12, 98), range(102, 988)

_DATE_OR_MASK = re.compile(r"\d[-/:年月]\d|[*/]")
_FEWEST_DIGITS = 3
# A key may be named after its neighbour, as the label of an email address is.
_LOOKS = {"email": "@", "phone": r"\d{3}"}


def kind_of(bench: Bench, keys: Sequence[str], label: str = "") -> str | None:
    known = bench.own.field(keys, label)
    return known.kind if known else None


def made_up(bench: Bench, name: str, kind: str) -> Choice:
    if kind == NUMBER:
        return Choice([SMALL[len(SMALL) // 2]], drawn=repr(SMALL))
    texts = bench.own.words.texts[kind]
    sample = draws.some_digits(texts.digits) if texts.digits else draws.some_text(*texts.parts)
    return Choice([sample(None, Random(name))], drawn=f"text={literal(kind)}")


def drawn_like(value: object, kind: str | None) -> tuple[str, str] | None:
    """What `vary` could draw in the place of a value, and its kind. None if nobody could make that up."""
    if isinstance(value, int | float):
        return repr(range_like(value)), NUMBER
    text = str(value)
    if not re.search(_LOOKS.get(kind or "", ""), text):
        return None
    if kind and kind not in (NUMBER, CODE):
        return f"text={literal(kind)}", kind
    if sum(map(str.isdigit, text)) >= _FEWEST_DIGITS and text.isascii() and not _DATE_OR_MASK.search(text):
        return f"digits={literal(re.sub('[0-9]', '#', text.replace('#', '')))}", CODE
    return None


def range_like(value: float) -> range:
    return SMALL if abs(value) < SMALL.stop else LARGE
