"""The command that shows a failure again."""

from __future__ import annotations

import shlex
from collections.abc import Iterator, Sequence

from taskkit.proof.report import TaskProof
from taskkit.workspace.catalog import TaskRef, suite_folder_of
from taskkit.workspace.conventions import conventions_of
from taskkit.workspace.layout import Layout, find_layout
from taskkit.workspace.pool.work import WorkerSetup
from taskkit.workspace.pool.worker import DEFAULT_TIME_LIMIT


def options_of(setup: WorkerSetup) -> Iterator[str]:
    """What `validate` must be told, from the current folder, to run a task as `setup` does."""
    if find_layout().root != setup.layout.root:
        yield from ("-C", str(setup.layout.root))
    if setup.url:
        yield from ("--url", setup.url)
    if not setup.browser:
        yield "--no-browser"
    for host in setup.allow_hosts:
        yield from ("--allow-host", host)
    if setup.time_limit != DEFAULT_TIME_LIMIT:
        yield from ("--time-limit", f"{setup.time_limit:g}")


def add_commands(proof: TaskProof, task: TaskRef, layout: Layout, options: Sequence[str]) -> None:
    selector = task.id if _is_in_a_suite(task, layout) else proof.file
    if selector.startswith("-"):
        selector = str(task.file)
    for probe in proof.probes:
        if probe.status == "failed" or probe.flaky:
            words = [selector, "--seed", str(probe.seed), "--probe", probe.name, *options]
            probe.reproduce = shlex.join(["taskkit", "validate", *words])


def _is_in_a_suite(task: TaskRef, layout: Layout) -> bool:
    """Whether its id finds it."""
    suite = suite_folder_of(task.file)
    is_listed = task.file.stem.lower() == "tasks" or (
        suite != task.file.parent and task.file.name[0] not in "_."
    )
    return is_listed and any(suite.parent == root.folder for root in conventions_of(layout).task_roots)
