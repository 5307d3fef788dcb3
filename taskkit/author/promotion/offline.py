"""Judging a case as its test will: on stored states, by a task that has parameters and no set-up."""

from __future__ import annotations

from collections.abc import Sequence
from contextlib import suppress
from dataclasses import dataclass
from random import Random
from typing import Any, Literal

from taskkit.author.promotion.differences import Edit, applied
from taskkit.author.promotion.endings import Kind
from taskkit.proof.answers import Entry
from taskkit.state.lazy_copy import lend
from taskkit.workspace.adapters import Judgement, Snapshot, as_plain
from taskkit.workspace.catalog import TaskRef
from taskkit.workspace.session import Session

Outcome = Literal["passes", "fails", "flagged"]
"""A run is `flagged` if it meets the goal, and changes what the task does not allow."""


@dataclass(frozen=True)
class Draw:
    """An instance of the task."""

    seed: int
    params: dict[str, Any]
    route: dict[str, Any]
    set_up: Sequence[Edit]
    """How its start differs from the stored one."""


@dataclass(frozen=True)
class OfflineCase:
    kind: Kind
    story: str
    draw: Draw
    edits: Sequence[Edit]
    route: dict[str, Any]
    outcome: Outcome
    sheet: Sequence[Entry] | None = None
    submitted: bool = True
    reply: str | None = None
    holds_in_words: bool = False
    """The task has an AnswerSheet, and a run without one has the same outcome."""


def outcome_of(judgement: Judgement | None) -> Outcome | None:
    if judgement is None or judgement.error:
        return None
    return "passes" if judgement.passed else "flagged" if judgement.success else "fails"


class Offline:
    """A judge that raises gives None."""

    def __init__(self, session: Session, task: TaskRef) -> None:
        self._session = session
        self._task = task

    async def judge(self, start: Any, case: OfflineCase) -> Judgement | None:
        self._session.report(None)
        with suppress(Exception):
            return await self._session.adapter.judge(*self._episode(start, case))
        return None

    def judge_in_words(self, start: Any, case: OfflineCase) -> Judgement | None:
        with suppress(Exception):
            return self._session.adapter.judge_in_words(*self._episode(start, case))
        return None

    def drawn(self, start: Any) -> dict[str, Any]:
        drawn = {}
        for name, described in self._session.task_class(self._task).parameters.items():
            with suppress(Exception):  # it has no sampler, or set-up took away what that draws from
                if (value := described["sampler"](lend(start), Random(0))) == as_plain(value):
                    drawn[name] = as_plain(value)
        return drawn

    def _episode(self, start: Any, case: OfflineCase) -> tuple[Any, Snapshot, Snapshot, str | None]:
        before = applied(start, case.draw.set_up)
        after = applied(before, case.edits)
        if case.sheet is not None:
            answers = {str(position): entry for position, entry in enumerate(case.sheet)}
            filled = {"answers": answers, "submitted": case.submitted}
            after = applied(after, [("set", ("apps", "answer_sheet", key), filled[key]) for key in filled])
        task = self._session.task_class(self._task)(**as_plain(case.draw.params))
        return task, Snapshot(before, case.draw.route), Snapshot(after, case.route), case.reply
