"""The task classes that a file makes by calls. To find them, a worker runs the file."""

from __future__ import annotations

from collections.abc import Sequence
from pathlib import Path
from typing import Any

from taskkit.workspace.catalog import TaskRef, suite_folder_of
from taskkit.workspace.conventions import conventions_of
from taskkit.workspace.layout import Layout
from taskkit.workspace.pool.worker import Worker
from taskkit.workspace.session import Session
from taskkit.workspace.task_import import import_module_of


def built_tasks(layout: Layout, files: Sequence[Path], url: str | None) -> list[TaskRef]:
    with Worker(layout, url=url, browser=False) as worker:
        return worker.run(_tasks_of, files)


async def _tasks_of(session: Session, files: Sequence[Path]) -> list[TaskRef]:
    base, found = session.adapter.package.BaseTask, list[TaskRef]()
    for file in files:
        whole = TaskRef(suite_folder_of(file).name, file.stem, file)
        try:
            module = import_module_of(whole, conventions_of(session.layout).task_roots)
        except (Exception, SystemExit) as error:
            problem = f"{session.layout.relative(file)}: loading it raised {type(error).__name__}: {error}"
            found.append(TaskRef(whole.suite, whole.name, file, problem=problem))
            continue
        # As bench_env chooses them.
        classes: dict[str, Any] = {k: v for k, v in vars(module).items() if isinstance(v, type)}
        found += [
            TaskRef(whole.suite, name, file, apps=tuple(each.apps), templates=tuple(each.templates))
            for name, each in classes.items()
            if base in each.__mro__
            if each.__module__ == module.__name__ and not name.startswith("_")
        ]
    return found
