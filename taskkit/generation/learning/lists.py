"""The lists of records that a page shows."""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from typing import Any

from taskkit.author.items import picks_of
from taskkit.crawl.record import ShownValue
from taskkit.crawl.walk import Walk
from taskkit.generation.learning.bench import Bench
from taskkit.generation.learning.values import kind_of
from taskkit.state.paths import Filter, Key, lookup, parse, render

# The kinds of field that name a record, best first.
_NAMING_KINDS = ("person", "title", "nickname", "note", "sentence")


@dataclass(frozen=True)
class ShownList:
    records: str
    key: str
    name_field: str
    shown: list[dict[str, Any]]
    measures: list[str]
    """The fields that it shows as numbers."""

    @property
    def list_name(self) -> str:
        return self.records.rpartition(".")[2]

    @property
    def names(self) -> list[str]:
        return [lookup(record, self.name_field) for record in self.shown]


def shown_lists(bench: Bench, walk: Walk, shows: Sequence[ShownValue]) -> Iterator[ShownList]:
    """None for an item's own page, which shows a part of one."""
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
    for (records, key), fields in lists.items():
        measures = [field for field, held in fields.items() if type(lookup(held[0], field)) in (int, float)]
        kinds = {field: kind_of(bench, [records.rpartition(".")[2], *field.split(".")]) for field in fields}
        naming = (
            field
            for kind in _NAMING_KINDS
            for field in fields
            if kinds[field] == kind and field not in measures
        )
        if name_field := max(
            naming, key=lambda field: len({lookup(each, field) for each in fields[field]}), default=None
        ):
            yield ShownList(records, key, name_field, fields[name_field], measures)
