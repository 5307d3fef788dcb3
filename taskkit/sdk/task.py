"""The class that every task derives from."""

from __future__ import annotations

from collections.abc import Callable, Iterator, Sequence
from dataclasses import replace
from typing import TYPE_CHECKING, Any, ClassVar

from taskkit.base.levels import BUDGETS
from taskkit.sdk import roots
from taskkit.sdk.display import shown
from taskkit.sdk.env import Env, Observation
from taskkit.sdk.errors import TaskDefinitionError, blamed_on
from taskkit.sdk.parameters import Sampler, check_parameter, default_of
from taskkit.sdk.placeholders import fill_path, fill_template
from taskkit.sdk.verdict import Check, JudgeInput, JudgeResult, crashed, score
from taskkit.state.allow import unexcused
from taskkit.state.diff import diff

Step = str | dict[str, Any]
"""A step of a solution: an id, or `{"id": ..., "params": {...}}`."""

_WINDOW_STATE = ("tasks", "activeTaskId", "isLauncherVisible", "isRecentsVisible")


class _Params:
    """A dict of parameters, read and written as attributes."""

    def __init__(self, params: dict[str, Any]) -> None:
        self.__dict__ = params

    def __getattr__(self, name: str) -> Any:
        raise AttributeError(f"the task has no parameter {name!r}, only: {', '.join(vars(self)) or 'none'}")

    if TYPE_CHECKING:

        def __setattr__(self, name: str, value: Any) -> None: ...


