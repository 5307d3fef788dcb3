"""The entities that a transition's `dataSource` offers on a screen."""

from __future__ import annotations

from collections.abc import Mapping
from dataclasses import dataclass
from typing import Any

from taskkit.nav.conditions import Evaluator
from taskkit.nav.data.refs import as_text, field_of, parameters_of
from taskkit.nav.declaration import Transition
from taskkit.nav.model import ANYWHERE, Node
from taskkit.source.gaps import NO_MATCH, UNKNOWN, Incomplete

DataSource = dict[str, Any]


@dataclass(frozen=True)
class Item:
    """An entity, with the values that it gives to parameters. `undecided` says why it may not be offered."""

    values: dict[str, str]
    entity: Any = None
    undecided: str | None = None


def data_sources(transition: Transition | None) -> list[DataSource]:
    declared = transition.data_source if transition else None
    return [declared] if isinstance(declared, dict) else declared or []


def source_for(sources: list[DataSource], screen: Node) -> DataSource | None:
    return next((source for source in sources if _fits(source.get("from"), screen)), None)


def depends_on_screen(source: DataSource) -> bool:
    return source.get("from") not in (None, ANYWHERE) or bool(ref_parameters(source))


def ref_parameters(source: DataSource) -> list[str]:
    return parameters_of(str(source.get("ref")))


def mapping_of(source: DataSource) -> dict[str, str]:
    mapping = source.get("paramMapping")
    return {name: str(field) for name, field in mapping.items()} if isinstance(mapping, dict) else {}


def _fits(origin: object, screen: Node) -> bool:
    if isinstance(origin, list):
        return any(_fits(one, screen) for one in origin)
    if not isinstance(origin, dict):
        return origin in (None, ANYWHERE, screen.route_path)
    search = origin.get("search")
    return origin.get("path") == screen.route_path and all(
        key not in screen.search
        if wanted is None
        else key in screen.search and as_text(wanted) in ("*", screen.search[key])
        for key, wanted in (search.items() if isinstance(search, dict) else ())
    )


class Items:
    """Lists the items of data sources. `cut` and `unknown` record the refs that gave less than all."""

    def __init__(self, evaluator: Evaluator, limit: int | None) -> None:
        self._evaluator = evaluator
        self._limit = limit
        self._lists: dict[tuple[object, ...], list[Item]] = {}
        self.cut: dict[str, int] = {}
        self.unknown: set[str] = set()

    def first(self, source: DataSource, bound: Mapping[str, str]) -> list[Item]:
        """The items within the user's limit."""
        items = self.all(source, bound)
        if self._limit is None or len(items) <= self._limit:
            return items
        ref = str(source.get("ref"))
        self.cut[ref] = max(len(items), self.cut.get(ref, 0))
        return items[: self._limit]

    def all(self, source: DataSource, bound: Mapping[str, str]) -> list[Item]:
        key = (id(source), *map(bound.get, ref_parameters(source)))
        if key not in self._lists:
            distinct: dict[frozenset[tuple[str, str]], Item] = {}
            for item in self._list(source, bound):
                values = frozenset(item.values.items())
                if values not in distinct or (distinct[values].undecided and not item.undecided):
                    distinct[values] = item
            self._lists[key] = list(distinct.values())
        return self._lists[key]

    def _list(self, source: DataSource, bound: Mapping[str, str]) -> list[Item]:
        ref, mapping = source.get("ref"), mapping_of(source)
        value = self._evaluator.refs.resolve(ref, bound)
        entities: list[tuple[Any, Any]]
        if isinstance(value, dict) and "$key" in mapping.values():
            entities = [(key, value[key]) for key in sorted(value)]
            entities += [(UNKNOWN, UNKNOWN)] if isinstance(value, Incomplete) else []
        elif isinstance(value, list):
            entities = [(NO_MATCH, entity) for entity in value]
        else:
            entities = [] if value is None or value is NO_MATCH else [(NO_MATCH, value)]
        code = source.get("filterFn") if value is not UNKNOWN else None
        verdicts = self._evaluator.sandbox.keeps(code, [entity for _, entity in entities])
        items = []
        for (key, entity), kept in zip(entities, verdicts, strict=True):
            if kept is False:
                continue
            fields = {
                name: key if part == "$key" else field_of(entity, part) for name, part in mapping.items()
            }
            values = {
                name: text for name, field in fields.items() if field is not None and (text := as_text(field))
            }
            undecided = None if kept or not code else f"the filterFn of {ref} gave no verdict"
            if len(values) < len(mapping):
                lacking = ", ".join(part for name, part in mapping.items() if name not in values)
                what = str(ref) if entity is UNKNOWN else f"{lacking} for an item of {ref}"
                undecided = f"the data does not give {what}"
                if all(name in bound for name in ref_parameters(source)):
                    self.unknown.add(what)
            items.append(Item(values, entity, undecided))
        return items
