"""`--taskkit-proofs`: a test for each task. pytest never imports a task's file for it."""

from __future__ import annotations

import os
import shlex
from collections.abc import Generator, Iterator
from pathlib import Path
from typing import Any

import pytest

from taskkit.base.errors import TaskkitError
from taskkit.base.terminal import plain
from taskkit.proof.plan import ProofPlan
from taskkit.proof.render.text import proof_lines
from taskkit.proof.report import DEFAULT_SEEDS
from taskkit.pytest_plugin.prover import Prover
from taskkit.pytest_plugin.settings import arguments_of, layout_of
from taskkit.workspace.catalog import Catalog, TaskRef
from taskkit.workspace.conventions import conventions_of
from taskkit.workspace.layout import Layout
from taskkit.workspace.pool.work import WorkerSetup
from taskkit.workspace.selectors import select_tasks

MARKER = "taskkit_proof"


class Proofs:
    def __init__(self, config: pytest.Config) -> None:
        seeds = config.getoption("taskkit_seeds")
        if seeds is not None and seeds < 1:
            raise pytest.UsageError("a proof needs at least one seed. Give --taskkit-seeds 1 or more.")
        try:
            layout = layout_of(config)
            self._tasks = _chosen(config, layout)
        except TaskkitError as error:
            raise pytest.UsageError(plain(str(error))) from None
        self._prover = Prover(
            WorkerSetup(layout, config.getoption("taskkit_url")),
            ProofPlan(tuple(range(seeds or DEFAULT_SEEDS))),
            use_cache=not config.getoption("taskkit_no_cache"),
        )

    @pytest.hookimpl(wrapper=True, trylast=True)
    def pytest_make_collect_report(
        self, collector: pytest.Collector
    ) -> Generator[None, pytest.CollectReport, pytest.CollectReport]:
        report = yield
        if isinstance(collector, pytest.Session) and report.passed:
            report.result.append(_Tasks.from_parent(collector, name="proofs", nodeid="proofs", proofs=self))
        return report

    def items(self, parent: pytest.Collector) -> Iterator[pytest.Item]:
        for task in self._tasks:
            file = Path(os.path.relpath(task.file, parent.config.rootpath)).as_posix()
            yield _Proof.from_parent(
                parent,
                name=task.id,
                nodeid=f"{file}::{task.id}",
                path=task.file,
                task=task,
                prover=self._prover,
            )

    @pytest.hookimpl(wrapper=True)
    def pytest_runtest_makereport(
        self, item: pytest.Item
    ) -> Generator[None, pytest.TestReport, pytest.TestReport]:
        report = yield
        if isinstance(item, _Proof) and report.skipped and isinstance(report.longrepr, tuple):
            report.longrepr = (str(item.task.file), item.task.line, report.longrepr[2])
        return report

    def pytest_sessionfinish(self) -> None:
        self._prover.close()


def _chosen(config: pytest.Config, layout: Layout) -> list[TaskRef]:
    """The selected tasks. If an argument lies among the suites, only those that the arguments name.

    An argument that is a file of tasks is taken away from pytest, which would look for tests in it.
    """
    selectors = config.getoption("taskkit_select") or []
    tasks = select_tasks(layout, selectors, may_run=True)
    roots = [root.folder.resolve() for root in conventions_of(layout).task_roots]
    if not tasks:
        remedy = "Write one with `taskkit new-task APP`, or name another with --taskkit-workspace."
        raise TaskkitError("the workspace has no task", file=layout.root, remedy=remedy)
    if config.args_source is not pytest.Config.ArgsSource.ARGS:
        return tasks
    files = {task.file.resolve() for task in (Catalog(layout).tasks() if selectors else tasks)}
    arguments = list(arguments_of(config))
    if not any(path.is_relative_to(root) for path, _ in arguments for root in roots):
        return tasks
    config.args = [
        given for given, (path, _) in zip(config.args, arguments, strict=True) if path not in files
    ]
    named: set[str] = set()
    for path, name in arguments:
        inside = [task for task in tasks if task.file.resolve().is_relative_to(path)]
        found = {task.id for task in inside if name in ("", task.id, task.name)}
        if name and inside and not found:
            remedy = f"It has {', '.join(task.id for task in inside)}."
            raise TaskkitError(f"there is no task {name} here", file=layout.relative(path), remedy=remedy)
        named |= found
    return [task for task in tasks if task.id in named]


class _Tasks(pytest.Collector):
    def __init__(self, *, proofs: Proofs, **rest: Any) -> None:
        super().__init__(**rest)
        self._proofs = proofs

    def collect(self) -> Iterator[pytest.Item]:
        return self._proofs.items(self)


class _NotProven(Exception):
    pass


class _Proof(pytest.Item):
    def __init__(self, *, task: TaskRef, prover: Prover, **rest: Any) -> None:
        super().__init__(**rest)
        self.task = task
        self._prover = prover
        self.add_marker(MARKER)

    def runtest(self) -> None:
        proof = self._prover.prove(self.task)
        self.user_properties += [("verdict", proof.verdict), ("cached", proof.cached)]
        lines = list(proof_lines(proof))
        if proof.verdict == "unproven" and not proof.fails_the_run:
            pytest.skip(plain(f"{proof.id} is unproven: {proof.reason}"))
        if proof.verdict == "proven":
            self.add_report_section("call", "warnings of the proof", plain("\n".join(lines)))
            return
        if not any(probe.reproduce for probe in proof.probes):
            lines.append(f"reproduce: {shlex.join(['taskkit', 'validate', proof.id, *self._prover.options])}")
        summary = (proof.reason or "").partition("\n")[0]
        rest = lines[1:] if lines[:1] == [summary] else lines
        raise _NotProven("\n".join([f"{proof.verdict}: {summary}", *rest]))

    def repr_failure(self, excinfo: pytest.ExceptionInfo[BaseException], style: Any = None) -> Any:
        if isinstance(excinfo.value, _NotProven | TaskkitError):
            return plain(str(excinfo.value))
        return super().repr_failure(excinfo, style)

    def reportinfo(self) -> tuple[Path, int, str]:
        return self.task.file, self.task.line - 1, f"proof of {self.task.id}"
