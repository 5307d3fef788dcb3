"""Tasks that ask a question."""

from __future__ import annotations

import re
from typing import Any, ClassVar

from taskkit.runtime.text import Submission, match_value
from taskkit.sdk import roots
from taskkit.sdk.answer_fields import match_answer_field
from taskkit.sdk.placeholders import fill_path
from taskkit.sdk.task import BaseTask
from taskkit.sdk.verdict import Check, JudgeInput
from taskkit.state.paths import lookup

# A leading dot begins a path, unless all that follows is digits, as in ".5".
_PATH = re.compile(r"\.(?![0-9]+\Z)|(?:[A-Za-z_][\w-]*|\{\w+\}):\.")


class AnswerTask(BaseTask):
    """A question whose true answer is read from the state.

    `answer` is a path (`".cart.total"`, `"app:.cart.total"`), a `(path, function)` pair, a function
    of `(task, initial apps)`, a literal, or a dict of these with one slot per answer field.
    """

    answer: ClassVar[Any] = None

    def get_answer(self, input: JudgeInput) -> Any:
        """The true answer, from the initial state. Override this to compute it."""
        return declared_answer(self, input)

    def get_expected_response(self, input: JudgeInput) -> list[Any]:
        return slot_values(self.get_answer(input))

    def check_goals(self, input: JudgeInput) -> list[Check]:
        return build_answer_checks(self.get_answer(input), input.answer)


def declared_answer(task: BaseTask, input: JudgeInput) -> Any:
    """What the task's `answer` attribute stands for in this episode."""
    answer = getattr(task, "answer", None)
    if answer is None:
        raise NotImplementedError(f'{task.name} must set answer = ".some.path", or define get_answer()')
    if getattr(answer, "__self__", None) is task:  # a plain function in a class body reads as a method
        answer = answer.__func__
    return _resolve(answer, task, input)


def _resolve(answer: Any, task: BaseTask, input: JudgeInput) -> Any:
    def read(path: str) -> Any:
        return lookup({"apps": input.apps_init}, roots.in_app(fill_path(path, task.params), task.apps))

    match answer:
        case dict():
            return {slot: _resolve(value, task, input) for slot, value in answer.items()}
        case tuple((str(path), transform)) if callable(transform):
            value = read(path)
            return None if value is None else transform(value)
        case str() if _PATH.match(answer) or roots.split_app(answer)[0] in input.apps_init:
            return read(answer)
    return answer(task, input.apps_init) if callable(answer) else answer


def slot_values(answer: Any) -> list[Any]:
    """An answer as a list with one value per field."""
    return list(answer.values()) if isinstance(answer, dict) else [answer]


def build_answer_checks(expected: Any, actual: Any) -> list[Check]:
    """Checks of a reply, usually `input.answer`: one, or one per slot if `expected` is a dict.

    A reply from an AnswerSheet with a field per slot is judged by each field's own matcher.
    """
    values = slot_values(expected)
    if isinstance(actual, Submission) and len(actual.fields) == len(values):
        replies = list(actual.entries)
        rows = zip(actual.fields, values, replies, strict=True)
        verdicts = [match_answer_field(field, value, entry, actual.os) for field, value, entry in rows]
    else:
        by_slot = isinstance(expected, dict) and isinstance(actual, dict)
        replies = [actual.get(slot) for slot in expected] if by_slot else [actual] * len(values)
        verdicts = [match_value(*pair, among=values) for pair in zip(values, replies, strict=True)]
    names = [f"answer.{slot}" for slot in expected] if isinstance(expected, dict) else ["answer"]
    return [
        {"field": name, "expected": value, "actual": reply, "passed": passed}
        for name, value, reply, passed in zip(names, values, replies, verdicts, strict=True)
    ]
