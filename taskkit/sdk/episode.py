"""The runner's half of a task: make an instance, start it, and judge what the agent left."""

from __future__ import annotations

import re
import zlib
from typing import Any

from taskkit.base.levels import BUDGETS
from taskkit.sdk import sheet
from taskkit.sdk.answers import AnswerTask
from taskkit.sdk.criteria import CriteriaTask
from taskkit.sdk.env import Env, Observation
from taskkit.sdk.errors import TaskDefinitionError, blamed_on
from taskkit.sdk.sheet import sheet_fields
from taskkit.sdk.task import BaseTask
from taskkit.sdk.verdict import JudgeInput, JudgeResult, crashed

__all__ = ["budget", "expected_answers", "instance_seed", "instantiate", "judge", "sheet_fields", "start"]

SHEET_STEPS = 15


def instance_seed(task_id: str, seed: int, index: int = 0) -> int:
    """The seed of instance `index` in a run with this seed. The task's names are part of it."""
    return (seed ^ zlib.crc32(f"{task_id}:{index}".encode())) & 0xFFFFFFFF


def instantiate(cls: type[BaseTask], suite: str, seed: int, index: int = 0, **params: Any) -> BaseTask:
    """Instance `index` of a task in a run with this seed."""
    task = cls(_seed=instance_seed(f"{suite}.{cls.__name__}", seed, index), **params)
    task._suite = suite
    task._instance_id = index or None
    with blamed_on(task):
        _require_judge(task)
        if not (task.templates or task.description):
            raise TaskDefinitionError("it has no instruction", remedy='Write templates = ["Do something"].')
    return task


def _require_judge(task: BaseTask) -> None:
    def defines(*methods: str, unlike: type[BaseTask]) -> bool:
        return any(getattr(type(task), name) is not getattr(unlike, name) for name in methods)

    # Attributes are read from the class: a property may need parameters that are not drawn yet.
    cls: Any = type(task)
    if isinstance(task, CriteriaTask):
        base: type[BaseTask] = CriteriaTask
        declared = cls.criteria or cls.answer is not None or defines("get_answer", unlike=base)
        remedy = 'Write criteria = {"some.path": expected}.'
    elif isinstance(task, AnswerTask):
        base = AnswerTask
        declared = cls.answer is not None or defines("get_answer", "get_expected_response", unlike=base)
        remedy = 'Write answer = ".some.path", or define get_answer().'
    else:
        base = BaseTask
        declared = cls.answer_fields and defines("get_expected_response", unlike=base)
        remedy = "Define check_goals(), or answer_fields with get_expected_response()."
    if not (declared or defines("check_goals", "is_successful", "evaluate", unlike=base)):
        raise TaskDefinitionError("it has no judge", remedy=remedy)


async def start(task: BaseTask, env: Env) -> Observation:
    """Set the task up and hand out its AnswerSheet. Gives the baseline for `judge`."""
    baseline = await task.setup(env)
    for template in task.templates:  # a mistake in any phrasing should show on the first run
        task._render(template)
    if task.answer_fields:
        await env.set_state({"apps": {sheet.APP: sheet.blank_sheet(task)}}, deep=True, reload=False)
        task.task_name = _with_sheet_request(task)
    return baseline


def _with_sheet_request(task: BaseTask) -> str:
    instruction = task.description
    # The template decides the language, since an English instruction may name a Chinese contact.
    if re.search(r"[\u4e00-\u9fff]", task.templates[0] if task.templates else instruction):
        return f"{instruction} 请把答案填进答题卡应用并提交。"
    stop = "." if instruction[-1:].isalnum() else ""
    return f"{instruction}{stop} Enter your answer in the AnswerSheet app and submit it."


def budget(task: BaseTask) -> int:
    """How many actions an agent may take."""
    return (task.max_steps or BUDGETS[task.difficulty]) + (SHEET_STEPS if task.answer_fields else 0)


def expected_answers(task: BaseTask, input: JudgeInput) -> list[Any]:
    """One true value per answer field. Raises NotImplementedError if the task gives none."""
    if not task.answer_fields:
        return []
    try:
        values = sheet.expected_answers(task, input)
    except TaskDefinitionError as error:
        if _is_judged_per_field(task):
            raise
        raise NotImplementedError(str(error)) from error
    if any(isinstance(value, re.Pattern) for value in values):
        raise NotImplementedError(f"{task.name} gives a pattern: define get_expected_response() with a value")
    return values


def judge(
    task: BaseTask, init_obs: Observation, last_obs: Observation, answer: str | None = None
) -> JudgeResult:
    """The verdict on an episode. A broken judge gives `judge_error` and never raises.

    A task with `answer_fields` is answered only by the AnswerSheet in `last_obs`, not by `answer`.
    """
    input = JudgeInput(init_obs, last_obs, answer)
    try:
        if task.answer_fields:
            input.answer = sheet.submission(task, input)
            if _is_judged_per_field(task):
                return task._evaluate_with_checks(input, sheet.sheet_checks(task, input))
        return task.evaluate(input)
    except Exception as error:
        return crashed("the judge", error)


def _is_judged_per_field(task: BaseTask) -> bool:
    return type(task).check_goals in (BaseTask.check_goals, AnswerTask.check_goals)
