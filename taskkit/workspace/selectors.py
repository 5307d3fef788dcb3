"""Choosing tasks by id, suite, glob, file, folder or split."""

from __future__ import annotations

import os
from collections.abc import Iterator, Sequence
from fnmatch import fnmatchcase
from pathlib import Path

from taskkit.base.errors import TaskkitError, unknown_name
from taskkit.base.files import read_text
from taskkit.workspace.catalog import BUILDS_CLASSES, Catalog, TaskRef, suite_folder_of
from taskkit.workspace.conventions import conventions_of
from taskkit.workspace.layout import Layout


def select_tasks(
    layout: Layout, selectors: Sequence[str], *, may_run: bool = False, url: str | None = None
) -> list[TaskRef]:
    """The tasks that any selector names, each once; every task if there is no selector.

    Only with `may_run` are the classes found that a file makes by calls.
    """
    selection = _Selection(layout)
    if may_run:
        selection.add_built_tasks(url)
    if not selectors:
        return selection.everything
    chosen = (task for selector in selectors for task in selection.matching(selector))
    return list({(task.id, task.file): task for task in chosen}.values())


def required_tasks(layout: Layout, selectors: Sequence[str | Path], url: str | None = None) -> list[TaskRef]:
    """As `select_tasks`, for work that runs task code, and is pointless with no task."""
    selected = select_tasks(layout, [str(selector) for selector in selectors], may_run=True, url=url)
    if not selected:
        raise TaskkitError(
            "the workspace has no task",
            file=conventions_of(layout).task_roots[0].folder,
            remedy="Write one with `taskkit new-task APP`, or name another workspace with -C.",
        )
    return selected


def split_members(layout: Layout) -> dict[str, set[str]]:
    """The ids in each split of the workspace, by its name. Both are in lower case."""
    return {
        name: {task_id.casefold() for _, task_id in _listed_in(file)}
        for name, file in _splits_of(layout).items()
    }


def _splits_of(layout: Layout) -> dict[str, Path]:
    files = conventions_of(layout).splits_folder.glob("*")
    return {file.stem.casefold(): file for file in files if file.suffix.lower() == ".txt"}


def _listed_in(split: Path) -> Iterator[tuple[int, str]]:
    for number, line in enumerate(read_text(split).split("\n"), start=1):
        if task_id := line.partition("#")[0].strip():
            yield number, task_id


class _Selection:
    def __init__(self, layout: Layout) -> None:
        self._layout = layout
        self._catalog = Catalog(layout)
        self.everything = self._catalog.tasks()
        self._splits = _splits_of(layout)
        self._has_run = False

    def add_built_tasks(self, url: str | None) -> None:
        self._has_run = True
        if files := self._catalog.builders():
            from taskkit.workspace.built_tasks import built_tasks

            built = {task.id: task for task in built_tasks(self._layout, files, url)}
            written = {task.id: task for task in self.everything}
            self.everything = [task for _, task in sorted((built | written).items())]

    def _check_is_readable(self, name: str) -> None:
        suite, dot, _ = name.casefold().partition(".")
        for file in () if self._has_run else self._catalog.builders():
            if not dot or suite_folder_of(file).name.casefold() == suite:
                raise TaskkitError(
                    f"{name!r} is no class that is written out, and {BUILDS_CLASSES}",
                    file=self._layout.relative(file),
                    remedy="`taskkit validate` runs the file, and finds them.",
                )

    def matching(self, selector: str) -> list[TaskRef]:
        found = self._by_name(selector) or self._by_split(selector) or self._by_path(selector)
        if found:
            return found
        self._check_is_readable(selector)
        names = [name for task in self.everything for name in (task.id, task.suite)]
        raise unknown_name("task", selector, [*names, *self._splits])

    def _by_name(self, selector: str) -> list[TaskRef]:
        exact = [task for task in self.everything if selector in (task.id, task.suite)]
        pattern = selector.casefold()
        return exact or [
            task
            for task in self.everything
            if any(fnmatchcase(name.casefold(), pattern) for name in (task.id, task.suite, task.name))
        ]

    def _by_split(self, selector: str) -> list[TaskRef]:
        names = selector.casefold().split("+")
        if not all(name in self._splits for name in names):
            return []
        return [task for name in names for task in self._read_split(self._splits[name])]

    def _by_path(self, selector: str) -> list[TaskRef]:
        # Path.exists would raise for a name that is too long.
        path = next(filter(os.path.exists, (self._layout.root / selector, Path(selector))), None)
        if path is None:
            return []
        path = path.resolve()
        if path.is_dir():
            found = [task for task in self.everything if task.file.resolve().is_relative_to(path)]
        elif path.suffix.lower() == ".py":
            found = [task for task in self.everything if task.file == path] or self._catalog.tasks_in(path)
        elif path.suffix.lower() == ".txt":
            found = self._read_split(path)
        else:
            raise TaskkitError("cannot select tasks from this kind of file", file=selector, remedy=_KINDS)
        if not found:
            raise TaskkitError("there is no task class here", file=selector, remedy=_WHAT_IS_A_TASK)
        return found

    def _read_split(self, file: Path) -> list[TaskRef]:
        by_id = {task.id.casefold(): task for task in self.everything}
        found = []
        for number, task_id in _listed_in(file):
            if task_id.casefold() not in by_id:
                self._check_is_readable(task_id)
                known = (task.id for task in self.everything)
                raise unknown_name("task", task_id, known, file=self._layout.relative(file), line=number)
            found.append(by_id[task_id.casefold()])
        if not found:
            raise TaskkitError("the split lists no task", file=file, remedy="Write one task id on each line.")
        return found


_KINDS = "Give a task's .py file, or a split as a .txt file with one task id on each line."
_WHAT_IS_A_TASK = (
    "A task derives from BaseTask, CriteriaTask or AnswerTask, and its name does not start with `_`."
)
