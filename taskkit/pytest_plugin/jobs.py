"""The worker's side of the fixtures."""

from __future__ import annotations

from collections.abc import Mapping
from contextlib import suppress
from dataclasses import dataclass
from typing import Any

from taskkit.author.promotion.endings import solved_case
from taskkit.proof.answers import as_reply
from taskkit.proof.episode import open_episode
from taskkit.proof.instance import Instance
from taskkit.proof.rehearsal import NeedsPage, rehearse
from taskkit.proof.seeds import Draws
from taskkit.proof.true_answer import Answer, handed_in
from taskkit.state.lazy_copy import copied
from taskkit.workspace.adapters import Snapshot, as_plain
from taskkit.workspace.catalog import TaskRef
from taskkit.workspace.session import Session

# What the runner gives a task, and a test has no use for or gets otherwise.
_OF_THE_RUNNER = ("task_name", "params", "_env_state")


@dataclass(frozen=True)
class Episode:
    params: dict[str, Any]
    attributes: dict[str, Any]
    """The plain data that set-up left on the task."""
    before: Snapshot
    after: Snapshot
    reply: str | None


async def set_state(session: Session, patch: Mapping[str, Any], deep: bool) -> None:
    await (await session.phone()).set_state(patch, deep=deep)


async def idle(session: Session, task: TaskRef, seed: int) -> Episode:
    """On the snapshot if that will do, so that it needs no browser."""
    try:
        instance = await rehearse(session, task, seed)
    except NeedsPage:
        async with open_episode(session, task, seed) as episode:
            instance = episode
    return _episode(instance, instance.baseline, Answer())


async def solved(session: Session, task: TaskRef, seed: int) -> Episode:
    case = await solved_case(session, task, seed, Draws())
    assert case.solved is not None
    return _episode(case.instance, case.solved.final, case.solved.answer)


def _episode(instance: Instance, end: Snapshot, answer: Answer) -> Episode:
    task, attributes = instance.fresh_task(), {}
    for name, value in vars(task).items():
        with suppress(Exception):  # comparing may raise anything
            if name not in _OF_THE_RUNNER and as_plain(value) == value:
                attributes[name] = value
    end, _ = handed_in(instance, instance.with_sheet(end), answer)
    before, after = (Snapshot(copied(each.state), each.route) for each in (instance.baseline, end))
    return Episode(instance.params, attributes, before, after, as_reply(answer.entries) or None)
