"""The paths that an app's router registers."""

from __future__ import annotations

import posixpath
import re
from collections.abc import Iterator

from tree_sitter import Node

from taskkit.nav.code.files import Files, Spot
from taskkit.source.script import parts_of, string_of, text_of, wrapped_in

_ROUTE = re.compile(rb"<Route\b(?!s)")


def registered_paths(files: Files) -> Iterator[tuple[str | None, Spot]]:
    """Each whole path of a `<Route>`, or None for one that only running the app would tell."""
    for file in files.sources.values():
        for match in _ROUTE.finditer(file.text):
            tag = Spot(file, file.node_at(match.start() + 1).parent or file.root)
            if tag.node.type.startswith("jsx_") and {"path", "index"} & attributes_of(tag.node).keys():
                yield whole_path(tag), tag


def whole_path(tag: Spot) -> str | None:
    """A `<Route>`'s path may be relative to those around it."""
    around = [each.children[0] for each in tag.ancestors() if each.type == "jsx_element"]
    parts = [_path_of(each) for each in dict.fromkeys([*reversed(around), tag.node]) if is_a_route(each)]
    known = [each for each in parts if each is not None]
    return "/" + posixpath.join("", *known).strip("/") if len(known) == len(parts) else None


def shape_of(path: str) -> str:
    """Routers tell paths apart without the names of their parameters."""
    return re.sub(r":\w+", ":", path)


def is_a_route(tag: Node) -> bool:
    name = tag.child_by_field_name("name")
    return name is not None and text_of(name) == "Route"


def attributes_of(tag: Node) -> dict[str, Node]:
    written = (parts_of(each) for each in parts_of(tag) if each.type == "jsx_attribute")
    return {text_of(parts[0]): parts[-1] for parts in written}


def _path_of(tag: Node) -> str | None:
    value = attributes_of(tag).get("path")
    return "" if value is None else string_of(wrapped_in(value) or value)
