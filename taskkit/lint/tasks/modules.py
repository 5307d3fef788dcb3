"""The Python files of a workspace, each parsed once, and where imports lead."""

from __future__ import annotations

import ast
from functools import cache
from pathlib import Path

from taskkit.base.errors import TaskkitError
from taskkit.lint.project import Project
from taskkit.lint.tasks.definitions import External, Import, Module
from taskkit.source.python import import_start, module_file


class Modules:
    def __init__(self, project: Project) -> None:
        self._project = project
        self._parsed: dict[Path, Module | None] = {}
        self._file = cache(module_file)

    def load(self, file: Path) -> Module | None:
        """None if it cannot be parsed, which the project is told. A folder is a package without code."""
        if file not in self._parsed:
            try:
                tree = ast.Module([], []) if file.is_dir() else self._project.parse_python(file)
                self._parsed[file] = Module(file, tree)
            except TaskkitError as error:
                self._parsed[file] = None
                if self._project.wants(file):
                    self._project.unreadable[file] = error
        return self._parsed[file]

    def imported(self, importer: Module, wanted: Import) -> Module | External | None:
        """The module that an import names. None if it should be in the workspace, but cannot be read."""
        if wanted.level:
            file = self._file(import_start(importer.file, wanted.level, Path()), wanted.module)
            return self.load(file) if file else None
        if wanted.module.partition(".")[0] != "taskkit" and (
            file := self._file(self._project.layout.root, wanted.module)
        ):
            return self.load(file)
        return External(wanted.module)

    def submodule(self, package: Module, name: str) -> Module | None:
        folder = package.file.parent if package.file.name == "__init__.py" else package.file
        file = self._file(folder, name)
        return self.load(file) if file else None
