"""The browser's part of exploring. All of it goes through the journal, so none is done twice."""

from __future__ import annotations

import json
from collections.abc import Awaitable, Callable, Sequence

from pydantic import BaseModel, Field

from taskkit.crawl.explore.data import AppData
from taskkit.crawl.explore.pages import Page, read_page
from taskkit.crawl.journal import Journal
from taskkit.crawl.lab import Lab
from taskkit.crawl.record import RecordedStep, StateChange
from taskkit.phone.phone import PhoneError
from taskkit.phone.retrying import tried_twice
from taskkit.phone.steps import Step

Steps = Sequence[RecordedStep]


class Outcome(BaseModel):
    page: Page | None = Field(default=None, description="None if a step failed or the app was left.")
    changes: list[StateChange] = []
    crash: str | None = None


class _Screenshot(BaseModel):
    taken: bool


class Trials:
    def __init__(self, lab: Lab, journal: Journal, recover: Callable[[], Awaitable[None]]) -> None:
        self._lab = lab
        self._journal = journal
        self._recover = recover

    async def outcome(self, way: Steps, steps: Steps) -> Outcome:
        """What `steps` do after `way`, on a pristine phone."""

        async def attempt() -> Outcome:
            trial = await self._lab.trial(_plain(way), _plain(steps))
            survey = await self._lab.phone.survey()
            if not trial.replay.ok or survey.app != self._lab.app:
                return Outcome()
            return Outcome(
                page=read_page(survey, AppData(trial.after, self._lab.app)),
                changes=[StateChange(path=c.path, before=c.before, after=c.after) for c in trial.changes],
            )

        async def run() -> Outcome:
            found = await tried_twice(attempt, self._recover)
            return Outcome(crash=str(found).partition("\n")[0]) if isinstance(found, PhoneError) else found

        return await self._journal.once(_key("trial", way, steps), Outcome, run)

    async def screenshot(self, way: Steps) -> str | None:
        """The file that shows where `way` leads."""
        key = _key("screen", way)
        file = self._journal.screenshot_file(key).absolute()

        async def attempt() -> None:
            await self._lab.go(_plain(way))
            await self._lab.phone.screenshot(file)

        async def take() -> _Screenshot:
            return _Screenshot(taken=await tried_twice(attempt, self._recover) is None)

        return str(file) if (await self._journal.once(key, _Screenshot, take)).taken else None


def _plain(steps: Steps) -> list[Step]:
    return [step.to_step() for step in steps]


def _key(kind: str, *parts: Steps) -> str:
    written = [[step.model_dump() for step in steps] for steps in parts]
    return f"explore:{kind}:{json.dumps(written, sort_keys=True)}"
