"""Trying steps on one instance of a task. What they show is kept for every task that starts alike."""

from __future__ import annotations

import json
from collections.abc import AsyncIterator, Mapping, Sequence
from contextlib import AsyncExitStack, asynccontextmanager
from copy import copy
from typing import Any

from pydantic import BaseModel

from taskkit.appmodel.crawl.journal import Journal
from taskkit.appmodel.crawl.lab import Lab
from taskkit.phone.bridge import PhoneError
from taskkit.phone.crashes import tried_twice
from taskkit.phone.phone import Phone
from taskkit.phone.steps import Step
from taskkit.proof.episode import open_episode
from taskkit.proof.instance import Instance
from taskkit.proof.runs import Rows
from taskkit.proof.views import View, edits_between, start_key
from taskkit.workspace.catalog import TaskRef
from taskkit.workspace.session import Session

_FORMAT = "1"


class _Pages(BaseModel):
    pages: list[Rows] | None


class Bench:
    """A trial counts whether or not it was kept, so a search goes the same way whatever ran before it."""

    instance: Instance

    def __init__(self, session: Session, ref: TaskRef, seed: int) -> None:
        self._task = (session, ref, seed)
        self._session = session
        self._stack = AsyncExitStack()
        self.trials = 0
        self.routes: set[str] = set()

    async def open(self, instance: Instance | None) -> None:
        """With an `instance` that was set up already, the phone is used only for what is not kept."""
        self._lab = Lab(await self._session.phone(), lambda: self._session.report(None))
        if instance is None:
            await self._lab.go(self)
        self.instance = instance or self._episode
        start = start_key(self.instance.baseline, list(self.instance.task.apps))
        folder = self._session.layout.cache_dir / "views" / f"{self._session.stills.folder.name}-{_FORMAT}"
        self._journal = Journal(folder / start)

    async def close(self) -> None:
        await self._stack.aclose()

    async def see(self, steps: Sequence[Step]) -> View:
        self.trials += 1
        self._session.report(None)
        view = self._journal.get(_key(steps), View) or await self._look_twice(steps)
        self.routes |= {str(view.route)} if view.route else set()
        return view

    async def pages(
        self, steps: Sequence[Step], patch: Mapping[str, Any], usual: Sequence[Rows]
    ) -> list[Rows] | None:
        """The pages along the steps, with `patch` merged into the state.

        None if they are as `usual`, and there are none if the steps cannot be taken then.
        """

        async def read() -> _Pages:
            await self.set_up(self._lab.phone)
            episode = copy(self._episode)
            await episode.restart_with(patch)
            first = await episode.phone.rows()
            replay, moments = await episode.phone.trace(steps, rows=True)
            pages = [first, *(moment.rows for moment in moments)]
            if replay.ok and not all(page in pages for page in usual):
                return _Pages(pages=pages)
            if patch:  # it may have pinned a value that the app derives, and does not read
                await episode.phone.reboot()
            return _Pages(pages=None if replay.ok else [])

        self.trials += 1
        key = _key(steps, patch, usual)
        return (self._journal.get(key, _Pages) or self._journal.offer(key, await read())).pages

    async def set_up(self, phone: Phone) -> None:
        """The bench is its lab's start. An episode takes the session's phone, which may be a new one."""
        await self._stack.aclose()
        self._episode = await self._stack.enter_async_context(open_episode(*self._task))
        self._lab.take_over(self._episode.phone)

    async def _look_twice(self, steps: Sequence[Step]) -> View:
        async def recover() -> None:
            self._lab.take_over(self._lab.phone)
            await self._session.discard_phone()

        seen = await tried_twice(lambda: self._look(steps), recover)
        return View(failed=True) if isinstance(seen, PhoneError) else self._journal.offer(_key(steps), seen)

    async def _look(self, steps: Sequence[Step]) -> View:
        if not (await self._lab.go(self, steps)).ok:
            return View(failed=True)
        phone = self._lab.phone
        survey = await phone.survey()
        return View(
            route=await phone.route(),
            controls=survey.open_controls,
            rows=survey.rows,
            keyboard=survey.keyboard,
            wheels=len(survey.wheels),
            edits=list(edits_between(self._episode.baseline.state, await phone.peek_state())),
        )


@asynccontextmanager
async def open_bench(
    session: Session, ref: TaskRef, seed: int, instance: Instance | None = None
) -> AsyncIterator[Bench]:
    bench = Bench(session, ref, seed)
    try:
        await bench.open(instance)
        yield bench
    finally:
        await bench.close()


def _key(steps: Sequence[Step], *more: object) -> str:
    return json.dumps([[step.to_json() for step in steps], *more], sort_keys=True)
