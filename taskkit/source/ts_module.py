"""The top level of a TypeScript file: which names it binds, and to what."""

from __future__ import annotations

from collections.abc import Sequence
from pathlib import Path

from tree_sitter import Node

from taskkit.base.errors import TaskkitError, nearest
from taskkit.base.files import read_text
from taskkit.source.script import (
    FUNCTIONS,
    MAX_SOURCE_BYTES,
    NAMES,
    descendants,
    line_of,
    parse_script,
    parts_of,
    syntax_error_in,
    text_of,
)


class Module:
    """A parsed file. `constants` maps each `const`, exported alias and `default` to its expression."""

    def __init__(self, path: Path) -> None:
        self.path = path
        self.constants: dict[str, Node] = {}
        self.functions: dict[str, Node] = {}
        self.imports: set[str] = set()
        self._own_names: set[str] = set()
        self._commands: list[Node] = []
        source = read_text(path).encode()
        if len(source) > MAX_SOURCE_BYTES:
            message = f"the file is larger than the limit of {MAX_SOURCE_BYTES >> 20} MiB"
            raise TaskkitError(message, file=path, remedy="Keep the data in a JSON file.")
        self.root = parse_script(source)
        if error := syntax_error_in(self.root, path, "TypeScript"):
            raise error
        for statement in parts_of(self.root):
            self._read_statement(statement)

    def error(self, node: Node, message: str, remedy: str) -> TaskkitError:
        return TaskkitError(message, file=self.path, line=line_of(node), remedy=remedy)

    def first_constant(self, names: Sequence[str]) -> Node:
        for name in names:
            if name in self.constants:
                return self.constants[name]
        others = nearest(names[0], self.constants)
        remedy = f"Write `export const {names[0]} = {{ ... }}`."
        remedy += f" The file has: {', '.join(others)}" if others else ""
        raise TaskkitError(f"there is no constant {names[0]}", file=self.path, line=1, remedy=remedy)

    def refuse_changes(self) -> None:
        """A statement such as `ROUTES.push(...)` makes a constant differ from what is written."""
        for command in self._commands:
            for node in descendants(command):
                if node.type in NAMES and text_of(node) in self._own_names:
                    message = f"this statement uses {text_of(node)}, and may change the data when it runs"
                    raise self.error(command, message, "Write the data out, and move the code elsewhere.")

    def _read_statement(self, statement: Node) -> None:
        if statement.type == "import_statement":
            self.imports.update(text_of(n) for n in descendants(statement) if n.type == "identifier")
        elif statement.type == "export_statement":
            self._read_export(statement)
        elif statement.type in ("lexical_declaration", "variable_declaration"):
            for declarator in parts_of(statement):
                name, value = parts_of(declarator)[0], declarator.child_by_field_name("value")
                self._own_names.add(text_of(name))
                if value and name.type == "identifier" and statement.children[0].type == "const":
                    self._bind(text_of(name), value)
        elif statement.type.endswith("_declaration"):
            if declared := statement.child_by_field_name("name"):
                self._own_names.add(text_of(declared))
                self.functions |= {text_of(declared): statement} if statement.type in FUNCTIONS else {}
        else:
            self._commands.append(statement)

    def _read_export(self, statement: Node) -> None:
        if declaration := statement.child_by_field_name("declaration"):
            self._read_statement(declaration)
        elif value := statement.child_by_field_name("value"):
            self._bind("default", value)
        else:
            from_elsewhere = statement.child_by_field_name("source") is not None
            for names in (parts_of(n) for n in descendants(statement) if n.type == "export_specifier"):
                if from_elsewhere:
                    self.imports.add(text_of(names[0]))
                if from_elsewhere or text_of(names[0]) != text_of(names[-1]):
                    self._bind(text_of(names[-1]), names[0])

    def _bind(self, name: str, value: Node) -> None:
        if name in self.constants:
            raise self.error(value, f"{name} is declared twice", "Keep one of the two.")
        self.constants[name] = value
