"""The edits that move a task: its class, its helpers, the code that imports it, and its records."""

from __future__ import annotations

import re
from collections.abc import Iterator
from dataclasses import replace
from pathlib import Path

import libcst as cst

from taskkit.author.promotion.case_module import case_names, module_text, start_text
from taskkit.author.promotion.cases import Cases
from taskkit.author.promotion.destination import Destination
from taskkit.author.promotion.files import Files
from taskkit.author.promotion.graft import graft
from taskkit.author.promotion.helpers import Helpers
from taskkit.author.promotion.matrix import with_rows
from taskkit.author.promotion.records import follow_new_id
from taskkit.author.promotion.renames import relinked, renamed
from taskkit.author.promotion.source import Imported, Source, code_of, global_names, is_docstring, is_import
from taskkit.author.seal import resealed
from taskkit.author.suite import Suite
from taskkit.base.errors import TaskkitError
from taskkit.base.files import read_text
from taskkit.program.codegen.modules import formatted
from taskkit.workspace.catalog import Catalog, TaskRef, suite_folder_of
from taskkit.workspace.suite_layout import SuiteLayout

_HEADER = "# ruff: noqa: N999, RUF012\n"


class Move:
    """Made with all edits but the tests, which need the moved task to be replayed first."""

    def __init__(self, suites: SuiteLayout, task: TaskRef, to: Destination) -> None:
        self.suites, self.task, self.to = suites, task, to
        self.files = Files(suites)
        self.changes = self.files.changes
        self.test_file = suites.tests_folder(to.folder.name) / f"test_{to.name}.py"
        self.notes: list[str] = []
        self.importing_tests: list[Path] = []
        self._source = self.files.source(task.file)
        self._others = {each.name for each in Catalog(suites.layout).tasks_in(task.file)} - {task.name}
        self._names = {task.name: to.name}
        self._add_packages(to.file)
        self._add_task()
        self._follow_with_program()
        self._follow_importers()
        follow_new_id(suites.layout, self.changes, task.id, to.id)
        self._remove_task()

    def add_tests(self, cases: Cases) -> None:
        to, file, suites = self.to, self.test_file, self.suites
        self._add_packages(file)
        self.changes.write(file.with_suffix(".json"), start_text(cases))
        text = module_text(cases, to.folder.name, to.name, suites.module_of(to.file), file, suites)
        self.files.store(Source(file, suites.module_of(file), cst.parse_module(formatted(text, file))))
        if to.has_own_file:  # a suite's lists of cases are of the classes in its tasks.py
            return
        names = case_names(cases.cases)
        failing = [name for name, case in zip(names, cases.cases, strict=True) if case.outcome == "fails"]
        module = Imported(suites.module_of(file.with_name("__init__.py")), file.stem)
        for other in self._files_with("POSITIVE", suites.tests_of(to.folder.name)) if failing else ():
            if listed := with_rows(self.files.source(other), to.name, module, (names[0], failing[0]), suites):
                self.files.store(listed)
                break

    def _add_task(self) -> None:
        task, to, files = self.task, self.to, self.files
        moved = self._own_part()
        if to.name != task.name and to.name in moved.globals:
            raise TaskkitError(f"the task's code needs the name {to.name!r}", remedy="Choose another --name.")
        helpers = Helpers(files, moved, suite_folder_of(task.file), to.folder)
        helpers.bring()
        moved = helpers.fitted(renamed(moved, self._names), to.file)
        renames = helpers.renames()
        if to.has_own_file and not self._others:
            files.store(moved, was=self._source)
        else:
            host = files.source(to.file)
            result = graft(moved if self._others else _without_header(moved, to.name), host, files)
            renames |= {old: new for old, new in result.names.items() if old != new}
            self._names |= result.names
            header = cst.parse_module(_HEADER).header if to.has_own_file else host.tree.header
            files.store(replace(result.host, tree=result.host.tree.with_changes(header=header)))
        suite = to.folder.name
        self.notes += [f"{old} is now {new}, since {suite} has another {old}" for old, new in renames.items()]
        self.notes += [f"the task still imports from {module}" for module in sorted(helpers.left_behind)]

    def _follow_with_program(self) -> None:
        """A class in a file of its own can be built again where it now is."""
        layout, to = self.suites.layout, self.to
        program = Suite(layout, self.task.suite).program_file(self.task.name)
        if not program.is_file():
            return
        place = Suite(layout, to.folder.name).program_file(to.name)
        self._carry(program, place)
        if to.has_own_file:
            moved = (self.changes.read(to.file) or b"").decode("utf-8-sig")
            self.changes.write(to.file, resealed(moved, to.name, read_text(self.task.file)))
        else:
            self.notes.append(f"its program is now {layout.relative(place)}, and no longer builds this class")

    def _own_part(self) -> Source:
        """The whole file, unless it holds other tasks."""
        if not self._others:
            return self._source
        source, name = self._source, self.task.name
        own = source.needed_for([name])
        rest = (line for line in source.tree.body if line is not source.definitions[name])
        is_used = any(name in global_names(code_of(line)) for line in rest if not is_import(line))
        if is_used or self._others & own.definitions.keys():
            raise TaskkitError(
                f"{name} and other code of its file depend on each other",
                file=self.suites.layout.relative(source.file),
                line=self.task.line,
                remedy="Give the task a file of its own in defs/.",
            )
        return own

    def _remove_task(self) -> None:
        source = self._source
        if self._others:
            own = source.definitions[self.task.name]
            self.files.store(source.with_body([line for line in source.tree.body if line is not own]))
        else:
            self.changes.write(source.file, None)

    def _follow_importers(self) -> None:
        """The test that `new-task` wrote comes along, under a name that leaves room for the new one."""
        suites, old = self.suites, self._source
        own_test = suites.tests_folder(self.task.suite) / f"test_{self.task.name}.py"
        for file in self._files_with(self.task.name, suites.importing_folders()):
            source = self.files.source(file)
            if file == old.file or not self._imports_the_task(source):
                continue
            place = file
            if file == own_test:
                place = self.test_file.with_stem(f"{self.test_file.stem}_earlier")
                self._carry(file.with_suffix(".json"), place.with_suffix(".json"))
                self._carry(file, place)
            self.files.store(relinked(source, place, suites, self._relocated), was=source)
            self.importing_tests += [place] if place.name.startswith("test_") else []

    def _carry(self, file: Path, place: Path) -> None:
        if self.files.exists(place):
            name = self.suites.layout.relative(place)
            raise TaskkitError("the file already exists", file=name, remedy="Choose another --name.")
        self.changes.write(place, self.changes.read(file))
        self.changes.write(file, None)

    def _imports_the_task(self, source: Source) -> bool:
        module, found = self._source.name, False
        for imported, line in source.every_import():
            is_whole = module == (f"{imported.module}.{imported.name}" if imported.name else imported.module)
            if is_whole and (not self._others or f".{self.task.name}" in source.tree.code):
                raise TaskkitError(
                    f"this imports {module} as a whole, and would lose the task",
                    file=self.suites.layout.relative(source.file),
                    line=line,
                    remedy=f"Write `from {module} import {self.task.name}`.",
                )
            found = found or self._relocated(imported) != imported
        return found

    def _relocated(self, imported: Imported) -> Imported:
        name = imported.name
        if imported.module != self._source.name or not name or (self._others and name != self.task.name):
            return imported
        return Imported(self.suites.module_of(self.to.file), self._names.get(name, name))

    def _files_with(self, word: str, places: list[Path]) -> Iterator[Path]:
        for place in places:
            for file in sorted(place.rglob("*.py")) if place.is_dir() else filter(Path.is_file, [place]):
                if word.encode() in file.read_bytes():
                    yield file

    def _add_packages(self, file: Path) -> None:
        """Relative imports need them all under pytest. Otherwise a folder that does without stays so."""
        for folder in file.parents:
            if folder == self.suites.layout.root:
                return
            is_needed = self.suites.imports_relatively or not folder.exists()
            if is_needed and not self.files.exists(folder / "__init__.py"):
                self.changes.write(folder / "__init__.py", "")


def _without_header(source: Source, name: str) -> Source:
    """What its author wrote at the top and the end of the task's file goes above the class, as comments."""
    tree = source.tree
    own = source.definitions[name]
    assert isinstance(own, cst.ClassDef)
    above_imports = (
        each for line in tree.body if is_import(line) for each in getattr(line, "leading_lines", ())
    )
    comments = [line.comment.value for line in (*tree.header, *above_imports, *tree.footer) if line.comment]
    comments += [f"# {line}".rstrip() for line in (tree.get_docstring() or "").splitlines()]
    kept = [text for text in comments if not re.match(r"#!|#\s*ruff:|#.*coding[:=]|# Built from ", text)]
    lines = [*(cst.EmptyLine(comment=cst.Comment(text)) for text in kept), *own.leading_lines]
    body = [own.with_changes(leading_lines=lines) if line is own else line for line in tree.body]
    return source.with_body([line for line in body if not is_docstring(line)])
