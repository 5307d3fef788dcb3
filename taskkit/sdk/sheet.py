"""The AnswerSheet: the form in which an agent answers a task's question."""

from __future__ import annotations

from collections.abc import Sequence
from typing import Any

from taskkit.runtime.text import Submission
from taskkit.sdk.answer_fields import match_answer_field
from taskkit.sdk.errors import TaskDefinitionError, blamed_on
from taskkit.sdk.placeholders import fill_text
from taskkit.sdk.task import BaseTask
from taskkit.sdk.verdict import Check, JudgeInput

APP = "answer_sheet"
FIELD_TYPES = ("text", "number", "choice")


def sheet_fields(task: BaseTask) -> list[dict[str, Any]]:
    """The task's answer fields, with its parameters filled in."""
    declared = task.answer_fields or []
    fields = declared.get("fields") if isinstance(declared, dict) else declared
    with blamed_on(task):
        if not isinstance(fields, list | tuple) or not all(isinstance(field, dict) for field in fields):
            raise TaskDefinitionError(
                "answer_fields is not a list of fields",
                remedy='Write [{"type": "text", "label": ...}], or {"question": ..., "fields": [...]}.',
            )
        return [_resolve(field, task.params) for field in fields]


def _resolve(field: dict[str, Any], params: dict[str, Any]) -> dict[str, Any]:
    def filled(value: Any) -> Any:
        if isinstance(value, list | tuple):
            return list(map(filled, value))
        return fill_text(value, params) if isinstance(value, str) else value

    if field.get("type", "text") not in FIELD_TYPES:
        raise TaskDefinitionError(
            f"an answer field has the unknown type {field['type']!r}",
            remedy=f'Write one of: {", ".join(FIELD_TYPES)}. A date or a time is "text" with a "matcher".',
        )
    return field | {key: filled(field[key]) for key in ("label", "hint", "options") if key in field}


def blank_sheet(task: BaseTask) -> dict[str, Any]:
    """The state of the AnswerSheet app when an episode starts."""
    question = task.answer_fields.get("question") if isinstance(task.answer_fields, dict) else None
    with blamed_on(task):
        question = fill_text(question, task.params) if question else task.description
    return {
        "question": question,
        "hint": task.answer_hint,
        "fields": sheet_fields(task),
        "answers": {},
        "submitted": False,
    }


def expected_answers(task: BaseTask, input: JudgeInput) -> list[Any]:
    """One true value per field. Raises NotImplementedError if the task gives none."""
    values = task.get_expected_response(input)
    values = list(values) if isinstance(values, list | tuple) else [values]
    count = len(sheet_fields(task))
    if len(values) != count:
        with blamed_on(task):
            raise TaskDefinitionError(
                f"it gives {len(values)} expected answer(s) for {count} answer field(s)",
                remedy="Give answer a slot per field, or get_expected_response() a value per field.",
            )
    return values


def submission(task: BaseTask, input: JudgeInput) -> Submission | None:
    """What the agent handed in, or None if it submitted nothing."""
    sheet = input.apps.get(APP) or {}
    if sheet.get("submitted") is not True or not sheet.get("answers"):
        return None
    return Submission(sheet_fields(task), _entries(task, input), input.os)


def sheet_checks(task: BaseTask, input: JudgeInput) -> list[Check]:
    """A check per field, then one that the sheet was submitted."""
    rows = zip(sheet_fields(task), expected_answers(task, input), _entries(task, input), strict=True)
    checks = [
        {
            "field": f"{APP}.{field.get('label', position)}",
            "expected": expected,
            "actual": entry,
            "passed": match_answer_field(field, expected, entry, input.os),
        }
        for position, (field, expected, entry) in enumerate(rows)
    ]
    submitted = (input.apps.get(APP) or {}).get("submitted", False)
    return [
        *checks,
        {"field": f"{APP}.submitted", "expected": True, "actual": submitted, "passed": submitted is True},
    ]


def _entries(task: BaseTask, input: JudgeInput) -> Sequence[Any]:
    answers = (input.apps.get(APP) or {}).get("answers") or {}
    return [answers.get(str(position)) for position in range(len(sheet_fields(task)))]
