"""On which routes a piece of source code is drawn."""

from __future__ import annotations

from collections.abc import Sequence

from tree_sitter import Node

from taskkit.nav.code.files import Files, SourceFile, Spot
from taskkit.nav.code.router import attributes_of, is_a_route, whole_path
from taskkit.nav.declaration import Route
from taskkit.nav.model import ANYWHERE
from taskkit.source.script import string_of

_Symbol = tuple[SourceFile, str]


class Pages:
    """Follows a top-level name up through what uses it, as far as the routes' components."""

    def __init__(self, files: Files, routes: Sequence[Route]) -> None:
        self._files = files
        self._paths = [route.path for route in routes]
        self._of_component: dict[str, set[str]] = {}
        for route in routes:
            self._of_component.setdefault(route.component, set()).add(route.path)
        self._steps: dict[_Symbol, tuple[set[str], list[_Symbol]]] = {}

    def own(self, spot: Spot) -> set[str]:
        """The routes whose very component holds this code."""
        owner = spot.owner
        return self._declared((spot.file, owner)) if owner else set()

    def of(self, spot: Spot) -> set[str]:
        """Every route that may draw this code. With `*` among them, it may be drawn anywhere."""
        if (owner := spot.owner) is None:
            return {ANYWHERE}
        routes: set[str] = set()
        queue = [((spot.file, owner), False)]
        seen = set(queue)
        for symbol, in_page in queue:
            routed, users = self._step(symbol)
            on_page = in_page or bool(routed)
            routes |= routed
            if not users and not on_page:
                routes.add(ANYWHERE)
            fresh = {(user, on_page) for user in users} - seen
            seen |= fresh
            queue += fresh
        return routes or {ANYWHERE}

    def is_found(self, path: str) -> bool:
        """Whether the source defines the component that this route declares."""
        name = next(name for name, paths in self._of_component.items() if path in paths)
        return any(name in file.declared_names for file in self._files.sources.values())

    def _declared(self, symbol: _Symbol) -> set[str]:
        file, name = symbol
        names = (name, file.path.stem) if name == file.default_name else (name,)
        return {path for name in names for path in self._of_component.get(name, ())}

    def _step(self, symbol: _Symbol) -> tuple[set[str], list[_Symbol]]:
        """The routes that a name is the page of, and the names that use it."""
        if symbol not in self._steps:
            routes, users = self._declared(symbol), []
            for reference in self._files.references(*symbol):
                if (path := _route_path(reference)) is not None:
                    routes |= self._routed(path, routes)
                elif (user := (reference.file, reference.owner or "")) != symbol and not _binds(
                    reference.node
                ):
                    users.append(user)
            self._steps[symbol] = routes, [user for user in users if user[1]]
        return self._steps[symbol]

    def _routed(self, written: str, declared: set[str]) -> set[str]:
        """The declared routes that a `<Route>`'s path stands for. It may be relative to its parent's."""
        whole = "/" + written.strip("/")
        found = {whole} & set(self._paths) or {path for path in self._paths if path.endswith(whole)}
        return found if written and found else declared or {ANYWHERE}


def _binds(name: Node) -> bool:
    return (
        name.parent is not None
        and name.parent.type == "variable_declarator"
        and name.parent.child_by_field_name("name") == name
    )


def _route_path(reference: Spot) -> str | None:
    """The path of the `<Route>` whose element this is. It is empty for a layout."""
    for outer in reference.ancestors():
        if outer.type.startswith("jsx_") and is_a_route(outer):
            attributes = attributes_of(outer)
            path = string_of(attributes["path"]) if "path" in attributes else None
            if path is None and "index" in attributes:
                path = whole_path(reference.at(outer))
            # With routes inside it, its element is drawn around each of them.
            return path or "" if outer.type == "jsx_self_closing_element" else ""
    return None
