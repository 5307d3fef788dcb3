"""The probes. Each asks one question of a judge, on one seed."""

from __future__ import annotations

import json
from dataclasses import dataclass, replace
from pathlib import Path
from typing import Any

from taskkit.base.errors import nearest
from taskkit.phone.records import StepFailure
from taskkit.proof.answers import WrongAnswer, as_reply, wrong_answers
from taskkit.proof.episode import Episode
from taskkit.proof.report import Status
from taskkit.proof.solving import Attempt, is_answer_check
from taskkit.workspace.adapters import Judgement, Snapshot

_SHOWN_CHARACTERS = 120
_SHOWN_ITEMS = 5
_ONLY_MOVES = ("system.back", "system.home", "system.open", "system.swipe", "system.wait")
_NO_ANSWER = "the task states no answer that could be typed; return one from get_expected_response()"


@dataclass(frozen=True)
class Finding:
    status: Status
    reason: str | None = None
    warning: str | None = None
    screenshot: Path | None = None


async def probe_idle(episode: Episode) -> Finding:
    """An agent that does nothing must fail."""
    judgement = await episode.judge()
    if judgement.success:
        checks = _listed([_describe_check(check) for check in judgement.checks]) or "it has no check"
        return Finding("failed", f"an agent that does nothing passes: {checks}")
    holding = _listed([str(check.get("field")) for check in judgement.checks if check["passed"]])
    return Finding(
        "passed", warning=f"doing nothing earns {judgement.progress:.0%}: {holding}" if holding else None
    )


def probe_solution(episode: Episode, outcome: Attempt) -> Finding:
    """The task's own solution must pass, and leave nothing changed that the task does not allow."""
    if not episode.has_solution:
        return Finding("skipped", "the task has no optimal_paths and no solution()")
    if failure := outcome.replay.failure:
        return Finding("failed", _describe_failure(episode, failure), screenshot=failure.screenshot)
    if outcome.sheet and (failure := outcome.sheet.failure):
        status: Status = "skipped" if outcome.answer_is_guessed else "failed"
        reason = f"the answer {_shown(outcome.entries)} cannot be entered: {failure.message}"
        return Finding(status, reason, screenshot=failure.screenshot)
    judgement = outcome.judgement
    assert judgement is not None
    if judgement.passed:
        return Finding("passed")
    if judgement.success:
        changes = _listed([_describe_change(change) for change in judgement.warnings])
        return Finding("failed", f"the solution changes what expected_changes does not allow: {changes}")
    return _explain_unmet_goal(episode, outcome, judgement)


async def probe_wrong_answer(episode: Episode, outcome: Attempt) -> Finding:
    """An answer that is nearly right must fail."""
    if not outcome.entries:
        return Finding("skipped", _NO_ANSWER if outcome.lacks_answer else "the task asks no question")
    if outcome.final is None or outcome.judgement is None or not outcome.judgement.success:
        return Finding("skipped", "the right answer did not pass, so a wrong one would show nothing")
    for wrong in wrong_answers(outcome.entries, episode.fields):
        if episode.fields:
            judgement = await episode.judge(_with_sheet(outcome.final, wrong))
        else:
            judgement = await episode.judge(outcome.final, as_reply(wrong.entries))
        if judgement.success and not _is_a_listed_tie(wrong, outcome, episode, judgement):
            given, right = _shown(wrong.entries), _shown(outcome.entries)
            return Finding("failed", f"the judge accepts {wrong.flaw}: {given}, where {right} is right")
    return Finding("passed")


def _is_a_listed_tie(wrong: WrongAnswer, outcome: Attempt, episode: Episode, judgement: Judgement) -> bool:
    """Whether the answer is another option that a check's `expected` lists among the right ones."""
    listed = [item for check in judgement.checks for item in _items_of_lists(check.get("expected"))]
    changed = [
        field.get("type") == "choice" and given in listed
        for given, right, field in zip(wrong.entries, outcome.entries, episode.fields, strict=False)
        if given != right
    ]
    return changed == [True]


def _items_of_lists(value: object) -> list[object]:
    if isinstance(value, dict):
        return [item for inner in value.values() for item in _items_of_lists(inner)]
    return value if isinstance(value, list) else []


def _with_sheet(final: Snapshot, wrong: WrongAnswer) -> Snapshot:
    """The final state as it would be had the agent entered this answer."""
    answers = {str(position): entry for position, entry in enumerate(wrong.entries)}
    apps = final.state["apps"]
    sheet = {**apps["answer_sheet"], "answers": answers, "submitted": wrong.submitted}
    return replace(final, state={**final.state, "apps": {**apps, "answer_sheet": sheet}})


def _explain_unmet_goal(episode: Episode, outcome: Attempt, judgement: Judgement) -> Finding:
    unmet = judgement.failed_checks
    described = _listed([_describe_check(check) for check in unmet])
    if outcome.lacks_answer or outcome.answer_is_guessed:
        return Finding("skipped", _NO_ANSWER)
    if outcome.entries and all(map(is_answer_check, unmet)):
        return Finding("failed", f"the judge refuses its own answer {_shown(outcome.entries)}: {described}")
    moves = {*_ONLY_MOVES, *_declared_ids(episode, actions=False)}
    if all(record.step.id in moves for record in outcome.replay.steps):
        return Finding("skipped", f"the solution only walks, and stops short of the goal: {described}")
    return Finding("failed", f"the judge refuses the solution: {described}")


def _declared_ids(episode: Episode, *, actions: bool) -> set[str]:
    graphs = [graph for app in episode.task.apps if (graph := episode.session.graph(app))]
    if actions:
        return {action.id for graph in graphs for node in graph.nodes for action in node.actions}
    return {edge.id for graph in graphs for edge in graph.edges}


def _describe_failure(episode: Episode, failure: StepFailure) -> str:
    known = _declared_ids(episode, actions=False) | _declared_ids(episode, actions=True)
    if known and failure.step.id not in known and not failure.step.id.startswith("system."):
        names = ", ".join(nearest(failure.step.id, known, 3))
        return f"{failure.message}\nNo declaration has the id {failure.step.id!r}. Nearest: {names}"
    return failure.message


def _describe_check(check: dict[str, Any]) -> str:
    if "field" not in check:
        return str(check.get("reason", "a check without a field"))
    return f"{check['field']} is {_shown(check.get('actual'))}, expected {_shown(check.get('expected'))}"


def _describe_change(change: dict[str, Any]) -> str:
    return f"{change['field']} ({_shown(change['before'])} to {_shown(change['after'])})"


def _shown(value: object) -> str:
    text = json.dumps(value, ensure_ascii=False)
    return text if len(text) <= _SHOWN_CHARACTERS else f"{text[:_SHOWN_CHARACTERS]}…"


def _listed(items: list[str]) -> str:
    more = len(items) - _SHOWN_ITEMS
    return "; ".join(items[:_SHOWN_ITEMS]) + (f"; and {more} more" if more > 0 else "")
