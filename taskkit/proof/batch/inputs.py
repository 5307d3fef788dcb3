"""All that a proof depends on, as digests."""

from __future__ import annotations

import re
import sys
import sysconfig
from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from functools import cache
from pathlib import Path

from taskkit.pool.reads import Read
from taskkit.pool.work import WorkerSetup
from taskkit.proof.batch.job import Assignment
from taskkit.workspace.catalog import TaskRef, suite_folder_of
from taskkit.workspace.conventions import conventions_of
from taskkit.workspace.fingerprint import Contents, digest_of
from taskkit.workspace.reach import CodeMap, Reach

_ANSWER_SHEET = "answer_sheet"
_NOT_DATA = {".py", ".pyc", ".md"}


@dataclass(frozen=True)
class Inputs:
    key: str
    """Of all that the task refers to."""
    files: str
    """Of the whole of every file that is imported with it. The rest of one can still break the import."""
    reach: Reach
    solutions_file: Path | None = None

    def data_files(self, reads: Iterable[Read]) -> set[Path]:
        """Those of a worker's reads that this task's code made, or a module that it found at run time."""
        unknown = [read for read in reads if Path(read.path) not in self.reach.statements]
        found = {read.path for read in unknown if self.reach.covers(Path(read.code_file), read.line)}
        found |= {read.path for read in unknown if Path(read.code_file) == self.solutions_file}
        # A worker reads a module once, perhaps for another task.
        found |= {read.path for read in unknown if self._is_foreign_module(Path(read.path))}
        while more := {read.path for read in unknown if read.code_file in found} - found:
            found |= more
        return set(map(Path, found))

    def _is_foreign_module(self, file: Path) -> bool:
        return file.suffix == ".py" and not self.reach.foreign.isdisjoint(file.with_suffix("").parts)


class InputReader:
    """For one run: no file is hashed or parsed twice."""

    def __init__(self, setup: WorkerSetup) -> None:
        self.contents = Contents()
        self._layout = layout = setup.layout
        self._code = CodeMap(layout, self.contents)
        self._apps = layout.apps()
        self._name = cache(layout.relative)
        self._data_in = cache(self._suite_data)
        self._common = digest_of(
            self.contents.of_taskkit(),
            self.contents.of_simulator(layout, setup.url),
            sys.version,
            self.contents.of(Path(sysconfig.get_path("purelib"))),  # its names hold the libraries' versions
            *sorted(setup.allow_hosts),
        )

    def inputs_of(self, assignment: Assignment) -> Inputs:
        task = assignment.task
        reach = self._code.reach_of(task)
        files = sorted(reach.statements, key=self._name)
        key = digest_of(
            self._common,
            *assignment.key_parts(),
            self._name(task.file),
            self._data_in(suite_folder_of(task.file)),
            *(f"{app} {self.of_app(app)}" for app in self._apps_of(task, reach)),
            *(f"{self._name(file)} {part.text}" for file in files for part in reach.statements[file]),
        )
        whole = digest_of(*(self._name(file) + self.contents.of(file) for file in files))
        return Inputs(key, whole, reach, assignment.written.file if assignment.written else None)

    def of_app(self, name: str) -> str:
        return self.contents.of_tree(self._apps[name].folder) if name in self._apps else "missing"

    def _apps_of(self, task: TaskRef, reach: Reach) -> list[str]:
        """Those that it lists or has in a string, as in "apps.notes.items". All, if it lists none plainly."""
        if not task.apps:
            return sorted(self._apps)
        text = "\n".join(part.text for part in reach.statements[task.file])
        named = self._apps.keys() & re.findall(r"""(?:["']|\bapps\.)([\w-]+)(?=["'.])""", text)
        return sorted({*task.apps, *named, _ANSWER_SHEET})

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
