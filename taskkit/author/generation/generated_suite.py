"""A suite that `generate` writes into: its ledger, its shared code, and which files are still its own."""

from __future__ import annotations

from itertools import count
from pathlib import Path

from taskkit.author.seal import is_as_built, is_built_from
from taskkit.author.suite import Draft, Suite
from taskkit.base.files import read_text, write_atomic
from taskkit.workspace.catalog import Catalog
from taskkit.workspace.layout import Layout
from taskkit.workspace.ledger import Entry, digest_of_text, read_ledger, write_ledger


class GeneratedSuite:
    def __init__(self, layout: Layout, name: str) -> None:
        self.suite = Suite(layout, name)
        self._ledger = read_ledger(self.suite.folder)
        self._names = {entry.judge: own for own, entry in self._ledger.tasks.items()}
        catalog, tasks_file = Catalog(layout), self.suite.folder / "tasks.py"
        files = [*self.suite.task_file("*").parent.glob("*.py"), *filter(Path.is_file, [tasks_file])]
        foreign = [file for file in files if file.stem not in self._ledger.tasks]
        classes = (task.name for file in foreign for task in catalog.tasks_in(file))
        stems = (file.stem for file in (*files, *self.suite.program_file("*").parent.glob("*.task")))
        self._taken = {own.casefold() for own in (*self._ledger.tasks, *stems, *classes)}

    @property
    def entries(self) -> dict[str, Entry]:
        """Those whose file is there."""
        return {
            name: entry for name, entry in self._ledger.tasks.items() if self.suite.task_file(name).is_file()
        }

    def name_for(self, judge: str, stem: str) -> str:
        """A task keeps its name from run to run, since the name decides its seeds."""
        if judge not in self._names:
            names = (f"{stem}{number if number > 1 else ''}" for number in count(1))
            self._names[judge] = next(name for name in names if name.casefold() not in self._taken)
            self._taken.add(self._names[judge].casefold())
        return self._names[judge]

    def entry(self, name: str) -> Entry | None:
        return self._ledger.tasks.get(name) if self.suite.task_file(name).is_file() else None

    def is_edited(self, name: str, planned: str | None = None) -> bool:
        """Its class or its program. One built from `planned` is not: a run was killed before noting it."""
        entry, file = self.entry(name), self.suite.task_file(name)
        if entry is None:  # someone else wrote the file during the run
            return file.exists()
        held, program = read_text(file), self.program(name)
        is_planned = planned is not None and is_as_built(held) and is_built_from(held, planned)
        is_own = is_planned or digest_of_text(held) == entry.digest
        return not (is_own and (program is None or is_built_from(held, program)))

    def program(self, name: str) -> str | None:
        file = self.suite.program_file(name)
        return read_text(file) if file.is_file() else None

    def draft(self, name: str, source: str) -> Draft:
        return Draft(name, source, None, None, beside=self.suite.shared_for(source))

    def publish(self, name: str, source: str, program: str, entry: Entry) -> None:
        """The task's own file comes after what it imports. It replaces only an unedited one."""
        folder, file = self.suite.folder, self.suite.task_file(name)
        is_own = self.entry(name) is not None and not self.is_edited(name, program)
        self.write_shared_code()
        for package in (folder.parent, folder, file.parent):
            if not (package / "__init__.py").exists():
                write_atomic(package / "__init__.py", "", overwrite=True)
        if is_own:
            # After a kill in between, a program that is not the class's own would pass for an edit.
            self.suite.program_file(name).unlink(missing_ok=True)
            write_atomic(file, source, overwrite=True)
            self.note(name, entry)
        else:  # and so would a file without its entry
            self.note(name, entry)
            write_atomic(file, source)
        if self.program(name) is None:
            write_atomic(self.suite.program_file(name), program)

    def write_shared_code(self) -> None:
        self._ledger.helpers = self.suite.write_shared_code() or self._ledger.helpers

    def note(self, name: str, entry: Entry) -> None:
        self._ledger.tasks[name] = entry
        write_ledger(self.suite.folder, self._ledger)
