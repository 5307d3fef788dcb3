"""Doing a task as its author says: the solution's steps, then the true answer."""

from __future__ import annotations

from dataclasses import dataclass, field
from pathlib import Path

from taskkit.phone.records import Replay
from taskkit.proof.answers import Entry, as_entries, as_reply
from taskkit.proof.episode import Episode
from taskkit.workspace.adapters import Judgement, Snapshot


@dataclass
class Attempt:
    replay: Replay
    sheet: Replay | None = None
    entries: list[Entry] = field(default_factory=list)
    reply: str | None = None
    """The answer as text, for a task that has no AnswerSheet."""
    answer_is_guessed: bool = False
    """The task states no answer, so it was taken from the `expected` of its checks."""
    lacks_answer: bool = False
    final: Snapshot | None = None
    judgement: Judgement | None = None
    """None if a step failed."""


async def attempt(episode: Episode, screenshot: Path | None = None) -> Attempt:
    """Without a solution there are no steps to take, but the answer is still given."""
    replay = (
        await episode.replay_solution(screenshot) if episode.has_solution else await episode.phone.replay([])
    )
    outcome = Attempt(replay)
    if not replay.ok:
        return outcome
    outcome.final = await Snapshot.of(episode.phone)
    if episode.fields or episode.task.objective in ("query", "hybrid") or _states_an_answer(episode):
        await _find_answer(episode, outcome, outcome.final)
    if outcome.entries and episode.fields:
        outcome.sheet = await episode.phone.fill_sheet(outcome.entries, screenshot=screenshot)
        if not outcome.sheet.ok:
            return outcome
        outcome.final = await Snapshot.of(episode.phone)
    elif outcome.entries:
        outcome.reply = as_reply(outcome.entries)
    outcome.judgement = await episode.judge(outcome.final, outcome.reply)
    return outcome


def is_answer_check(check: dict[str, object]) -> bool:
    return str(check.get("field", "")).startswith("answer")


def _states_an_answer(episode: Episode) -> bool:
    return getattr(episode.task, "answer", None) is not None or any(
        base.__name__ == "AnswerTask" for base in type(episode.task).__mro__
    )


async def _find_answer(episode: Episode, outcome: Attempt, final: Snapshot) -> None:
    stated = episode.stated_answers(final)
    entries = None if stated is None else as_entries(stated, episode.fields)
    if entries is None:
        unanswered = await episode.judge(final)
        expected = [check.get("expected") for check in unanswered.failed_checks if is_answer_check(check)]
        entries = as_entries(expected, episode.fields) if stated is None and expected else None
        outcome.answer_is_guessed = entries is not None
        outcome.lacks_answer = entries is None and bool(episode.fields or expected)
    outcome.entries = entries or []
