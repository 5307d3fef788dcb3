"""Where code goes to a route of the app's table: the calls of `bindNav`, `nav.push` and `nav.replace`."""

from __future__ import annotations

import re
from collections.abc import Collection, Iterator
from dataclasses import dataclass

from tree_sitter import Node

from taskkit.nav.code.files import Files, Spot
from taskkit.nav.code.values import Values
from taskkit.source.script import arguments_of, callee_name, key_of, parts_of, string_of, text_of

_CALL = re.compile(rb"\b(?:bindNav|nav\.(?:push|replace))(?=\s*[<(])")


@dataclass(frozen=True)
class Jump:
    route: str
    site: Spot
    named: Spot
    """Where the route is named, which may be in the code that draws a shared component."""
    replaces: bool
    search: dict[str, list[str] | None]
    """The values that each key may have. None is any, and no value clears the key."""
    keep: list[str]

    @property
    def given(self) -> list[str]:
        """The keys that it gives a value."""
        return [key for key, values in self.search.items() if values != []]


def jumps_in(files: Files, values: Values, names: Collection[str]) -> Iterator[Jump]:
    for file in files.sources.values():
        for match in _CALL.finditer(file.text):
            around = Spot(file, file.node_at(match.end() - 1)).ancestors()
            call = next((each for each in around if each.type == "call_expression"), None)
            if call and match[0].decode().endswith(callee_name(call)) and arguments_of(call):
                yield from _jumps_of(Spot(file, call), values, names)


def _jumps_of(call: Spot, values: Values, names: Collection[str]) -> Iterator[Jump]:
    kind, (target, *rest) = callee_name(call.node), arguments_of(call.node)
    written = rest[:1] if kind == "bindNav" else rest[1:2]
    options = [each for node in written for each in values.of(call.at(node))]
    search: dict[str, list[str] | None] = {}
    for table in (each for own in options for each in values.field(own, "search")):
        for part in (each for each in parts_of(table.node) if each.type != "spread_element"):
            key, value = (parts_of(part) or [part])[0], (parts_of(part) or [part])[-1]
            search[key_of(key)] = _texts(table.at(value), values)
    lists = (each for own in options for each in values.field(own, "keep"))
    keep = [text for own in lists for item in values.items(own) if (text := string_of(item.node))]
    replaces = kind == "replace" or any(re.search(r"\breplace: *true", text_of(o.node)) for o in options)
    for named in values.of(call.at(target)):
        if (name := _route_named(named.node)) in names:
            yield Jump(name, call, named, replaces, search, keep)


def _route_named(node: Node) -> str:
    return text_of(parts_of(node)[-1]) if node.type == "member_expression" else ""


def _texts(value: Spot, values: Values) -> list[str] | None:
    if value.node.type in ("null", "undefined"):
        return []
    found = [string_of(each.node) for each in values.of(value)]
    return None if None in found or not found else [each for each in found if each is not None]
