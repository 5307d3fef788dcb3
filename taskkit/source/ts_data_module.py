"""What the top level of a TypeScript data file imports, and which of its constants code may change."""

from __future__ import annotations

import re
from collections.abc import Iterator
from pathlib import Path

from tree_sitter import Node

from taskkit.source.script import descendants, parts_of, text_of
from taskkit.source.ts_module import Module

_CHANGING_METHOD = re.compile(r"push|pop|shift|unshift|splice|sort|reverse|fill|copyWithin")
_READING_CALL = re.compile(r"Object\.(keys|values|entries|freeze)|console\.\w+")
_WRITES = ("assignment_expression", "augmented_assignment_expression", "update_expression")


class ConfigModule(Module):
    """`origins` maps an imported name to its file's specifier and its name there."""

    def __init__(self, path: Path) -> None:
        super().__init__(path)
        self.origins: dict[str, tuple[str, str]] = {}
        self.changed = {name for command in self._commands for name in _handled(command)}
        for node in descendants(self.root):
            if source := node.child_by_field_name("source"):
                self.origins |= {own: (text_of(source)[1:-1], theirs) for own, theirs in _imported(node)}
            elif written := _written(node):
                self.changed.add(_owner(written))


def _handled(command: Node) -> Iterator[str]:
    """The names that a statement uses, other than just to list or to print them."""
    pending = [command]
    while pending:
        node = pending.pop()
        if node.type == "identifier":
            yield text_of(node)
        elif node.type != "call_expression" or not _READING_CALL.fullmatch(text_of(node.children[0])):
            pending += node.named_children


def _imported(statement: Node) -> Iterator[tuple[str, str]]:
    for node in descendants(statement):
        parts = parts_of(node)
        if node.type in ("import_specifier", "export_specifier"):
            yield text_of(parts[-1]), text_of(parts[0])
        elif node.type == "import_clause" and parts[0].type == "identifier":
            yield text_of(parts[0]), "default"


def _written(node: Node) -> Node | None:
    """The expression that this one changes in place."""
    if node.type in _WRITES or (node.type == "unary_expression" and node.children[0].type == "delete"):
        return parts_of(node)[0]
    if node.type != "call_expression":
        return None
    function, arguments = parts_of(node)[0], parts_of(parts_of(node)[-1])
    if text_of(function) == "Object.assign" and arguments:
        return arguments[0]
    method = function.child_by_field_name("property")
    return function if method and _CHANGING_METHOD.fullmatch(text_of(method)) else None


def _owner(node: Node) -> str:
    """The name at the start of `name.a[b]`; empty for a fresh value, such as `[...name]`."""
    while node.type not in ("identifier", "array", "object", "call_expression") and parts_of(node):
        node = parts_of(node)[0]
    return text_of(node) if node.type == "identifier" else ""
