"""All that a proof depends on, as digests."""

from __future__ import annotations

import os
import sys
import sysconfig
from collections.abc import Collection, Iterator
from dataclasses import dataclass
from functools import cache
from pathlib import Path

from taskkit.appmodel.store import FOLDER as MODELS
from taskkit.base.files import read_text
from taskkit.proof.batch.job import Assignment
from taskkit.proof.kept_solutions import kept_file
from taskkit.workspace.catalog import suite_folder_of
from taskkit.workspace.conventions import conventions_of
from taskkit.workspace.fingerprint import Contents, digest_of
from taskkit.workspace.imported_code import ImportedCode, ImportMap
from taskkit.workspace.pool.reads import Read
from taskkit.workspace.pool.work import WorkerSetup

_NOT_DATA = {".py", ".pyc", ".md"}


@dataclass(frozen=True)
class Inputs:
    key: str
    """Of all that is known before the task runs."""
    code: ImportedCode

    def data_files(self, reads: Collection[Read]) -> set[Path]:
        """Those of a worker's reads that this task's code made, for this task or an earlier one."""
        found = set(map(str, self.code.files))
        while more := {read.path for read in reads if read.code_file in found} - found:
            found |= more
        return set(map(Path, found)) - self.code.files


class InputReader:
    """For one run: no file is hashed or parsed twice."""

    def __init__(self, setup: WorkerSetup) -> None:
        self.contents = Contents()
        self._layout = layout = setup.layout
        self._imports = ImportMap(layout)
        self._name = cache(layout.relative)
        self._data_in = cache(self._suite_data)
        self._common = digest_of(
            self.contents.of_taskkit(),
            self.contents.of_simulator(layout, setup.url),
            # Every judge is handed the state of every app.
            *(name + self.contents.of_tree(app.folder) for name, app in sorted(layout.apps().items())),
            self.contents.of_tree(layout.root / MODELS),  # their operations are tried as harm
            sys.version,
            self.contents.of(Path(sysconfig.get_path("purelib"))),  # its names hold the libraries' versions
            *setup.allow_hosts,
        )

    def inputs_of(self, assignment: Assignment) -> Inputs:
        task, written = assignment.task, assignment.written
        packages = (folder / "__init__.py" for folder in (task.file.parent, suite_folder_of(task.file)))
        solutions = [written.file] if written and written.file.suffix.lower() == ".py" else []
        code = self._imports.imported_with(task.file, *filter(Path.is_file, packages), *solutions)
        key = digest_of(
            self._common,
            *assignment.key_parts(),
            read_text(kept)
            if assignment.uses_kept and (kept := kept_file(self._layout, task)).is_file()
            else "",
            self._name(task.file),
            self._data_in(suite_folder_of(task.file)),
            *sorted(self._name(file) + self.contents.of(file) for file in code.files),
            *(f"{name}={os.environ.get(name)}" for name in sorted(code.variables)),
        )
        return Inputs(key, code)

    def _suite_data(self, suite: Path) -> str:
        """A file outside the suites may lie among anything, so only what it opens counts."""
        if all(suite.parent != root.folder for root in conventions_of(self._layout).task_roots):
            return ""
        return digest_of(*(self._name(file) + self.contents.of(file) for file in _data_under(suite)))


def _data_under(suite: Path) -> Iterator[Path]:
    for file in sorted(suite.rglob("*")):
        aside = any(part.startswith(".") or part == "tests" for part in file.relative_to(suite).parts)
        if (
            file.suffix.lower() not in _NOT_DATA
            and not aside
            and not file.name.endswith("~")
            and file.is_file()
        ):
            yield file
