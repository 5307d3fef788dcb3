"""What a run of pytest means by its workspace, and by a task."""

from __future__ import annotations

import inspect
from collections.abc import Iterator
from pathlib import Path

import pytest

from taskkit.base.errors import TaskkitError
from taskkit.workspace.catalog import Catalog, TaskRef
from taskkit.workspace.conventions import conventions_of
from taskkit.workspace.layout import Layout, find_layout
from taskkit.workspace.selectors import select_tasks

Task = str | type
"""An id, or anything else that selects one task; or the class itself."""


def layout_of(config: pytest.Config) -> Layout:
    """That of the option, or else the nearest folder with tasks or apps around what pytest was given."""
    here = config.invocation_params.dir
    if named := config.getoption("taskkit_workspace"):
        return find_layout(here / Path(named).expanduser())
    if named := config.getini("taskkit_workspace"):
        return find_layout(config.rootpath / Path(named).expanduser())
    for start in (*(path for path, _ in arguments_of(config)), here):
        for layout in map(find_layout, filter(Path.is_dir, (start, *start.parents))):
            if conventions_of(layout).task_roots[0].folder.is_dir() or (layout.root / "apps_nav").is_dir():
                return layout
    return find_layout(here)


def arguments_of(config: pytest.Config) -> Iterator[tuple[Path, str]]:
    """Each path that pytest collects from, with what follows `::`."""
    for argument in config.args:
        path, _, name = argument.partition("::")
        yield (config.invocation_params.dir / path).resolve(), name


def task_ref(layout: Layout, task: Task) -> TaskRef:
    if isinstance(task, str):
        found = select_tasks(layout, [task], may_run=True)
    elif isinstance(task, type):
        listed = Catalog(layout).tasks_in(Path(inspect.getfile(task)).resolve())
        found = [each for each in listed if each.name == task.__qualname__ or each.problem]
    else:
        raise TaskkitError(f"a task is given by its id or its class, not by a {type(task).__name__}")
    if not found:
        remedy = "Define it at the top level of its file, under a name that does not start with `_`."
        raise TaskkitError(f"{task!r} is no task class that the phone's process could import", remedy=remedy)
    if len(found) > 1:
        raise TaskkitError(f"{task!r} names {len(found)} tasks", remedy=f"Give one, such as {found[0].id}.")
    if found[0].problem:
        raise TaskkitError(found[0].problem)
    return found[0]
