"""Seeded values to type or to ask for, each of a kind that suits its field."""

from __future__ import annotations

import re
from collections.abc import Sequence
from random import Random

from taskkit.base.templates import constant, placeholder
from taskkit.codegen.names import snake
from taskkit.generation.goal import Variable, call, substituted
from taskkit.generation.learning.bench import Bench
from taskkit.program.lexicon import Texts, fill
from taskkit.runtime import draws

NUMBER = "number"
CODE = "code"
OPTION = "option"
# Of two options, a guess would be right every other time.
FEWEST_TO_ASK = 3
VAGUE_KINDS = ("title", "sentence", "note")
"""Without a label, a page has too many texts that these could mean."""

_EXAMPLES = 2
_DATE_OR_MASK = re.compile(r"\d[-/:年月]\d|[*/]")
_FEWEST_DIGITS = 3
# A key may be named after its neighbour, as the label of an email address is.
_LOOKS = {"email": "@", "phone": r"\d{3}"}
# MobileGym's task classes have attributes of these names.
_TAKEN = {"task_name", "id", "name"}


def kind_of(bench: Bench, keys: Sequence[str], label: str = "") -> str | None:
    known = bench.own.field(keys, label)
    return known.kind if known else None


def parameter_name(keys: Sequence[str], taken: Sequence[str] = ()) -> str:
    name = snake(keys[-1])
    return f"new_{name}" if name in (*_TAKEN, *taken) else name


def seeded(bench: Bench, name: str, kind: str) -> Variable:
    if kind == NUMBER:
        return number(name, 102, 987)
    texts = bench.own.words.texts[kind]
    return (
        _drawn(name, "some_digits", texts.digits) if texts.digits else _drawn(name, "some_text", *texts.parts)
    )


def seeded_like(bench: Bench, name: str, value: object, kind: str | None) -> tuple[Variable, str] | None:
    """Values that could stand where `value` does, and their kind. None if nobody could make them up."""
    if isinstance(value, int | float):
        return (number(name, 12, 97) if abs(value) < 100 else seeded(bench, name, NUMBER)), NUMBER
    text = str(value)
    if not re.search(_LOOKS.get(kind or "", ""), text):
        return None
    if kind and kind not in (NUMBER, CODE):
        return seeded(bench, name, kind), kind
    if sum(map(str.isdigit, text)) >= _FEWEST_DIGITS and text.isascii() and not _DATE_OR_MASK.search(text):
        return _drawn(name, "some_digits", re.sub("[0-9]", "#", text.replace("#", ""))), CODE
    return None


def number(name: str, low: int, high: int) -> Variable:
    middle = (low + high) // 2
    return Variable(rows=[{name: middle}, {name: high}], draw=call(NUMBER, low, high))


def numbers(names: Sequence[str], low: int, high: int, *, tenths: bool = False) -> Variable:
    sample = draws.some_numbers(names, low, high, tenths)
    draw = call("some_numbers", [*map(placeholder, names)], low, high, *[True] * tenths)
    return Variable(rows=[sample(None, Random(seed)) for seed in range(_EXAMPLES)], draw=draw)


def tagged_names(bench: Bench, texts: Texts, word: str, count: int) -> list[str]:
    """Different names that each have the word in them."""
    bases = (
        "".join(part[(at + at // len(part)) % len(part)] for part in texts.parts) for at in range(4 * count)
    )
    unique = list(dict.fromkeys(bases))[:count]
    return [fill(bench.own.words.tagged, word=word, name=constant(base)) for base in unique]


def _drawn(name: str, sampler: str, *args: object) -> Variable:
    draw = call(sampler, *constant(list(args)))
    sample = getattr(draws, sampler)(*substituted(draw.args, {}, finally_=True))
    return Variable(
        rows=[{name: sample(None, Random(f"{name}{seed}"))} for seed in range(_EXAMPLES)], draw=draw
    )
