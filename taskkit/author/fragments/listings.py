"""Questions about a list on a page: a count, the largest or smallest, and a comparison."""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Iterator, Sequence
from contextlib import suppress
from dataclasses import dataclass, replace
from typing import Any

from taskkit.appmodel.bench import Unsuitable
from taskkit.appmodel.crawl.record import ShownValue
from taskkit.appmodel.crawl.walk import Walk, picks_of
from taskkit.appmodel.records import Chosen
from taskkit.author.fragments.bench import Bench, dotted
from taskkit.author.fragments.fragment import Choice, Fragment, Kind, Listed, literal
from taskkit.author.fragments.item import record_stem
from taskkit.author.fragments.labels import page_names
from taskkit.author.fragments.values import NUMBER, kind_of
from taskkit.base.names import pascal, words
from taskkit.base.templates import constant, escape
from taskkit.program.start_statements import MOST_COPIES, tagged_names
from taskkit.state.paths import Filter, Key, lookup, parse, render
from taskkit.workspace.ledger import GoalMark

_COUNTED, _RANKED, _COMPARED = range(2, MOST_COPIES + 1), range(4, 8), range(2, 3)
# The kinds of field that name a record, best first.
_NAMING_KINDS = ("person", "product", "title", "nickname", "note", "sentence")
_MOST_COPIED = 8


@dataclass(frozen=True)
class Matches:
    """The records that have a word in their names. Set-up adds them to the list."""

    listed: Listed
    whole: str
    """The code of the list."""
    picks: dict[str, Choice]
    slots: dict[str, str]

    @classmethod
    def of(cls, bench: Bench, listed: Listed) -> Matches:
        keys = [listed.path.rpartition(".")[2], *listed.field.split(".")]
        texts = bench.own.words.texts.get(kind_of(bench, keys) or "")
        said, noun = bench.lexicon.field(keys), bench.lexicon.noun(keys[0])
        records = lookup(bench.state, listed.path)
        if not isinstance(records, list):
            raise Unsuitable("set-up cannot add records to its list")
        held = "\n".join(str(lookup(record, listed.field)) for record in records).casefold()
        tags = [word for word in (texts.words if texts else ()) if word.casefold() not in held]
        if not (texts and said and noun and bench.own.noun(keys[0]) and len(tags) > 2):
            raise Unsuitable(f"generators/ has no words for the `{listed.field}` of `{keys[0]}`")
        slots = {
            "noun": escape(noun),
            "nouns": escape(bench.lexicon.nouns(keys[0]) or noun),
            "field": escape(said.say),
            "word": "{word}",
            "spare_name": tagged_names(bench.own, texts, "{word}", MOST_COPIES + 1)[-1],
        }
        return cls(listed, bench.code_of(listed.path), {"word": Choice(tags[:-1])}, slots)

    @property
    def code(self) -> str:
        return matching(self.whole, self.listed.field)

    def scatter(self, counts: range) -> str:
        field, like = self.listed.field.replace(".", "__"), literal(self.listed.like[:_MOST_COPIED])
        return f"scatter({self.whole}, {field}=$word, count={counts!r}, like={like})"


def matching(records: str, field: str) -> str:
    """The code of those that have the word in this field."""
    test = (
        f"lambda one: $word in one{dotted(field)}"
        if "." in field
        else f"{dotted(field)[1:]}=containing($word)"
    )
    return f"{records}.where({test})"


def listings_on(bench: Bench, walk: Walk, shows: Sequence[ShownValue]) -> Iterator[Fragment]:
    """For each list of which the page shows several records."""
    for listed, measures in _shown_lists(bench, walk, shows):
        with suppress(Unsuitable):
            yield _Listing(bench, walk, Matches.of(bench, listed)).count()
            for measure, like in measures.items():
                # A page may show another number for some records, as it adds the user's own like.
                matches = Matches.of(bench, replace(listed, like=like))
                yield from _Listing(bench, walk, matches).measured_by(measure)


