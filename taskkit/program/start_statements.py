"""Reading what an author adds to the start state: made-up values, and copies of records."""

from __future__ import annotations

import ast
from functools import reduce
from typing import cast

from taskkit.base.errors import TaskkitError
from taskkit.base.templates import escape, placeholder
from taskkit.program.lexicon import Lexicon, Texts, fill
from taskkit.program.schema import EACH, keys_on
from taskkit.program.tree import TEXT, Expr, Name, Scatter, Stored
from taskkit.program.values import Values, range_of, sampler_of, written_out

MOST_COPIES = 12

_SOME = range(2, 7)
_DECOYS = 3


def read_vary(values: Values, call: ast.Call) -> tuple[str, str]:
    """The place, and the Python of its sampler."""
    place = values.read(call.args[0]).type.place if call.args else ""
    if not place.startswith(("apps.", "os.")):
        raise TaskkitError("vary takes a value of the state", remedy="Write vary(app.user.name, text=kind).")
    match call.args[1:], call.keywords:
        case [ast.Call(func=ast.Name(id="range")) as limits], [] if numbers := range_of(limits):
            return place, f"some_number({min(numbers[0], numbers[-1])}, {max(numbers[0], numbers[-1])})"
        case [], [ast.keyword(arg="text", value=ast.Constant(value=str(kind)))]:
            return place, sampler_of(kind, values.types.schema.at(place))
        case [], [ast.keyword(arg="digits", value=ast.Constant(value=str(pattern)))]:
            return place, f"some_digits({pattern!r})"
    remedy = 'Give a range(...), text="title", or digits="##-###".'
    raise TaskkitError("vary does not say what to draw", remedy=remedy)


def read_scatter(values: Values, call: ast.Call) -> Scatter:
    named = {str(each.arg): each.value for each in call.keywords}
    limits, like = named.pop("count", None), named.pop("like", None)
    records = values.read(call.args[0]) if len(call.args) == 1 else None
    if not (isinstance(records, Stored) and records.type.item and len(named) == 1):
        remedy = "Write scatter(app.list, field=word, count=range(2, 7))."
        raise TaskkitError("scatter takes a list of the state, and one field", remedy=remedy)
    counts = range_of(limits) if isinstance(limits, ast.Call) else _SOME
    if not (counts and 0 < counts[0] <= counts[-1] <= MOST_COPIES) or (limits and counts is _SOME):
        raise TaskkitError(f"scatter adds 1 to {MOST_COPIES} copies", remedy="Write count=range(2, 7).")
    ((name, node),) = named.items()
    app = values.types.schema.at(records.path)
    field = reduce(values.types.attribute, name.split("__"), cast(Expr, Name("each", records.type.item)))
    key = field.type.place.removeprefix(f"{records.path}{EACH}.")
    if field.type.kind != "text" or not isinstance(app.samples(records.path)[0], list):
        raise TaskkitError(
            f"`{name}` is no text of a list's records", remedy="Give the field of their names."
        )
    word, known = values.read_as(node, TEXT, "word"), app.own.field(keys_on(field.type.place))
    texts = app.own.words.texts.get(known.kind if known else "") or app.own.words.texts["title"]
    texts = texts if texts.words else app.own.words.texts["title"]
    other = next((each for each in reversed(texts.words) if each not in values.types.values_of(word)), None)
    return Scatter(
        records.path,
        key,
        word,
        counts,
        tuple(written_out(like, list, "`like`")) if like else (),
        tuple(tagged_names(app.own, texts, placeholder("word"), MOST_COPIES)),
        tuple(tagged_names(app.own, texts, escape(other), MOST_COPIES)[::-1][:_DECOYS]) if other else (),
    )


def tagged_names(lexicon: Lexicon, texts: Texts, word: str, count: int) -> list[str]:
    """Templates of different names that each have the word in them."""
    bases = (
        "".join(part[(at + at // len(part)) % len(part)] for part in texts.parts) for at in range(4 * count)
    )
    general = (fill(lexicon.words.tagged, word=word, name=escape(base)) for base in dict.fromkeys(bases))
    return [*(fill(each, word=word) for each in texts.tagged), *general][:count]
