"""Tasks and their judges in the caller's own process, as a test wants them. Commands use a worker instead."""

from __future__ import annotations

import asyncio
import importlib
import sys
from concurrent.futures import ThreadPoolExecutor
from dataclasses import replace
from pathlib import Path
from types import ModuleType, SimpleNamespace
from typing import Any

from taskkit import sdk
from taskkit.base.errors import TaskkitError
from taskkit.workspace.adapters import Snapshot
from taskkit.workspace.catalog import TaskRef
from taskkit.workspace.checkout_needs import EXTRA_REMEDY
from taskkit.workspace.conventions import conventions_of
from taskkit.workspace.layout import Layout
from taskkit.workspace.task_import import import_task


class InProcess:
    """Unlike an adapter, it leaves `bench_env` exactly as the user's other tests know it."""

    def __init__(self, layout: Layout) -> None:
        self._layout = layout

    def task_class(self, task: TaskRef) -> Any:
        self._make_importable()
        if self._layout.is_checkout:
            self._of_checkout("task")
        return import_task(task, conventions_of(self._layout).task_roots)

    def judge_input(self, before: Snapshot, after: Snapshot, reply: str | None) -> Any:
        observation: Any = sdk.Observation
        judge_input: Any = sdk.JudgeInput
        if self._layout.is_checkout:
            observation = self._of_checkout("env.base").Observation
            judge_input = self._of_checkout("task").JudgeInput
        return judge_input(
            *(observation(state=each.state, route=each.route) for each in (before, after)), reply
        )

    def judge(self, task: Any, judge_input: Any) -> Any:
        """The `JudgeResult` that the runner of the task's own library gives."""
        before, after, reply = judge_input.init_obs, judge_input.last_obs, judge_input.answer
        if isinstance(task, sdk.BaseTask):
            return sdk.judge(task, before, after, reply)
        if task.answer_fields:  # its evaluator takes the fields from the sheet that the runner handed out
            apps = after.state["apps"]
            sheet = {**(apps.get("answer_sheet") or {}), "fields": task._resolve_answer_fields()}
            after = replace(after, state={**after.state, "apps": {**apps, "answer_sheet": sheet}})
        evaluator = self._of_checkout("runner.base").Evaluator()
        with ThreadPoolExecutor(1) as thread:  # the test's own may have an event loop
            verdict = evaluator.evaluate(task, before, after, SimpleNamespace(agent_answer=reply))
            return thread.submit(asyncio.run, verdict).result()

    def _make_importable(self) -> None:
        if self._layout.root not in map(Path, sys.path):
            sys.path.append(str(self._layout.root))

    def _of_checkout(self, module: str) -> ModuleType:
        self._make_importable()
        try:
            return importlib.import_module(f"bench_env.{module}")
        except ImportError as error:
            raise TaskkitError(
                f"cannot import the checkout's bench_env: {error!r}", remedy=EXTRA_REMEDY
            ) from error