@dataclass(frozen=True)
class _Listing:
    bench: Bench
    walk: Walk
    matches: Matches

    @property
    def _stem(self) -> str:
        return record_stem(self.matches.listed.path.rpartition(".")[2])

    def count(self) -> Fragment:
        asked = {self.bench.lexicon.words.count_label: f"{self.matches.code}.count()"}
        return self._fragment(
            "count", self.matches.listed.field, _COUNTED, stem=f"Count{self._stem}Matches", asked=asked
        )

    def measured_by(self, measure: str) -> Iterator[Fragment]:
        lexicon, matches = self.bench.lexicon, self.matches
        if (said := self._name_of(measure)) is None:
            return
        name = dotted(matches.listed.field)
        for which in ("largest", "smallest"):
            yield self._fragment(
                "extreme",
                measure,
                _RANKED,
                {"measure": escape(said), "most": getattr(lexicon.words, which)},
                stem=f"Find{self._stem}With{pascal(which, measure)}",
                asked={
                    matches.slots["field"].capitalize(): f"{matches.code}.{which}({literal(measure)}){name}"
                },
            )
        pair = self._fragment(
            "compare",
            measure,
            _COMPARED,
            {
                "measure": escape(said),
                "first": lexicon.quoted("{first_name}"),
                "second": lexicon.quoted("{second_name}"),
            },
            stem=f"Compare{self._stem}{pascal(measure)}",
            asked={lexicon.words.difference_label: f"more{dotted(measure)} - less{dotted(measure)}"},
        )
        yield pair.but(
            setup=[
                *pair.setup,
                f"more = {matches.code}.largest({literal(measure)})",
                f"less = {matches.code}.smallest({literal(measure)})",
                f"first_name = more{name}",
                f"second_name = less{name}",
            ]
        )

    def _name_of(self, measure: str) -> str | None:
        """A number that the language has no word for goes by its key, where keys are in that language."""
        lexicon, keys = self.bench.lexicon, measure.split(".")
        if known := lexicon.field(keys):
            return known.say if known.kind == NUMBER else None
        return " ".join(words(keys[-1])) if lexicon.vocabulary.nouns is None else None

    def _fragment(
        self, kind: Kind, field: str, counts: range, slots: dict[str, str] | None = None, **details: Any
    ) -> Fragment:
        bench, matches, walk = self.bench, self.matches, self.walk
        page = next(reversed(page_names(bench, walk)), "")
        is_its_noun = escape(page).casefold() == matches.slots["nouns"].casefold()
        where = bench.lexicon.where(bench.schema.name, None if is_its_noun else page)
        return Fragment(
            kind=kind,
            marks=[GoalMark(app=bench.app.id, effect="read", paths=[f"{matches.listed.path}[*].{field}"])],
            picks=matches.picks,
            setup=[matches.scatter(counts)],
            lines=[bench.look(Chosen(bench, walk, ()).steps, start=constant(bench.from_root(walk.prepare)))],
            slots={**matches.slots, "where": where, **(slots or {})},
            listed=matches.listed,
            page=walk.node.id,
            **details,
        )


def _shown_lists(
    bench: Bench, walk: Walk, shows: Sequence[ShownValue]
) -> Iterator[tuple[Listed, dict[str, list[Any]]]]:
    """Each with the fields that it shows as numbers, and the ids of the records for which it does.

    An item's own page has only a part of a list.
    """
    lists: defaultdict[tuple[str, str], defaultdict[str, list[Any]]] = defaultdict(lambda: defaultdict(list))
    for shown in () if picks_of(walk) else shows:
        segments = parse(shown.path)
        others = [(at, part) for at, part in enumerate(segments) if not isinstance(part, Key)]
        if "search" in shown.path.lower():  # earlier searches are no records of the user's
            continue
        if len(others) == 1 and isinstance(pick := others[0][1], Filter):
            depth = others[0][0]
            record = lookup(bench.state, segments[: depth + 1])
            lists[render(segments[:depth]), pick.field][render(segments[depth + 1 :])].append(record)
    for (path, key), fields in lists.items():
        measures = [field for field, held in fields.items() if type(lookup(held[0], field)) in (int, float)]
        kinds = {field: kind_of(bench, [path.rpartition(".")[2], *field.split(".")]) for field in fields}
        naming = (f for kind in _NAMING_KINDS for f in fields if kinds[f] == kind and f not in measures)
        name = max(
            naming, key=lambda field: len({lookup(each, field) for each in fields[field]}), default=None
        )
        if name and len(fields[name]) > 1:
            like = [record[key] for record in fields[name]]
            both = {each: [own[key] for own in fields[each] if own[key] in like] for each in measures}
            yield Listed(path, name, like=like), {each: ids for each, ids in both.items() if ids}
