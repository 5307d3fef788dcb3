"""Runs that are kept on disk, so that a judge that was edited needs no new replay of them."""

from __future__ import annotations

import json
from collections.abc import Callable, Mapping, Sequence
from contextlib import suppress
from functools import cached_property
from itertools import pairwise
from typing import Any

from pydantic import BaseModel

from taskkit.appmodel.crawl.journal import Entry, Journal
from taskkit.phone.records import Replay
from taskkit.phone.steps import InvalidStep, Step
from taskkit.proof.instance import BrokenTask, Instance
from taskkit.proof.runs import Rows, Run, judged, would_follow
from taskkit.proof.solution import Solution, Unsolved
from taskkit.proof.true_answer import Answer, true_answer
from taskkit.proof.views import View, start_key, view_between
from taskkit.workspace.fingerprint import digest_of

_FORMAT = "1"


class _Recording(BaseModel):
    """What the phone did. It holds no judgement."""

    replay: Replay
    moments: list[View]
    """Each with its edits from the one before. The last may be the phone with the sheet filled in."""
    pages: list[Rows] | None
    looked_at: list[Rows]
    sheet: Replay | None
    on_the_sheet: str


class Recordings:
    """Of one instance. A run that comes from here is judged anew."""

    def __init__(self, instance: Instance, *, is_on: bool = True) -> None:
        self._instance = instance
        self._keeps = is_on
        self.recalls = is_on
        """Whether a run that is kept spares its replay."""

    async def of_steps(self, steps: Sequence[Step], answer: Answer | None) -> Run | None:
        return await self._recalled(key_of_steps(steps, answer), answer, lambda _: True)

    async def of_solution(self, solution: Solution, params: Mapping[str, Any] | None = None) -> Run | None:
        key = key_of_solution(params)
        return await self._recalled(key, None, lambda run: would_follow(run, solution, params))

    def keep(self, key: str, run: Run) -> None:
        if not (self._keeps and run.episode.is_same(self._instance)):  # its edits fit no other start
            return
        moments = pairwise([*run.moments, *filter(None, [run.with_sheet])])
        kept = _Recording(
            replay=run.replay,
            moments=[view_between(*each) for each in moments],
            pages=run.pages,
            looked_at=run.looked_at,
            sheet=run.sheet,
            on_the_sheet=_on_the_sheet(run),
        )
        self.put(key, kept)

    def entry(self, key: str, model: type[Entry]) -> Entry | None:
        return self._journal.get(key, model) if self.recalls else None

    def put(self, key: str, entry: BaseModel) -> None:
        if self._keeps:
            self._journal.offer(key, entry)

    async def _recalled(self, key: str, answer: Answer | None, holds: Callable[[Run], bool]) -> Run | None:
        """None if the task would now take other steps, or have another answer typed."""
        if not (kept := self.entry(key, _Recording)):
            return None
        moments = [self._instance.baseline]
        for view in kept.moments:
            moments.append(view.snapshot(moments[-1]))
        run = Run(self._instance, kept.replay, moments, kept.pages, kept.looked_at, sheet=kept.sheet)
        run.with_sheet = moments.pop() if kept.sheet and kept.sheet.ok else None
        with suppress(BrokenTask, InvalidStep, Unsolved):  # a replay will tell of it
            if holds(run):
                run.answer = (
                    (answer or await true_answer(run.episode, run.end)) if run.replay.ok else Answer()
                )
                return await judged(run) if _on_the_sheet(run) == kept.on_the_sheet else None
        return None

    @cached_property
    def _journal(self) -> Journal:
        instance, session = self._instance, self._instance.session
        # Set-up may leave more behind than the state shows, so tasks that start alike share nothing.
        task = repr((instance.ref.id, instance.params, instance.asks, instance.fields))
        folder = session.layout.cache_dir / "runs" / f"{session.stills.folder.name}-{_FORMAT}"
        return Journal(folder / digest_of(task, start_key(instance.baseline, [])))


def key_of_steps(steps: Sequence[Step], answer: Answer | None) -> str:
    return json.dumps([[step.to_json() for step in steps], repr(answer)], sort_keys=True)


def key_of_solution(params: Mapping[str, Any] | None = None) -> str:
    return f"the solution for {params}"


def _on_the_sheet(run: Run) -> str:
    return repr((run.entries, run.answer.submitted)) if run.episode.fields else ""
