"""The records that an app holds: in its state, in the system's stores and in its data files."""

from __future__ import annotations

import re
from collections.abc import Iterator, Mapping, Sequence
from contextlib import suppress
from dataclasses import dataclass, replace
from functools import cached_property
from typing import Any

from taskkit.appmodel.crawl.explore.names import unused
from taskkit.appmodel.format import Collection, Operation
from taskkit.base.errors import TaskkitError
from taskkit.base.names import snake, words
from taskkit.state.diff import identity_key
from taskkit.state.merge import as_patch, merge
from taskkit.state.paths import Filter, lookup, parse
from taskkit.workspace.app_data import app_data
from taskkit.workspace.apps import App
from taskkit.workspace.catalogues import catalogues_of
from taskkit.workspace.layout import Layout

Record = dict[str, Any]

DATA = "data"
MAX_TITLE_LENGTH = 60

_FIELD_DEPTH = 3
_PLAIN_KEY = re.compile(r"[^\W_][\w-]*")
TITLE_WORDS = {"name", "title", "label", "nickname", "subject", "sender"}
_KEYWORD = re.compile("[a-z][A-Za-z_]*")
_NO_WORDS = re.compile(r"^[/#]|://|^[\d\W]*$|\d{10}")


@dataclass(frozen=True)
class World:
    app: str
    state: dict[str, Any]
    """From the root: the app's own state, and the system's."""
    data: dict[str, Any]
    """The lists of the app's data files that the state lacks."""

    @classmethod
    def of(cls, layout: Layout, app: App, state: dict[str, Any]) -> World:
        data = {}
        with suppress(TaskkitError):  # data that cannot be read only leaves its records without names
            data = app_data(layout, app, "defaults").values
        own = state["apps"][app.id]
        lists = {key: value for key, value in data.items() if key not in own and isinstance(value, list)}
        lists = {key: value for key, value in lists.items() if identity_key(value)}
        return cls(app.id, state, catalogues_of(app) | lists)

    def given(self, start: Mapping[str, Any]) -> World:
        return replace(self, state=merge(self.state, as_patch(start))) if start else self

    def furnished(self, operations: Sequence[Operation]) -> World:
        """With the records that operations start from, in each list that is empty at first."""
        starts = (pair for each in reversed(operations) for pair in each.start.items())
        lists = {path: held for path, held in starts if "{" not in path and self.read(path) == []}
        return self.given(lists)

    def read(self, path: str) -> Any:
        return lookup({**self.state, DATA: self.data}, path)

    @cached_property
    def collections(self) -> dict[str, Collection]:
        system = (f"os.{key}" for key in self.state["os"] if key != "providers" and _PLAIN_KEY.fullmatch(key))
        roots = (f"apps.{self.app}", "os.providers", DATA, *system)
        found = [each for root in roots for each in _collections(root, [self.read(root)])]
        named: dict[str, Collection] = {}
        for each in sorted(found, key=lambda collection: "*" in collection.path):
            keys = [key for key in re.split(r"\[\*]|\.\*|\.", each.path) if key]
            names = [snake("_".join(keys[-count:]), "records") for count in (1, 2)]
            name = next((name for name in names if name not in named), unused(names[-1], named))
            named[name] = each.but(name=name)
        return named

    def records(self, collection: Collection, outer: tuple[Collection, Record] | None = None) -> list[Record]:
        """Of a collection inside records, those of the one that is given."""
        path = collection.path
        if outer:
            key, own = outer[0].key, outer[1].get(outer[0].key or "")
            path = path.replace("[*]", f"[{key}={own}]").replace(".*", f".{own}")
        return records_in(self.read(path))

    def with_titles(self, record: Record, key: str) -> Record:
        """A page shows a note's folder by its name, so `folderId` gets a `folderId_title`."""
        references = (
            (field, value) for field, value in record.items() if field != key and isinstance(value, str)
        )
        return record | {
            f"{field}_title": self._titles[value] for field, value in references if value in self._titles
        }

    @cached_property
    def _titles(self) -> dict[str, Any]:
        named = [
            each for each in self.collections.values() if each.key and each.title and "*" not in each.path
        ]
        pairs = ((r.get(str(c.key)), lookup(r, str(c.title))) for c in named for r in self.records(c))
        return {own: title for own, title in pairs if isinstance(own, str) and not own.isdecimal() and title}

    def all_records(self, collection: Collection) -> list[Record]:
        lead, *rests = re.split(r"\[\*]|\.\*", collection.path)
        nodes = [self.read(lead)]
        for rest in rests:
            nodes = [lookup(item, rest) for node in nodes for item in _items(node)]
        return [record for node in nodes for record in records_in(node)]


