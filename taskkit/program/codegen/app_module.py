"""A suite's app.py: the accessors that a blank task begins with. The code that is there stays as it is."""

from __future__ import annotations

from pathlib import Path

import libcst as cst

from taskkit.base.names import is_name, pascal
from taskkit.program.codegen.modules import find_class, parse_module, with_import
from taskkit.source.python_literals import docstring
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

    def _load(self) -> cst.Module:
        if self._module is None:
            self._module = parse_module(self._file) if self._file.exists() else cst.parse_module(_NEW_MODULE)
        return self._module

    def _store(self, module: cst.Module) -> None:
        self._module, self._changed = module, True


def _import_above_code(module: cst.Module, source: str, name: str, alias: str | None) -> cst.Module:
    """Add an import, with the blank line that the formatter wants after a docstring."""
    module = with_import(module, source, name, alias)
    body = list(module.body)
    if module.get_docstring() is not None and not body[1].leading_lines:
        body[1] = body[1].with_changes(leading_lines=_GAP)
    return module.with_changes(body=body)
