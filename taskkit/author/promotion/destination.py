"""Where a task goes, and whether there is room for it."""

from __future__ import annotations

from dataclasses import dataclass
from pathlib import Path

from taskkit.author.promotion.files import Files
from taskkit.base.errors import TaskkitError
from taskkit.program.codegen.spec import check_class_name
from taskkit.workspace.catalog import Catalog, TaskRef, suite_folder_of
from taskkit.workspace.ledger import ledger_file, read_ledger
from taskkit.workspace.suite_layout import SuiteLayout


@dataclass(frozen=True)
class Destination:
    folder: Path
    name: str
    has_own_file: bool
    """In `defs/`, and not in the suite's `tasks.py`."""

    @property
    def id(self) -> str:
        return f"{self.folder.name}.{self.name}"

    @property
    def file(self) -> Path:
        return self.folder / "defs" / f"{self.name}.py" if self.has_own_file else self.folder / "tasks.py"


def destination_of(suites: SuiteLayout, task: TaskRef, suite: str, name: str | None) -> Destination:
    suites.check_movable(task)
    folder, name = suites.suite_folder(suite), task.name if name is None else name
    try:
        check_class_name(name)
    except ValueError as error:
        raise TaskkitError(str(error)) from None
    if folder == suite_folder_of(task.file):
        raise TaskkitError(f"{task.id} is in {folder.name} already", remedy="Name another suite.")
    has_only_tasks_py = (folder / "tasks.py").is_file() and not any(folder.glob("defs/[!_.]*.py"))
    to = Destination(folder, name, has_own_file=not has_only_tasks_py)
    if holder := _holder_of_the_name(suites, to):
        raise TaskkitError(
            f"the name {name} is taken in {folder.name}",
            file=suites.layout.relative(holder),
            remedy="Give the task another with --name.",
        )
    return to


def _holder_of_the_name(suites: SuiteLayout, to: Destination) -> Path | None:
    """Letter case does not tell two apart, since selectors and some file systems ignore it."""
    name, suite = to.name.casefold(), to.folder.name
    tasks = [task for task in Catalog(suites.layout).tasks() if task.suite == suite]
    if broken := next((task.problem for task in tasks if task.problem), None):
        raise TaskkitError(broken)
    holders = [task.file for task in tasks if task.name.casefold() == name]
    holders += [file for file in to.folder.glob("defs/*") if file.stem.casefold() == name]
    holders += [
        file for file in suites.tests_folder(suite).glob("*") if file.stem.casefold() == f"test_{name}"
    ]
    if name in map(str.casefold, read_ledger(to.folder).tasks):
        holders.append(ledger_file(to.folder))
    if not to.has_own_file and to.name in Files(suites).source(to.file).globals:
        holders.append(to.file)
    return next(iter(holders), None)