def lacks_record(state: Mapping[str, Any], path: str) -> bool:
    """Whether the first record on the path is not there."""
    place = parse(path)
    first = next((at for at, part in enumerate(place, start=1) if isinstance(part, Filter)), None)
    return first is not None and lookup(state, place[:first]) is None


def records_in(node: Any) -> list[Record]:
    return [item for item in _items(node) if isinstance(item, dict)]


def fields_of(node: Any, lead: str = "", depth: int = _FIELD_DEPTH) -> Iterator[tuple[str, Any]]:
    """A record's values by dotted key. A list of plain values is one of them."""
    if isinstance(node, dict) or (isinstance(node, list) and records_in(node)):
        for key, value in node.items() if isinstance(node, dict) else enumerate(node):
            if depth and _PLAIN_KEY.fullmatch(str(key)):
                yield from fields_of(value, f"{lead}{key}.", depth - 1)
    elif isinstance(node, str | int | float | list):
        yield lead[:-1], node


def title_of(records: Sequence[Record], key: str | None) -> str | None:
    """The text that tells most records apart. A key's name only breaks ties."""
    texts: dict[str, set[str]] = {}
    for field, value in (pair for record in records for pair in fields_of(record, depth=2)):
        if field != key and isinstance(value, str) and not _NO_WORDS.search(value):
            texts.setdefault(field, set()).add(value)

    def merit(field: str) -> tuple[bool, bool, bool, int, int]:
        is_named_so = bool(TITLE_WORDS & set(words(field.rpartition(".")[2])))
        is_worded = is_named_so or not all(map(_KEYWORD.fullmatch, texts[field]))
        return (
            is_worded,
            2 * len(texts[field]) > len(records),
            is_named_so,
            -field.count("."),
            len(texts[field]),
        )

    return max(texts, key=merit, default=None)


def _items(node: Any) -> list[Any]:
    return list(node.values()) if isinstance(node, dict) else node if isinstance(node, list) else []


def _is_table(node: Any) -> bool:
    """An object that keeps records by their ids."""
    key = identity_key(_items(node)) if isinstance(node, dict) else None
    return bool(key) and all(isinstance(v, dict) and str(v.get(key)) == k for k, v in node.items())


def _is_table_of_lists(node: Any) -> bool:
    """An object that keeps a list for each id. An id, unlike a key that a programmer chose, is no name."""
    has_lists = isinstance(node, dict) and all(isinstance(value, list) for value in node.values())
    return has_lists and any(map(records_in, node.values())) and not all(map(str.isalpha, node))


def _collections(path: str, nodes: Sequence[Any]) -> Iterator[Collection]:
    """`nodes` are all that the path stands for."""
    records = [
        record for node in nodes if isinstance(node, list) or _is_table(node) for record in records_in(node)
    ]
    if records:
        key = identity_key(records)
        yield Collection(name="records", path=path, key=key, title=title_of(records, key), count=len(records))
        if key is None or "*" in path:
            return
        path, nodes = path + ("[*]" if isinstance(nodes[0], list) else ".*"), records
    elif "*" not in path and _is_table_of_lists(nodes[0]):
        yield from _collections(f"{path}.*", _items(nodes[0]))
        return
    objects = [node for node in nodes if isinstance(node, dict)]
    for name in dict.fromkeys(name for node in objects for name in node if _PLAIN_KEY.fullmatch(name)):
        yield from _collections(f"{path}.{name}", [node[name] for node in objects if name in node])


def copied_lists(record: Record, world: World) -> dict[str, tuple[str, list[str]]]:
    """The lists of a new record that repeat one of the state, as an order's lines repeat the cart.

    Each comes with the path of that list, and the keys on which they agree.
    """
    found = {}
    for field, own in ((field, records_in(held)) for field, held in record.items() if isinstance(held, list)):
        for each in (c for c in world.collections.values() if own and c.path.startswith("apps.")):
            others = [] if "*" in each.path else world.records(each)
            pairs = list(zip(own, others, strict=True)) if len(own) == len(others) else []
            keys = [key for key in own[0] if pairs and all(a.get(key) == b.get(key) for a, b in pairs)]
            if {each.key, each.title} & {*keys}:
                found[field] = (each.path, keys)
    return found
