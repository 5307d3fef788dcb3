"""Records that set-up adds to a list, for a filter to tell apart by a word in their names."""

from __future__ import annotations

from dataclasses import dataclass
from typing import Any

from taskkit.appmodel.bench import Unsuitable
from taskkit.base.templates import constant, escape
from taskkit.generation.goal import Call, Variable, call
from taskkit.generation.learning.bench import Bench
from taskkit.generation.learning.values import kind_of, tagged_names
from taskkit.program.schema import copy_id
from taskkit.state.paths import lookup

WORD = "{word}"
_DECOYS = 2


@dataclass(frozen=True)
class Copies:
    records: str
    key: str
    field: str
    like: Any
    """The id of the record that is copied."""
    names: dict[Any, str]
    decoys: dict[Any, str]
    spare_name: str
    """With the word in it, and given to no copy."""
    word: Variable
    slots: dict[str, str]

    def path_of(self, record_id: object) -> str:
        return f"{self.records}[{self.key}={escape(str(record_id))}]"

    def setup(self, *count: str) -> list[Call]:
        like = self.path_of(self.like)
        return [
            call("add_copies", like, self.field, self.names, *count),
            call("add_copies", like, self.field, self.decoys),
        ]


def copies_for(bench: Bench, records: str, key: str, field: str, like: object, most: int) -> Copies:
    keys = [records.rpartition(".")[2], *field.split(".")]
    texts = bench.own.words.texts.get(kind_of(bench, keys) or "")
    said, noun = bench.lexicon.field(keys), bench.lexicon.noun(keys[0])
    held = "\n".join(str(lookup(record, field)) for record in lookup(bench.state, records)).casefold()
    words = [word for word in (texts.words if texts else ()) if word.casefold() not in held]
    if not (texts and said and noun and bench.own.noun(keys[0]) and len(words) > 2):
        raise Unsuitable(f"generators/ has no words for the `{field}` of `{keys[0]}`")
    *names, spare = tagged_names(bench, texts, WORD, most + 1)
    decoys = tagged_names(bench, texts, constant(words[-1]), _DECOYS)
    return Copies(
        records,
        key,
        field,
        like,
        {copy_id(like, number): name for number, name in enumerate(names, start=1)},
        {copy_id(like, number): name for number, name in enumerate(decoys, start=most + 1)},
        spare,
        Variable(rows=[{"word": word} for word in words[:-1]], labels=words[:-1]),
        {
            "noun": escape(noun),
            "nouns": escape(bench.lexicon.nouns(keys[0]) or noun),
            "field": escape(said.say),
            "word": WORD,
        },
    )


def amount(low: int, high: int) -> Variable:
    """How many of the copies there are."""
    counts = range(high, low - 1, -1)
    return Variable(rows=[{"amount": count} for count in counts], labels=[*map(str, counts)])
