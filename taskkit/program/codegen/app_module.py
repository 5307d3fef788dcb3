"""A suite's app.py: accessors, samplers and constants. Code that is already there stays as it is."""

from __future__ import annotations

import ast
import textwrap
from collections.abc import Callable, Sequence
from itertools import count
from pathlib import Path

import libcst as cst

from taskkit.base.names import is_name, pascal
from taskkit.program.codegen.modules import defined_name, find_class, formatted, parse_module, with_import
from taskkit.source.python_literals import docstring, literal
from taskkit.workspace.dialect import Dialect

_NEW_MODULE = '"""Accessors, samplers and constants that the tasks of this suite share."""\n'
_GAP = [cst.EmptyLine(indent=False)]


class AppModule:
    def __init__(self, file: Path, dialect: Dialect) -> None:
        self._file = file
        self._dialect = dialect
        self._module: cst.Module | None = None
        self._changed = False

    @property
    def content(self) -> bytes | None:
        """The file's new content, or None if nothing was added."""
        return self._module.bytes if self._module and self._changed else None

    def accessor(self, app: str) -> str:
        """The name of the suite's accessor for an app. It extends the app's own, if there is one."""
        own = self._dialect.accessors.get(app)
        name = own.name if own else pascal(app) if is_name(pascal(app)) else f"App{pascal(app)}"
        if find_class(self._load(), name) is None:
            source, base, alias = (
                (own.module, name, f"Base{name}") if own else (self._dialect.sdk, "BaseApp", None)
            )
            doc = docstring(f"The state of {app}.")
            definition = cst.parse_statement(f"class {name}({alias or base}):\n    {doc}\n")
            module = self._load()
            module = module.with_changes(body=[*module.body, definition.with_changes(leading_lines=_GAP * 2)])
            self._store(_import_above_code(module, source, base, alias))
        return name

    def constant(self, name: str, value: object) -> str:
        """Add a constant, unless an equal one is there. Returns the name that it has."""
        module = self._load()
        name, statement = self._fresh(name, lambda name: f"{name} = {literal(value)}\n", module.body)
        if statement:
            place = next((i for i, node in enumerate(module.body) if isinstance(node, cst.ClassDef)), None)
            body: list[cst.CSTNode] = list(module.body)
            body.insert(len(body) if place is None else place, statement)
            self._store(module.with_changes(body=body))
        return name

    def static_method(self, app: str, name: str, write: Callable[[str], str]) -> str:
        """Add the method that `write(name)` gives to the app's accessor. Returns `Class.name`."""
        owner = self.accessor(app)
        module = self._load()
        definition = find_class(module, owner)
        assert definition is not None
        block = definition.body
        if not isinstance(block, cst.IndentedBlock):
            block = cst.IndentedBlock(
                [cst.SimpleStatementLine(cst.ensure_type(block, cst.SimpleStatementSuite).body)]
            )
        name, statement = self._fresh(
            name, lambda name: f"@staticmethod\n{write(name)}", block.body, nested=True
        )
        if statement:
            extended = definition.with_changes(body=block.with_changes(body=[*block.body, statement]))
            self._store(
                module.with_changes(body=[extended if node is definition else node for node in module.body])
            )
        return f"{owner}.{name}"

    def _fresh(
        self, stem: str, write: Callable[[str], str], siblings: Sequence[cst.CSTNode], *, nested: bool = False
    ) -> tuple[str, cst.BaseStatement | None]:
        """A name for new code, and the statement to add unless the same code has that name already."""
        taken = {defined_name(node): _meaning(cst.Module([]).code_for_node(node)) for node in siblings}
        names = (stem if number == 1 else f"{stem}_{number}" for number in count(1))
        name = next(name for name in names if name not in taken or taken[name] == _meaning(write(name)))
        if name in taken:
            return name, None
        source = f"class _:\n{textwrap.indent(write(name), '    ')}" if nested else write(name)
        statement = cst.parse_module(formatted(source, self._file)).body[0]
        if isinstance(statement, cst.ClassDef):
            statement = cst.ensure_type(statement.body.body[0], cst.FunctionDef)
        return name, statement.with_changes(leading_lines=_GAP)

    def _load(self) -> cst.Module:
        if self._module is None:
            self._module = parse_module(self._file) if self._file.exists() else cst.parse_module(_NEW_MODULE)
        return self._module

    def _store(self, module: cst.Module) -> None:
        self._module, self._changed = module, True


def _meaning(source: str) -> str:
    return ast.dump(ast.parse(source))


def _import_above_code(module: cst.Module, source: str, name: str, alias: str | None) -> cst.Module:
    """Add an import, with the blank line that the formatter wants after a docstring."""
    module = with_import(module, source, name, alias)
    body = list(module.body)
    if module.get_docstring() is not None and not body[1].leading_lines:
        body[1] = body[1].with_changes(leading_lines=_GAP)
    return module.with_changes(body=body)
