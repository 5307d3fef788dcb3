"""Setting up and judging a task, by taskkit's SDK or by a checkout's own controller and evaluator.

Adapters run task code, so they live in workers. What they return is plain data.
"""

from __future__ import annotations

import importlib
import json
import logging
import sys
from abc import ABC, abstractmethod
from collections.abc import Mapping
from dataclasses import dataclass
from importlib.util import find_spec
from pathlib import Path
from types import SimpleNamespace
from typing import Any, cast

from taskkit import sdk
from taskkit.base.errors import TaskkitError
from taskkit.phone.env import PhoneEnv
from taskkit.phone.phone import Phone
from taskkit.sdk import episode
from taskkit.sdk.roots import of_expected_change
from taskkit.state.lazy_copy import lend, settled
from taskkit.workspace.checkout_needs import EXTRA_REMEDY
from taskkit.workspace.layout import Layout


@dataclass(frozen=True)
class Snapshot:
    """Only to be read: snapshots share the sections that they have in common, and task code is lent them."""

    state: dict[str, Any]
    route: dict[str, Any]

    @classmethod
    async def of(cls, phone: Phone) -> Snapshot:
        return cls(await phone.peek_state(), await phone.route())


@dataclass(frozen=True)
class Judgement:
    success: bool
    clean: bool
    progress: float
    checks: list[dict[str, Any]]
    warnings: list[dict[str, Any]]
    """The changes that the task does not allow, each with `field`, `before` and `after`."""
    error: str | None

    @property
    def passed(self) -> bool:
        return self.success and self.clean

    @property
    def failed_checks(self) -> list[dict[str, Any]]:
        return [check for check in self.checks if not check.get("passed")]

    def is_as_good_as(self, other: Judgement) -> bool:
        """Whether it meets the goal, or where `other` does not either, as many of the checks."""
        if other.success:
            return self.success
        return len(self.checks) == len(other.checks) and self.progress >= other.progress


class Adapter(ABC):
    """`task` is always an instance of the workspace's own `BaseTask`."""

    package: Any

    def instantiate(self, task_class: Any, suite: str, seed: int, params: dict[str, Any]) -> Any:
        """The instance that a run with this seed gets first."""
        if not issubclass(task_class, self.package.BaseTask):
            raise TypeError(f"in this workspace, a task derives from the classes of {self.package.__name__}")
        task_class._suite = suite
        return self._instance(task_class, suite, seed, params)

    @abstractmethod
    def _instance(self, task_class: Any, suite: str, seed: int, params: dict[str, Any]) -> Any: ...

    @abstractmethod
    async def start(self, task: Any, env: PhoneEnv) -> Snapshot:
        """Set the task up, and return the baseline that it is judged against."""

    @abstractmethod
    def sheet_fields(self, task: Any) -> list[dict[str, Any]]: ...

    @abstractmethod
    def app_named(self, name: str, installed: Mapping[str, str]) -> str | None:
        """The id of the app that AWAKE opens for this name. `installed` has each id with its app's name."""

    @abstractmethod
    async def _evaluate(self, task: Any, before: Any, after: Any, reply: str | None) -> Any: ...

    @abstractmethod
    def _observation(self, snapshot: Snapshot) -> Any: ...

    def env(self, phone: Phone) -> PhoneEnv:
        return _ObservedEnv(phone, self)

    async def judge(self, task: Any, before: Snapshot, after: Snapshot, reply: str | None) -> Judgement:
        return self._judgement(
            await self._evaluate(task, self._observation(before), self._observation(after), reply)
        )

    def judge_in_words(self, task: Any, before: Snapshot, after: Snapshot, reply: str | None) -> Judgement:
        """As a run without the AnswerSheet judges: by the agent's reply, whatever the task's fields."""
        judge_input = self.package.JudgeInput(self._observation(before), self._observation(after), reply)
        return self._judgement(task.evaluate(judge_input))

    def _judgement(self, result: Any) -> Judgement:
        checks = [{**issue, "passed": bool(issue.get("passed"))} for issue in result.issues]
        return Judgement(
            bool(result.success),
            bool(result.clean),
            float(result.progress),
            as_plain(checks),
            as_plain(result.warnings),
            result.judge_error,
        )

    def allowed_changes(self, task: Any, before: Snapshot, after: Snapshot) -> list[str]:
        """What this task, unlike every task, lets change: paths from the root of the state."""
        own = task.get_expected_changes(self._judge_input(before, after))
        ignored = [path for path in task.always_ignore if path not in self.package.BaseTask.always_ignore]
        return [*(of_expected_change(path, task.apps) for path in own), *ignored]

    def goal_checks(self, task: Any, before: Snapshot, after: Snapshot) -> list[dict[str, Any]]:
        """Without an answer, and without the diff that a whole judgement costs."""
        return list(task.check_goals(self._judge_input(before, after)))

    def _judge_input(self, before: Snapshot, after: Snapshot) -> Any:
        return self.package.JudgeInput(self._observation(before), self._observation(after), None)

    def stated_answers(self, task: Any, before: Snapshot, after: Snapshot) -> list[Any] | None:
        """The true answers as the task itself gives them, or None if it gives none."""
        judge_input = self._judge_input(before, after)
        try:
            answers = task.get_expected_response(judge_input)
        except NotImplementedError:
            try:
                answer = task.get_answer(judge_input) if hasattr(task, "get_answer") else None
            except NotImplementedError:
                return None
            if answer is None:
                return None
            answers = list(answer.values()) if isinstance(answer, dict) else [answer]
        return list(answers) if isinstance(answers, list | tuple) else [answers]


