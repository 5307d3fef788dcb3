"""Finding a task's true answer, and handing an answer in without a phone."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import dataclass, field, replace
from typing import Any

from taskkit.proof.answers import Entry, as_entries, as_reply
from taskkit.proof.instance import Instance
from taskkit.workspace.adapters import Judgement, Snapshot

NO_ANSWER = "the task states no answer that could be typed; return one from get_expected_response()"


@dataclass(frozen=True)
class Answer:
    entries: list[Entry] = field(default_factory=list)
    submitted: bool = True
    is_guessed: bool = False
    """The task states no answer, so it was taken from the `expected` of its checks."""
    is_lacking: bool = False
    """The task asks a question, and its answer could not be found."""


async def true_answer(instance: Instance, final: Snapshot) -> Answer:
    if not (instance.asks or instance.task.objective == "hybrid"):
        return Answer()
    stated = instance.stated_answers(final)
    if stated is not None and (entries := as_entries(stated, instance.fields)) is not None:
        return Answer(entries)
    unanswered = await instance.judge(final)
    expected = [check.get("expected") for check in unanswered.failed_checks if is_answer_check(check)]
    if stated is None and expected and (entries := as_entries(expected, instance.fields)):
        return Answer(entries, is_guessed=True)
    return Answer(is_lacking=bool(instance.fields or expected))


def is_answer_check(check: dict[str, Any]) -> bool:
    return str(check.get("field", "")).startswith("answer")


def handed_in(instance: Instance, final: Snapshot, answer: Answer) -> tuple[Snapshot, str | None]:
    """The final state and the reply as they would be had the agent given this answer."""
    if not answer.entries:
        return final, None
    if not instance.fields:
        return final, as_reply(answer.entries)
    apps = final.state["apps"]
    answers = {str(position): entry for position, entry in enumerate(answer.entries)}
    sheet = {**(apps.get("answer_sheet") or {}), "answers": answers, "submitted": answer.submitted}
    return replace(final, state={**final.state, "apps": {**apps, "answer_sheet": sheet}}), None


async def judge_with(instance: Instance, final: Snapshot, answer: Answer) -> Judgement:
    return await instance.judge(*handed_in(instance, final, answer))


def with_entry(entries: Sequence[Entry], position: int, entry: Entry) -> Answer:
    return Answer([*entries[:position], entry, *entries[position + 1 :]])
