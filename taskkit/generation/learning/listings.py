"""Questions about a list on a page: a count, the largest or smallest, and a comparison."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from contextlib import suppress
from dataclasses import dataclass
from typing import Any

from taskkit.appmodel.bench import Unsuitable
from taskkit.base.templates import escape, placeholder
from taskkit.codegen.names import pascal, words
from taskkit.crawl.record import ShownValue
from taskkit.crawl.walk import Walk
from taskkit.generation.goal import Goal, Item, Kind, Question, call
from taskkit.generation.learning.about import prepared, record_stem, steps_for
from taskkit.generation.learning.bench import Bench
from taskkit.generation.learning.copies import WORD, Copies, amount, copies_for
from taskkit.generation.learning.lists import shown_lists
from taskkit.generation.learning.pages import page_names
from taskkit.generation.learning.values import NUMBER, number, numbers
from taskkit.state.paths import lookup
from taskkit.workspace.ledger import GoalMark

FEWEST_COUNTED, MOST_COUNTED = 2, 6
_RIVALS = ("first", "second", "third", "fourth")
_FEWEST_VALUES = 8


@dataclass(frozen=True)
class _Scale:
    low: int
    high: int
    tenths: bool = False

    def value(self, number: int) -> float:
        return number / 10 if self.tenths else number


_ANY_AMOUNT = _Scale(101, 988)


@dataclass(frozen=True)
class _Listing:
    bench: Bench
    walk: Walk
    copies: Copies

    @property
    def stem(self) -> str:
        return record_stem(self.copies.records.rpartition(".")[2])

    def goal(self, kind: Kind, field: str, setup: list[Any], slots: dict[str, str], **details: Any) -> Goal:
        bench, copies = self.bench, self.copies
        page = next(reversed(page_names(bench, self.walk)), None)
        return Goal(
            kind=kind,
            marks=[GoalMark(app=bench.app.id, effect="read", paths=[f"{copies.records}[*].{field}"])],
            capabilities=["extract", "reasoning"],
            setup=[*prepared(bench, self.walk, None), *setup],
            steps=steps_for(self.walk.steps, None),
            slots={**copies.slots, "where": bench.lexicon.where(bench.app.name, page), **slots},
            **details,
        )


def listing_goals(bench: Bench, walk: Walk, shows: Sequence[ShownValue]) -> Iterator[Goal]:
    """For each list of which the page shows several records."""
    for listed in (each for each in shown_lists(bench, walk, shows) if len(each.shown) > 1):
        with suppress(Unsuitable):
            like = listed.shown[0][listed.key]
            copies = copies_for(bench, listed.records, listed.key, listed.name_field, like, MOST_COUNTED)
            yield _count(_Listing(bench, walk, copies))
            for measure in listed.measures:
                yield from _measuring(_Listing(bench, walk, copies), measure)


def _count(listing: _Listing) -> Goal:
    copies, label = listing.copies, listing.bench.lexicon.words.count_label
    first_id, first_name = next(iter(copies.names.items()))
    return listing.goal(
        "count",
        copies.field,
        copies.setup("{amount}"),
        {"spare_name": copies.spare_name},
        stem=f"Count{listing.stem}Matches",
        doc="the submitted answer is the number of records that have the word",
        variables=[copies.word, amount(FEWEST_COUNTED, MOST_COUNTED)],
        questions=[
            Question(
                label=escape(label), is_number=True, fact=call("count", copies.records, copies.field, WORD)
            )
        ],
        shown=[*list(copies.names.values())[:FEWEST_COUNTED], *copies.decoys.values()],
        item=Item(
            name=first_name, id=first_id, records=copies.records, key=copies.key, name_field=copies.field
        ),
    )


def _name_of(listing: _Listing, measure: str) -> str | None:
    """A number that the language has no word for goes by its key, where keys are in that language."""
    lexicon, keys = listing.bench.lexicon, measure.split(".")
    if known := lexicon.field(keys):
        return known.say if known.kind == NUMBER else None
    return " ".join(words(keys[-1])) if lexicon.vocabulary.nouns is None else None


def _scale_of(listing: _Listing, measure: str) -> _Scale | None:
    """Only an amount that has a word is known to have no limits, as a rating or an age has."""
    held = (lookup(record, measure) for record in lookup(listing.bench.state, listing.copies.records))
    values = [value for value in held if type(value) in (int, float)]
    low, high = min(values), max(values)
    if high < 10 and any(value != int(value) for value in values):
        return _within(low * 10, high * 10, tenths=True)
    return _ANY_AMOUNT if listing.bench.lexicon.field(measure.split(".")) else _within(low, high)


def _within(low: float, high: float, *, tenths: bool = False) -> _Scale | None:
    # Past a thousand, a page groups the digits or shortens them.
    scale = _Scale(round(low), min(round(high), _ANY_AMOUNT.high), tenths)
    return scale if scale.high - scale.low + 1 >= _FEWEST_VALUES else None


def _measuring(listing: _Listing, measure: str) -> Iterator[Goal]:
    lexicon, copies = listing.bench.lexicon, listing.copies
    said, scale = _name_of(listing, measure), _scale_of(listing, measure)
    if said is None or scale is None:
        return
    names = list(copies.names.values())
    paths = [f"{copies.path_of(copy)}.{measure}" for copy in copies.names]
    values = [*map(placeholder, _RIVALS)]
    start = [
        *copies.setup(),
        *(call("set", path, value) for path, value in zip(paths, values, strict=False)),
    ]
    start[0].args.append(len(_RIVALS))
    decoy = f"{copies.path_of(next(iter(copies.decoys)))}.{measure}"
    # The record that a lazy agent would name lacks the word.
    for which, beyond in (("largest", scale.value(scale.high)), ("smallest", scale.value(scale.low))):
        fact = call(which, copies.records, copies.field, WORD, measure)
        yield listing.goal(
            "extreme",
            measure,
            [*start, call("set", decoy, beyond)],
            {"measure": escape(said), "most": getattr(lexicon.words, which)},
            stem=f"Find{listing.stem}With{pascal(which, measure)}",
            doc=f"the submitted answer names the record with the word whose `{measure}` is {which}",
            variables=[copies.word, numbers(_RIVALS, scale.low + 1, scale.high - 1, tenths=scale.tenths)],
            questions=[Question(label=copies.slots["field"].capitalize(), is_number=False, fact=fact)],
            shown=[*names[: len(_RIVALS)], *values],
        )
    if scale.tenths:  # a difference of such numbers is not exact
        return
    middle = (scale.low + scale.high) // 2
    quoted = {slot: lexicon.quoted(name) for slot, name in zip(_RIVALS[:2], names, strict=False)}
    fact = call("difference", *paths[:2])
    yield listing.goal(
        "compare",
        measure,
        start[:4],
        {"measure": escape(said), **quoted},
        stem=f"Compare{listing.stem}{pascal(measure)}",
        doc=f"the submitted answer is the difference in `{measure}`",
        variables=[
            copies.word,
            number("first", middle + 1, scale.high),
            number("second", scale.low, middle - 1),
        ],
        questions=[Question(label=escape(lexicon.words.difference_label), is_number=True, fact=fact)],
        shown=[*names[:2], *values[:2]],
    )