class _LendingPhone:
    """A phone that copies only as much of its state as set-up reaches for."""

    def __init__(self, phone: Phone) -> None:
        self._phone = phone

    def __getattr__(self, name: str) -> Any:
        return getattr(self._phone, name)

    async def get_state(self) -> dict[str, Any]:
        return lend(await self._phone.peek_state())


class _ObservedEnv(PhoneEnv):
    def __init__(self, phone: Phone, adapter: Adapter) -> None:
        super().__init__(cast("Phone", _LendingPhone(phone)))
        self._adapter = adapter

    async def get_observation(self) -> Any:
        return self._adapter._observation(await Snapshot.of(self.phone))


class _SdkAdapter(Adapter):
    package = sdk

    def _instance(self, task_class: Any, suite: str, seed: int, params: dict[str, Any]) -> Any:
        return episode.instantiate(task_class, suite, seed, **params)

    async def start(self, task: Any, env: Any) -> Snapshot:
        baseline = await episode.start(task, env)
        return Snapshot(settled(baseline.state), baseline.route)

    def sheet_fields(self, task: Any) -> list[dict[str, Any]]:
        return episode.sheet_fields(task)

    def app_named(self, name: str, installed: Mapping[str, str]) -> str | None:
        ids = {_bare(each): app for app, shown in installed.items() for each in (shown, app)}
        return ids.get(_bare(name))

    async def _evaluate(self, task: Any, before: Any, after: Any, reply: str | None) -> Any:
        return episode.judge(task, before, after, reply)

    def _observation(self, snapshot: Snapshot) -> Any:
        return sdk.Observation(state=lend(snapshot.state), route=snapshot.route)


def _bare(name: str) -> str:
    return "".join(name.replace("_", " ").casefold().split())


class _BenchEnvAdapter(Adapter):
    def __init__(self) -> None:
        try:
            self.package = importlib.import_module("bench_env.task")
            self._runner = importlib.import_module("bench_env.runner.base")
            self._base = importlib.import_module("bench_env.env.base")
            self._stopwatch = importlib.import_module("bench_env.env.stopwatch").StopWatch
        except Exception as error:
            remedy = EXTRA_REMEDY if isinstance(error, ImportError) else "Repair the checkout."
            raise TaskkitError(f"cannot import the checkout's bench_env: {error!r}", remedy=remedy) from error
        logging.getLogger("bench_env").setLevel(logging.ERROR)
        _skip_equal_parts(importlib.import_module("bench_env.task.judge").StateComparator)

    def _instance(self, task_class: Any, suite: str, seed: int, params: dict[str, Any]) -> Any:
        return task_class(_seed=episode.instance_seed(f"{suite}.{task_class.__name__}", seed), **params)

    async def start(self, task: Any, env: Any) -> Snapshot:
        env.stopwatch = self._stopwatch()
        baseline, _ = await self._runner.Controller.setup(env, task)
        return Snapshot(settled(baseline.state), baseline.route)

    def sheet_fields(self, task: Any) -> list[dict[str, Any]]:
        return list(task._resolve_answer_fields())

    def app_named(self, name: str, installed: Mapping[str, str]) -> str | None:
        names = importlib.import_module("bench_env.env.mobile_gym").MobileGymEnv.APP_NAME_MAP
        app: str = names.get(name.strip(), name.strip().lower())
        return app if app in installed else None

    async def _evaluate(self, task: Any, before: Any, after: Any, reply: str | None) -> Any:
        return await self._runner.Evaluator().evaluate(
            task, before, after, SimpleNamespace(agent_answer=reply)
        )

    def _observation(self, snapshot: Snapshot) -> Any:
        return self._base.Observation(state=lend(snapshot.state), route=snapshot.route)


def _skip_equal_parts(comparator: Any) -> None:
    """Its diff walks every value of the state in Python. Equal parts have no difference by its own test."""
    diff_states = comparator.diff_states

    def quicker(init: Any, curr: Any, *rest: Any, **named: Any) -> Any:
        if init is curr or init == curr:
            return []
        return diff_states(settled(init), settled(curr), *rest, **named)

    comparator.diff_states = staticmethod(quicker)


def adapter_for(layout: Layout) -> Adapter:
    # Last, so that a folder of the workspace never hides a library.
    sys.path.append(str(layout.root))
    found = find_spec("bench_env") if layout.is_checkout else None
    if found and found.origin and not Path(found.origin).is_relative_to(layout.root):
        sys.path.insert(0, str(layout.root))  # another checkout is on PYTHONPATH
    return _BenchEnvAdapter() if layout.is_checkout else _SdkAdapter()


def as_plain(value: Any) -> Any:
    """`value` as JSON data; whatever is not, such as a pattern or a date, as its text."""
    try:
        return json.loads(json.dumps(value, default=str, allow_nan=False))
    except (TypeError, ValueError):
        if isinstance(value, dict):
            return {str(key): as_plain(item) for key, item in value.items()}
        return [as_plain(item) for item in value] if isinstance(value, list | tuple) else str(value)
