"""A `routes.ts` as a declaration: screens from the table, and moves and actions from the app's code."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from functools import cached_property, lru_cache
from itertools import product
from pathlib import Path
from typing import Any
from urllib.parse import parse_qsl

from pydantic import BaseModel, Field, RootModel

from taskkit.base.files import read_text
from taskkit.base.jsonfile import Document, KeyPath, validate
from taskkit.nav.code.files import Files, Spot, source_paths
from taskkit.nav.code.guards import guards_of, paths_tested
from taskkit.nav.code.jumps import Jump, jumps_in
from taskkit.nav.code.pages import Pages
from taskkit.nav.code.uses import GAP, sites
from taskkit.nav.code.values import Values
from taskkit.nav.data.declared_edges import path_parameters
from taskkit.nav.declaration import ROUTE_TABLE, Route
from taskkit.nav.model import ANYWHERE
from taskkit.source.script import arguments_of, callee_name, wrapped_in
from taskkit.source.ts_constants import read_expression
from taskkit.source.ts_module import Module

_BEHAVIORS = ("toggle", "select", "input", "submit")
_Search = dict[str, str]


class _Entry(BaseModel):
    path: str = Field(min_length=1, description="Write a path such as /notes/:id.")
    description: str = ""
    search: dict[str, list[str]] = {}
    states: dict[str, str] = {}

    @property
    def looks(self) -> list[tuple[_Search, str]]:
        """The states that it names, then one for each value that none of those has."""
        named = [(dict(parse_qsl(query.lstrip("?"))), label) for query, label in self.states.items()]
        rest = [(key, value) for key, values in self.search.items() for value in values]
        named += [({k: v}, "") for k, v in rest if all(search.get(k) != v for search, _ in named)]
        return named if any(not search for search, _ in named) else [({}, self.description), *named]


class _Table(RootModel[dict[str, _Entry]]):
    root: dict[str, _Entry] = Field(min_length=1, description="Define at least one route.")


def is_route_table(path: Path) -> bool:
    return path.name.lower() == ROUTE_TABLE and "defineRoutes" in read_text(path)


def read_route_table(path: Path) -> Document:
    stamps = tuple((file, file.stat().st_mtime_ns, file.stat().st_size) for file in source_paths(path.parent))
    return _read(path, stamps)


@lru_cache(maxsize=64)
def _read(path: Path, _stamps: object) -> Document:
    module = Module(path)
    call = module.first_constant(("routes", "default"))
    call = wrapped_in(call) or call
    if callee_name(call) != "defineRoutes" or not arguments_of(call):
        raise module.error(
            call, "this is no route table", "Write `export const routes = defineRoutes({ ... })`."
        )
    written = read_expression(module, arguments_of(call)[0])
    table = validate(written, _Table).root

    def line_of(keys: KeyPath) -> int:
        is_a_route = len(keys) > 1 and keys[0] == "routes"
        return written.line_of((list(table)[int(keys[1])],) if is_a_route else ())

    return Document(
        path, _App(table, Files(path.parent, {})).declaration(path.resolve().parent.name), line_of
    )


class _App:
    def __init__(self, table: dict[str, _Entry], files: Files) -> None:
        self._table, self._files = table, files
        aliases = {
            local for file in files.sources.values() for local, _, name in file.imports if name == "routes"
        }
        self._values = Values(files, {"routes", *aliases})
        self._jumps = list(jumps_in(files, self._values, table))
        paths = [each.path for each in table.values()]
        self._home = "/" if "/" in paths else paths[0]
        self._pages = Pages(files, [Route(path=each) for each in paths])
        self._looks = {name: self._looks_of(name) for name in table}

    def declaration(self, app: str) -> dict[str, Any]:
        actions = list(self._actions())
        moves = {repr(move): move for jump in self._jumps for move in self._transitions(jump)}
        routes = [self._route(name, entry, actions) for name, entry in self._table.items()]
        return {"app": app, "routes": routes, "transitions": list(moves.values())}

    def _looks_of(self, name: str) -> list[tuple[_Search, str]]:
        """A page with tabs has no bare state, which shows in that no jump leads to one."""
        entry, own = self._table[name], [each for each in self._jumps if each.route == name]
        always = [any(key in each.given for key in entry.search) for each in own]
        is_bare = entry.path == self._home or "" in entry.states or all(each.replaces for each in own)
        looks = [look for look in entry.looks if look[0] or is_bare or not all(always) or self._opens(name)]
        # The table gives each key's values alone. The jumps tell which of them go together.
        for jump in own:
            kept = [{key: each[key] for key in jump.keep if key in each} for each, _ in looks]
            for before, given in product(kept if jump.keep else [{}], _searches(jump, entry)):
                search = {key: v for key, v in before.items() if key not in jump.search} | given
                if len(search) > 1 and all(search != each for each, _ in looks):
                    looks.append((search, ""))
        return looks

    def _opens(self, name: str) -> bool:
        """Whether only the page itself jumps to it, so that it must be entered some other way."""
        path = self._table[name].path
        return all(
            self._routes_of([each.site, each.named]) == {path} for each in self._jumps if each.route == name
        )

    def _route(self, name: str, entry: _Entry, actions: list[tuple[str, list[tuple[str, _Search]]]]) -> Any:
        free = {key for jump in self._jumps if jump.route == name for key in jump.given} - entry.search.keys()
        states = [
            {
                "id": ".".join([name, *search.values()]) if search else f"{name}.base",
                "search": search,
                "description": label or entry.description,
                "actions": [
                    {"id": own, "behavior": next((b for b in _BEHAVIORS if b in own.split(".")), "other")}
                    for own in dict.fromkeys(own for own, places in actions if (entry.path, search) in places)
                ],
            }
            for search, label in self._looks[name]
        ]
        return {
            "path": entry.path,
            "params": _parameters(entry.path),
            "entryPoint": "home" if entry.path == self._home else "none",
            "uiStates": states,
            "queryParams": dict.fromkeys(sorted(free), "string"),
            "description": entry.description,
        }

    def _actions(self) -> Iterator[tuple[str, list[tuple[str, _Search]]]]:
        for file in self._files.sources.values():
            for use in (each for uses in sites(file, self._values, with_kit=False) for each in uses):
                if use.kind == "action" and GAP not in use.id:
                    yield use.id, self._places([use.site, use.literal])

    def _transitions(self, jump: Jump) -> Iterator[dict[str, Any]]:
        entry = self._table[jump.route]
        for search in _searches(jump, entry):
            label = next((label for own, label in entry.looks if own == search), "")
            yield {
                "id": f"nav.{jump.route}",
                "from": [
                    {"path": path, "search": dict.fromkeys(self._keys_of(path)) | own}
                    for path, own in self._places([jump.site, jump.named])
                ],
                "to": entry.path,
                "search": search,
                # The control's tag carries them all.
                "searchParams": dict.fromkeys(jump.given, "string"),
                "preserveParams": [key for key in jump.keep if key not in jump.search],
                "mode": "replace" if jump.replaces else "push",
                "params": _parameters(entry.path),
                "label": label or entry.description or jump.route,
            }

    def _keys_of(self, path: str) -> list[str]:
        return [key for entry in self._table.values() if entry.path == path for key in entry.search]

    def _routes_of(self, spots: Sequence[Spot]) -> set[str]:
        known = [own for spot in spots if ANYWHERE not in (own := self._pages.of(spot))]
        drawn = (set.intersection(*known) or known[0]) if known else {e.path for e in self._table.values()}
        tested = next(filter(None, (paths_tested(spot, drawn) for spot in spots)), None)
        return tested or (drawn if known else self._framed)

    @cached_property
    def _framed(self) -> set[str]:
        """What a layout draws is taken to be on its tabs: the home, and pages that replace one another."""
        shared = (each for each in self._jumps if each.replaces and ANYWHERE in self._pages.of(each.site))
        return {self._home, *(self._table[each.route].path for each in shared)}

    def _places(self, spots: list[Spot]) -> list[tuple[str, _Search]]:
        """The screens that may draw this code. A crawl tells which of them do."""
        paths = self._routes_of(spots)
        required = {value for spot in spots for value in guards_of(spot)}
        places = []
        for name, entry in (each for each in self._table.items() if each[1].path in paths):
            looks = [search for search, _ in self._looks[name]]
            meant = [each for each in looks if required & {*each.values()}]
            places += [(entry.path, each) for each in meant or looks]
        return places


def _searches(jump: Jump, entry: _Entry) -> list[_Search]:
    fixed = {key: values for key, values in jump.search.items() if values and key in entry.search}
    return [dict(zip(fixed, chosen, strict=True)) for chosen in product(*fixed.values())]


def _parameters(path: str) -> dict[str, str]:
    return dict.fromkeys(path_parameters(path), "string")
