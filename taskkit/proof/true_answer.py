"""Finding a task's true answer, and handing an answer in without a phone."""

from __future__ import annotations

import ast
from collections.abc import Sequence
from contextlib import suppress
from dataclasses import dataclass, field, replace
from typing import Any

from taskkit.proof.alternatives import alternatives_in, pattern_in
from taskkit.proof.answers import Entry, Field, as_entries, as_reply
from taskkit.proof.instance import Instance
from taskkit.proof.spellings import NUMBER
from taskkit.state.edits import scalars
from taskkit.workspace.adapters import Judgement, Snapshot, as_plain

_MAX_PIECES = 12
NO_ANSWER = "the task states no answer that could be typed; return one from get_expected_response()"


@dataclass(frozen=True)
class Answer:
    entries: list[Entry] = field(default_factory=list)
    submitted: bool = True
    is_guessed: bool = False
    """The task states no answer that can be typed, so it was taken from a pattern or from its checks."""
    is_lacking: bool = False
    """The task asks a question, and its answer could not be found."""


async def true_answer(instance: Instance, final: Snapshot) -> Answer:
    if not (instance.asks or instance.task.objective == "hybrid"):
        return Answer()
    stated = instance.stated_answers(final)
    if stated is not None and (entries := as_entries(stated, instance.fields)) is not None:
        return await _first_of_ties(instance, final, stated, Answer(entries))
    unanswered = await instance.judge(final)
    expected = [check.get("expected") for check in unanswered.failed_checks if is_answer_check(check)]
    guess = await _guess(instance, final, expected if stated is None else stated)
    if guess is None and stated is not None and instance.fields:
        guess = await _pieced_together(instance, final, stated, expected)
    return guess or Answer(is_lacking=bool(instance.fields or expected))


async def _first_of_ties(instance: Instance, final: Snapshot, stated: list[Any], whole: Answer) -> Answer:
    """A list in a field for one value is either all wanted, or a choice among equals."""
    firsts = [
        value[:1] if isinstance(value, list | tuple) and not field.get("repeatable") else value
        for value, field in zip(stated, instance.fields, strict=False)
    ]
    short = Answer(as_entries(firsts, instance.fields) or whole.entries)
    if short == whole:
        return whole
    with_short, with_whole = [await judge_with(instance, final, answer) for answer in (short, whole)]
    return short if with_short.is_as_good_as(with_whole) else whole


async def _guess(instance: Instance, final: Snapshot, wanted: list[Any]) -> Answer | None:
    """What can be typed for each value that is wanted; of several, the one that the judge likes best."""
    fields = instance.fields or [{}] * len(wanted)
    if not wanted or len(wanted) != len(fields):
        return None
    candidates = [_candidates(value, field) for value, field in zip(wanted, fields, strict=True)]
    if not all(candidates):
        return None
    entries = [each[0] for each in candidates]
    for position, each in enumerate(candidates):
        if len(each) > 1:
            answers = [with_entry(entries, position, entry) for entry in each]
            scores = [(await judge_with(instance, final, answer)).progress for answer in answers]
            entries[position] = each[scores.index(max(scores))]
    return Answer(entries, is_guessed=True)


async def _pieced_together(instance: Instance, final: Snapshot, *offers: list[Any]) -> Answer | None:
    """An answer may have other parts than the sheet has fields. Each field gets what suits it best."""
    pools = []
    for position, own in enumerate(instance.fields):
        ordered = [*(each[position : position + 1] for each in offers), *offers]
        values = dict.fromkeys(
            str(value) for _, held in scalars(as_plain(ordered)) for value in _items_in(held)
        )
        fitting = [each for each in values if own.get("type") != "number" or NUMBER.fullmatch(each)]
        pools.append([*map(str, own.get("options") or fitting[:_MAX_PIECES])])
    if not all(pools):
        return None
    entries: list[Entry] = [pool[0] for pool in pools]
    for position, pool in enumerate(pools):
        scores = [
            (await judge_with(instance, final, with_entry(entries, position, each))).progress for each in pool
        ]
        entries[position] = pool[scores.index(max(scores))]
    return Answer(entries, is_guessed=True)


def _items_in(value: object) -> list[Any]:
    """MobileGym hands on a list of an answer as its text."""
    with suppress(ValueError, SyntaxError, RecursionError):
        return (
            [item for _, item in scalars(as_plain(ast.literal_eval(str(value))))]
            if str(value)[:1] == "["
            else [value]
        )
    return [value]


def _candidates(wanted: object, field: Field) -> list[Entry]:
    options = [str(option) for option in field.get("options") or ()]
    if options and str(wanted) not in options:
        return list(options)
    is_tie = isinstance(wanted, list | tuple) and bool(field) and not field.get("repeatable")
    values = alternatives_in(wanted) if is_tie or pattern_in(wanted) is not None else [wanted]
    return [entry for value in values for entry in as_entries([value], [field]) or ()]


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