class BaseTask:
    """An instruction, a start state and a judge. Use an instance for one episode.

    A subclass sets `templates` and `apps`, and judges with `check_goals`, or with `answer_fields`
    and `get_expected_response`.
    """

    templates: ClassVar[list[str]] = []
    apps: ClassVar[list[str]] = []
    note: ClassVar[str] = ""

    scope: ClassVar[str] = "S1"
    objective: ClassVar[str] = "operate"
    composition: ClassVar[str] = "atomic"
    difficulty: ClassVar[str] = "L1"
    capabilities: ClassVar[list[str]] = []
    max_steps: ClassVar[int | None] = None

    parameters: ClassVar[dict[str, dict[str, Any]]] = {}
    sample_max: ClassVar[int | None] = None

    answer_fields: ClassVar[list[dict[str, Any]] | dict[str, Any] | None] = None
    answer_hint: ClassVar[str | None] = None

    expected_changes: ClassVar[list[str]] = []
    always_ignore: ClassVar[list[str]] = [
        "apps.*._temp",
        "apps.answer_sheet",
        *(f"os.{key}" for key in ("time", "activeAppId", "runningApps", *_WINDOW_STATE)),
        *(f"os.services.taskManager.{key}" for key in _WINDOW_STATE),
        *(f"os.services.{key}" for key in ("keyboard", "alarm_manager", "media_session")),
        *(f"os.providers.contacts.contacts[].{key}" for key in ("updatedAt", "lastContactedAt")),
    ]

    optimal_paths: ClassVar[list[list[Any]]] = []
    solution: ClassVar[Callable[[Any, Callable[[], dict[str, Any]]], Iterator[Step]] | None] = None
    waivers: ClassVar[dict[str, str]] = {}

    _suite: str = ""
    _instance_id: int | None = None
    _template_index: int | None = None
    _instruction_override: str | None = None

    def __init__(self, task_name: str = "", _seed: int | None = None, **params: Any) -> None:
        """`task_name` replaces the instruction. Parameters given here are kept when the rest are drawn."""
        with blamed_on(self):
            _check_attributes(self)
        self.task_name = task_name
        self._seed = _seed
        self._user_params = set(params)
        self._env_state: dict[str, Any] = {}
        defaults = {name: default_of(spec) for name, spec in self.parameters.items() if "default" in spec}
        self.params: dict[str, Any] = defaults | params
        self.sampler = Sampler(self.parameters, _seed)

    @property
    def p(self) -> _Params:
        """The parameters as attributes: `self.p.label`."""
        return _Params(self.params)

    @property
    def name(self) -> str:
        """The name of the class."""
        return type(self).__name__

    @property
    def suite(self) -> str:
        """The name of the folder that the task was loaded from."""
        return self._suite

    @property
    def id(self) -> str:
        """`suite.Class`, with `_iN` for one of several instances."""
        return f"{self.suite}.{self.name}" + ("" if self._instance_id is None else f"_i{self._instance_id}")

    @property
    def description(self) -> str:
        """The instruction that the agent is given."""
        if self._instruction_override is not None:
            return self._instruction_override
        if self.task_name or not self.templates:
            return self.task_name
        return self._render(self.templates[self._template_index or 0])

    def _render(self, template: str) -> str:
        with blamed_on(self):
            values = {
                name: shown(value, self.parameters.get(name, {}), self, self._env_state)
                for name, value in self.params.items()
            }
            return fill_template(template, values)

    async def setup(self, env: Env, *, warm: bool = True) -> Observation:
        """Reset the phone, open the apps, run the hooks and draw the parameters. Gives the baseline."""
        apps = list(self.apps)
        await env.reset(app_ids=apps or None)
        if warm and len(apps) == 1:
            await env.open_app(apps[0], wait_stable=True)
        elif warm and apps:
            await env.warm_apps(apps)
        await self._prepare(env)
        self._env_state = await env.get_state(required_apps=apps or None)
        if self._instruction_override is None and getattr(env, "supports_state_injection", True):
            drawn = self.sampler.draw(self._env_state, self)
            self.params.update({name: drawn[name] for name in drawn if name not in self._user_params})
            await self._post_sample(env)
        return await env.get_observation()

    async def _prepare(self, env: Env) -> None:
        """Hook: add the data that parameters are drawn from."""

    async def _post_sample(self, env: Env) -> None:
        """Hook: set the start state, now that the parameters are known."""

    def teardown(self, env: Env) -> None:
        """Hook: runs after the episode is judged."""

    def check_goals(self, input: JudgeInput) -> list[Check]:
        """One check per goal. Fail a check for an agent's mistake, and raise for a broken start state."""
        return []

    def is_successful(self, input: JudgeInput) -> bool:
        """Whether the goal is met. Override this for a judge with no separate checks."""
        if checks := self.check_goals(input):
            return score(checks).success
        raise TaskDefinitionError(
            f"{self.name} checks nothing",
            remedy="Return at least one check from check_goals(), or give it criteria or an answer.",
        )

    def get_expected_response(self, input: JudgeInput) -> list[Any]:
        """The true value of each of the `answer_fields`, in order."""
        raise NotImplementedError(f"{self.name} must define get_expected_response(), with a value per field")

    def get_expected_changes(self, input: JudgeInput) -> list[str]:
        """The paths that may change. Override this where they depend on the episode."""
        return [fill_path(path, self.params) for path in self.expected_changes]

    def evaluate(self, input: JudgeInput) -> JudgeResult:
        """Judge the goals and the side effects, taking `input.answer` as the agent's reply."""
        try:
            checks = self.check_goals(input)
        except Exception as error:
            return crashed("check_goals()", error)
        return self._evaluate_with_checks(input, checks)

    def _evaluate_with_checks(self, input: JudgeInput, checks: Sequence[Check]) -> JudgeResult:
        with blamed_on(self):
            result = score(checks) if checks else self._evaluate_whole_goal(input)
        if result.judge_error:
            return result
        try:
            allowed = [roots.of_expected_change(path, self.apps) for path in self.get_expected_changes(input)]
            changes = diff(
                {"apps": input.apps_init, "os": input.os_init}, {"apps": input.apps, "os": input.os}
            )
            left = unexcused(changes, [*allowed, *self.always_ignore])
        except Exception as error:
            return crashed("the check of side effects", error)
        warnings = [{"field": change.path, "before": change.before, "after": change.after} for change in left]
        return replace(result, clean=not warnings, warnings=warnings)

    def _evaluate_whole_goal(self, input: JudgeInput) -> JudgeResult:
        try:
            met = self.is_successful(input)
        except Exception as error:
            return crashed("is_successful()", error)
        return score([{"field": "goal", "expected": True, "actual": met, "passed": met}])


def _check_attributes(task: BaseTask) -> None:
    for name in ("templates", "apps", "capabilities", "expected_changes"):
        if isinstance(value := getattr(type(task), name), str):
            raise TaskDefinitionError(f"{name} is text, not a list", remedy=f"Write {name} = [{value!r}].")
    if task.max_steps is not None and task.max_steps not in BUDGETS.values():
        raise TaskDefinitionError(
            f"max_steps is {task.max_steps!r}",
            remedy=f"Write one of {', '.join(map(str, BUDGETS.values()))}, or leave it to the difficulty.",
        )
    if task.difficulty not in tuple(BUDGETS):
        raise TaskDefinitionError(
            f"difficulty is {task.difficulty!r}", remedy=f"Write one of: {', '.join(BUDGETS)}."
        )
    if not isinstance(task.parameters, dict):
        raise TaskDefinitionError(
            "parameters is not a dict", remedy='Write parameters = {"name": {"type": ..., "default": ...}}.'
        )
    for name, spec in task.parameters.items():
        check_parameter(name, spec, task)
