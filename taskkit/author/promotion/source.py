"""A Python module that is being edited: what it binds, what it uses and what it imports."""

from __future__ import annotations

import ast
import re
import symtable
import warnings
from collections.abc import Collection, Iterator
from dataclasses import dataclass, replace
from functools import cached_property
from importlib.util import resolve_name
from pathlib import Path

import libcst as cst
from libcst.helpers import get_full_name_for_node

from taskkit.source.python import parsed

Statement = cst.BaseStatement


@dataclass(frozen=True)
class Imported:
    module: str
    """In full, however it was spelt."""
    name: str | None
    """None for `import module`."""


@dataclass(frozen=True)
class Source:
    file: Path
    name: str
    """The module's, with dots."""
    tree: cst.Module

    def with_body(self, body: Collection[Statement]) -> Source:
        return replace(self, tree=self.tree.with_changes(body=list(body)))

    def absolute(self, spelling: str) -> str:
        package = self.name if self.file.stem == "__init__" else self.name.rpartition(".")[0]
        try:
            return resolve_name(spelling, package)
        except ImportError:  # it climbs out of the workspace, as the proof will say
            return spelling

    def module_in(self, node: cst.ImportFrom) -> str:
        named = get_full_name_for_node(node.module) if node.module else ""
        return self.absolute("." * len(node.relative) + (named or ""))

    @cached_property
    def syntax(self) -> ast.Module:
        return parsed(self.tree.code)

    @cached_property
    def imports(self) -> dict[str, Imported]:
        """Those at the top level, by the name that they bind."""
        return {local: imported for node in self.syntax.body for local, imported, _ in self._imported(node)}

    def every_import(self) -> Iterator[tuple[Imported, int]]:
        """Each with its line, those inside functions too."""
        for node in ast.walk(self.syntax):
            yield from ((imported, line) for _, imported, line in self._imported(node))

    def _imported(self, node: ast.AST) -> Iterator[tuple[str, Imported, int]]:
        if isinstance(node, ast.ImportFrom):
            module = self.absolute("." * node.level + (node.module or ""))
            for alias in node.names:
                yield alias.asname or alias.name, Imported(module, alias.name), node.lineno
        elif isinstance(node, ast.Import):
            for alias in node.names:
                yield alias.asname or alias.name, Imported(alias.name, None), node.lineno

    @cached_property
    def globals(self) -> set[str]:
        """The names that it binds or reads at the top level, built-in ones included."""
        return global_names(self.tree.code)

    @cached_property
    def words(self) -> set[str]:
        return set(re.findall(r"\w+", self.tree.code))

    @cached_property
    def definitions(self) -> dict[str, Statement]:
        """The last statement that binds each name, imports aside."""
        return {name: line for line in self.tree.body if not is_import(line) for name in bound_by(line)}

    @cached_property
    def makers(self) -> dict[Statement, set[str]]:
        """Each statement but the imports, with the names that it binds or else alters."""
        return {line: bound_by(line) or _altered_by(line) for line in self.tree.body if not is_import(line)}

    def making_of(self, name: str) -> list[str]:
        """Equal in two modules if the name comes about in the same way."""
        return [meaning(line) for line, names in self.makers.items() if name in names]

    def needed_for(self, names: Collection[str]) -> Source:
        """Only the statements that make these names, or that those need in turn."""
        wanted, kept = set(names), set[Statement]()
        while found := [line for line, made in self.makers.items() if line not in kept and made & wanted]:
            kept.update(found)
            wanted.update(*(global_names(code_of(line)) for line in found))
        body = (_importing(line, wanted) if is_import(line) else line for line in self.tree.body)
        return self.with_body([line for line in body if line and (line in kept or is_import(line))])


def code_of(node: cst.CSTNode) -> str:
    return cst.Module([]).code_for_node(node)


def meaning(node: cst.CSTNode) -> str:
    """Equal for two statements that differ only in layout and comments."""
    return ast.dump(parsed(code_of(node)))


def global_names(code: str) -> set[str]:
    tables = [_table(code)]
    for table in tables:
        tables += table.get_children()
    names = {symbol.get_name() for table in tables for symbol in table.get_symbols() if symbol.is_global()}
    return names | set(tables[0].get_identifiers())


def bound_by(statement: cst.CSTNode) -> set[str]:
    if isinstance(statement, cst.FunctionDef | cst.ClassDef):
        return {statement.name.value}
    symbols = _table(code_of(statement)).get_symbols()
    return {symbol.get_name() for symbol in symbols if symbol.is_assigned() or symbol.is_imported()}


def is_import(statement: cst.CSTNode) -> bool:
    return isinstance(statement, cst.SimpleStatementLine) and all(
        isinstance(part, cst.Import | cst.ImportFrom) for part in statement.body
    )


def is_docstring(statement: cst.CSTNode) -> bool:
    match statement:
        case cst.SimpleStatementLine(body=[cst.Expr(value=cst.SimpleString() | cst.ConcatenatedString())]):
            return True
    return False


def _table(code: str) -> symtable.SymbolTable:
    with warnings.catch_warnings(action="ignore"):
        return symtable.symtable(code, "<module>", "exec")


def _altered_by(statement: cst.CSTNode) -> set[str]:
    """`TABLE` for `TABLE["a"] = 1` and for `TABLE.update(...)`."""
    match = re.match(r"(\w+)[.\[]", ast.unparse(parsed(code_of(statement))))
    return {match[1]} if match else set()


def _importing(line: Statement, wanted: Collection[str]) -> Statement | None:
    """The line, less the names that are not wanted."""
    parts: list[cst.BaseSmallStatement] = []
    for part in cst.ensure_type(line, cst.SimpleStatementLine).body:
        assert isinstance(part, cst.Import | cst.ImportFrom)
        if isinstance(part.names, cst.ImportStar) or code_of(part).startswith("from __future__"):
            parts.append(part)
            continue
        aliases = [
            alias.with_changes(comma=cst.MaybeSentinel.DEFAULT)
            for alias in part.names
            if (alias.evaluated_alias or alias.evaluated_name.partition(".")[0]) in wanted
        ]
        parts += [part.with_changes(names=aliases)] if aliases else []
    return line.with_changes(body=parts) if parts else None
