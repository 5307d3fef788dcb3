"""Tasks whose goal is a set of values in the state."""

from __future__ import annotations

from itertools import takewhile
from typing import Any, ClassVar

from taskkit.base.errors import nearest
from taskkit.sdk import roots
from taskkit.sdk.answers import build_answer_checks, declared_answer, slot_values
from taskkit.sdk.env import Env
from taskkit.sdk.errors import TaskDefinitionError
from taskkit.sdk.parameters import stored_values
from taskkit.sdk.placeholders import fill_path, fill_value, sole_placeholder
from taskkit.sdk.task import BaseTask
from taskkit.sdk.verdict import Check, JudgeInput
from taskkit.state.paths import Key, held_key, lookup, parse, render
from taskkit.state.values import same

ROUTE = "route"


class CriteriaTask(BaseTask):
    """A goal written as `criteria = {path: expected}`, whose paths are also allowed to change.

    An expected value may be a predicate, or None for absence. The key `route` is the page that the
    agent must end on. With an `answer`, as in `AnswerTask`, the task asks a question too.
    """

    criteria: ClassVar[dict[str, Any]] = {}
    answer: ClassVar[Any] = None

    def get_answer(self, input: JudgeInput) -> Any:
        """The true answer, from the initial state. Override this to compute it."""
        return declared_answer(self, input)

    def get_expected_response(self, input: JudgeInput) -> list[Any]:
        return slot_values(self.get_answer(input))

    def check_goals(self, input: JudgeInput) -> list[Check]:
        checks = self._check_criteria(input)
        if self.answer is not None or type(self).get_answer is not CriteriaTask.get_answer:
            checks += build_answer_checks(self.get_answer(input), input.answer)
        return checks

    def get_expected_changes(self, input: JudgeInput) -> list[str]:
        paths = super().get_expected_changes(input)
        for key in (fill_path(key, self.params) for key in self.criteria if key != ROUTE):
            paths.append(roots.of_criterion(key, self.apps))
            if len(self.apps) > 1 and key.partition(".")[0] in self.apps:
                paths.append(key)  # reads as `app.path`, as it would in `expected_changes`
        return list(dict.fromkeys(paths))

    def _check_criteria(self, input: JudgeInput) -> list[Check]:
        """One check per criterion, for a `check_goals` that adds checks of its own."""
        checks = []
        for written, value in self.criteria.items():
            key, expected = fill_path(written, self.params), fill_value(value, self.params)
            if key == ROUTE:
                checks.append(_check_route(expected, input.route, self.apps))
                continue
            path = roots.of_criterion(key, self.apps)
            if expected is None:
                _require_parent(path, input)
            checks.append(_check_value(key, expected, lookup(input.last_obs.state, path)))
        return checks

    async def _invert_criteria(self, env: Env) -> None:
        """Start away from the goal: negate each boolean, and give each enum another of its values.

        Routes, predicates and paths with brackets are left alone. Await this in `_post_sample`.
        """
        patch: dict[str, Any] = {}
        for key, value in self.criteria.items():
            if key == ROUTE or (opposite := self._opposite_of(value)) is None:
                continue
            segments = parse(roots.of_criterion(fill_path(key, self.params), self.apps))
            names = [segment.name for segment in segments if isinstance(segment, Key)]
            if len(names) == len(segments):
                parent = patch
                for name in names[:-1]:
                    parent = parent.setdefault(name, {})
                parent[names[-1]] = opposite
        if patch:
            await env.set_state(patch, deep=True, reload=False)

    def _opposite_of(self, value: Any) -> Any:
        goal = fill_value(value, self.params)
        if isinstance(goal, bool):
            return not goal
        choices = stored_values(self.parameters.get(sole_placeholder(value) or "", {}))
        return next((choice for choice in choices if not same(choice, goal)), None)


def _check_value(key: str, expected: Any, actual: Any) -> Check:
    if not callable(expected):
        return {"field": key, "expected": expected, "actual": actual, "passed": same(expected, actual)}
    check = {"field": key, "expected": getattr(expected, "__name__", "predicate"), "actual": actual}
    try:
        return check | {"passed": bool(expected(actual))}
    except Exception as error:  # usually on None, where the agent created nothing
        return check | {"passed": False, "reason": f"the predicate raised {type(error).__name__}: {error}"}


def _check_route(expected: Any, route: dict[str, Any], apps: list[str]) -> Check:
    app, path = route.get("app"), route.get("path", "")
    on_page = path in expected if isinstance(expected, list) else path == expected
    check = {"field": ROUTE, "expected": expected, "actual": path, "passed": on_page}
    if app and apps and app not in apps:
        return check | {"passed": False, "reason": f"the app in front is {app}"}
    return check


def _require_parent(path: str, input: JudgeInput) -> None:
    """Nothing is ever found under a misspelt key, so expecting absence there would always pass."""
    keys = list(takewhile(lambda segment: isinstance(segment, Key), parse(path)[:-1]))
    known: list[str] = []
    for node in (input.init_obs.state, input.last_obs.state):
        cursor = 0
        while cursor < len(keys) and isinstance(node, dict):
            name, cursor = held_key(node, keys, cursor)
            if name is None:
                known += node
                break
            node = node[name]
        else:
            return
    raise TaskDefinitionError(
        f"the criterion {path!r} expects absence, but {render(keys)!r} is in neither state",
        remedy=f"Correct the path. Nearest keys: {', '.join(nearest(render(keys[-1:]), known)) or 'none'}",
    )
