"""What a judge is given, and what it returns."""

from __future__ import annotations

from collections.abc import Awaitable, Iterator, Mapping, Sequence
from dataclasses import dataclass, field
from typing import Any

from taskkit.sdk.env import Observation
from taskkit.sdk.errors import TaskDefinitionError

Check = dict[str, Any]
"""One goal: `field`, `expected`, `actual`, `passed` and optionally `reason`."""


@dataclass
class JudgeInput:
    """The phone before and after an episode, and the agent's answer."""

    init_obs: Observation
    last_obs: Observation
    answer: str | None = None

    @property
    def apps(self) -> dict[str, Any]:
        """Each app's final state, by id."""
        return self.last_obs.state.get("apps") or {}

    @property
    def os(self) -> dict[str, Any]:
        """The system's final state."""
        return self.last_obs.state.get("os") or {}

    @property
    def apps_init(self) -> dict[str, Any]:
        """Each app's state after set-up, by id."""
        return self.init_obs.state.get("apps") or {}

    @property
    def os_init(self) -> dict[str, Any]:
        """The system's state after set-up."""
        return self.init_obs.state.get("os") or {}

    @property
    def route(self) -> dict[str, Any]:
        """The final foreground `app` and `path`."""
        return self.last_obs.route or {}


def make_judge_input(
    init_state: dict[str, Any],
    curr_state: dict[str, Any],
    *,
    route: dict[str, Any] | None = None,
    init_route: dict[str, Any] | None = None,
    answer: str | None = None,
) -> JudgeInput:
    """An input for offline tests, from two whole states of the form `{"apps", "os"}`."""
    return JudgeInput(Observation(init_state, init_route or {}), Observation(curr_state, route or {}), answer)


@dataclass
class JudgeResult:
    """A verdict. `issues` holds every check, and `warnings` every change that was not allowed."""

    success: bool = False
    clean: bool = True
    progress: float = 0.0
    issues: list[Check] = field(default_factory=list)
    warnings: list[dict[str, Any]] = field(default_factory=list)
    judge_error: str | None = None

    @property
    def passed(self) -> bool:
        """The goal is met, with no side effect."""
        return self.success and self.clean and self.judge_error is None

    @classmethod
    def ok(cls) -> JudgeResult:
        """A pass."""
        return cls(success=True, progress=1.0)

    @classmethod
    def fail(cls, reason: str) -> JudgeResult:
        """The agent missed the goal."""
        return cls(issues=[{"reason": reason}])

    @classmethod
    def error(cls, message: str) -> JudgeResult:
        """The judge broke, so nothing is known about the agent."""
        return cls(judge_error=message)

    def to_dict(self) -> dict[str, Any]:
        """The verdict as a dict, which has `judge_error` only when there is one."""
        names = ("success", "clean", "progress", "passed", "issues", "warnings", "judge_error")
        return {name: value for name in names if (value := getattr(self, name)) is not None}


def crashed(step: str, error: Exception) -> JudgeResult:
    """The verdict when a task's own code raises."""
    return JudgeResult.error(f"{step} raised {type(error).__name__}: {error}")


def score(checks: Sequence[Check]) -> JudgeResult:
    """The verdict that one or more checks give, side effects aside."""
    issues = []
    for check in checks if isinstance(checks, list | tuple) else [None]:
        if not isinstance(check, Mapping) or "passed" not in check:
            raise TaskDefinitionError(
                f"check_goals() must return a list of checks that each have 'passed', not {checks!r:.200}",
                remedy='Return [{"field": ..., "expected": ..., "actual": ..., "passed": True or False}].',
            )
        name, passed = check.get("field", "?"), check["passed"]
        if "error" in check:
            return JudgeResult.error(f"{name}: {check['error']}")
        if passed and not _is_truth_value(passed):
            return JudgeResult.error(f"{name}: 'passed' is {passed!r:.80}. Give it True or False.")
        issue = {"field": name, "expected": check.get("expected"), "actual": check.get("actual")}
        issue["passed"] = bool(passed)
        issues.append(issue | ({"reason": check["reason"]} if "reason" in check else {}))
    met = sum(issue["passed"] for issue in issues)
    return JudgeResult(success=met == len(issues), progress=met / len(issues), issues=issues)


def _is_truth_value(value: Any) -> bool:
    """Text, an uncalled function, a generator and a coroutine are truthy whatever they stand for."""
    return not (isinstance(value, str | bytes | Iterator | Awaitable) or callable(value))
