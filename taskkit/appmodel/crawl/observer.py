"""Looking at what steps do, once. All else in a crawl is reasoning over these sights, so it can resume."""

from __future__ import annotations

import json
from collections.abc import Awaitable, Callable, Mapping, Sequence
from functools import partial
from pathlib import Path
from typing import Any

from pydantic import BaseModel, Field

from taskkit.appmodel.crawl.journal import Journal
from taskkit.appmodel.crawl.lab import Lab, Opening, changes_between
from taskkit.appmodel.crawl.record import StateChange, Way
from taskkit.phone.bridge import PhoneError
from taskkit.phone.crashes import raising_on_second_crash, tried_twice
from taskkit.phone.records import Survey
from taskkit.phone.steps import Step
from taskkit.state.merge import as_patch


class Sight(Survey):
    """The page after some steps, and what the steps changed. It has no route once the app is left."""

    changes: list[StateChange] = Field(default=[])
    persists: bool | None = None
    failure: str | None = None
    """The kind of the driver's failure, or `crashed`."""
    message: str = ""

    def shows_the_same(self, other: Sight) -> bool:
        return (self.route, self.controls, self.rows) == (other.route, other.controls, other.rows)


class Outcome(BaseModel):
    """What some steps change from the app's entry on."""

    changes: list[StateChange] = []
    failure: str | None = None


class _Pristine(BaseModel):
    own: dict[str, Any]
    system: dict[str, Any]


class Observer:
    def __init__(self, lab: Lab, app: str, journal: Journal, recover: Callable[[], Awaitable[None]]) -> None:
        self.lab = lab
        self.app = app
        self.journal = journal
        self.recover = recover
        self._sights: dict[str, Sight] = {}

    async def app_state(self) -> dict[str, Any]:
        """The app's own state, as it opens."""
        return (await self._pristine()).own

    async def state(self) -> dict[str, Any]:
        """The same from the root, with the system's shared stores."""
        pristine = await self._pristine()
        return {"apps": {self.app: pristine.own}, "os": {"providers": pristine.system.get("providers")}}

    async def whole_state(self) -> dict[str, Any]:
        """The same with all of the system's state, such as its files."""
        pristine = await self._pristine()
        return {"apps": {self.app: pristine.own}, "os": pristine.system}

    async def _pristine(self) -> _Pristine:
        async def read() -> _Pristine:
            await self.lab.go(self.opening())
            whole = await self.lab.phone.get_state()
            return _Pristine(own=whole["apps"].get(self.app) or {}, system=whole["os"])

        return await self.journal.once(
            "state", _Pristine, partial(raising_on_second_crash, read, self.recover)
        )

    async def see(
        self, way: Way, steps: Sequence[Step] = (), *, before: Sight | None = None, then_close: bool = False
    ) -> Sight:
        """`before` is the page that `way` shows. `then_close` finds out whether the changes persist."""
        key, fuller = (
            json.dumps([way.model_dump(), [step.to_json() for step in steps], closes], sort_keys=True)
            for closes in (then_close, True)
        )
        if key not in self._sights:
            look = partial(self._look_twice, way, steps, before, then_close)
            known = self.journal.get(f"sight:{fuller}", Sight)
            self._sights[key] = known or await self.journal.once(f"sight:{key}", Sight, look)
        return self._sights[key]

    async def outcome(
        self, start: Mapping[str, Any], steps: Sequence[Step], *, later: bool = False
    ) -> Outcome:
        """Cheaper than a sight. `start` is state to set first, by path from the root."""

        async def run() -> Outcome:
            trial = await self.lab.trial(self.opening(start, later=later), [], steps)
            if failure := trial.replay.failure:
                return Outcome(failure=failure.message.partition("\n")[0])
            return Outcome(changes=[*map(StateChange.of, trial.changes)])

        async def run_twice() -> Outcome:
            seen = await tried_twice(run, self.recover)
            return Outcome(failure=seen.message) if isinstance(seen, PhoneError) else seen

        key = json.dumps([start, [step.to_json() for step in steps], later], sort_keys=True)
        return await self.journal.once(f"outcome:{key}", Outcome, run_twice)

    def opening(self, start: Mapping[str, Any] | None = None, *, later: bool = False) -> Opening:
        return Opening((self.app,), as_patch(start or {}) or None, later=later)

    def _start_of(self, way: Way) -> Opening:
        return Opening((self.app,), {"apps": {self.app: patch_of(way)}} if way.prepare else None, way.link)

    async def photograph(self, way: Way) -> Path | None:
        file = self.journal.screenshot_file(way.model_dump_json())

        async def take() -> None:
            await self.lab.go(self._start_of(way), steps_of(way))
            await self.lab.phone.screenshot(file)

        if not file.exists():
            await tried_twice(take, self.recover)
        return file if file.exists() else None

    async def _look_twice(self, way: Way, steps: Sequence[Step], before: Sight | None, close: bool) -> Sight:
        seen = await tried_twice(partial(self._look, way, steps, before, close), self.recover)
        return Sight(failure="crashed", message=seen.message) if isinstance(seen, PhoneError) else seen

    async def _look(self, way: Way, steps: Sequence[Step], before: Sight | None, then_close: bool) -> Sight:
        trial = await self.lab.trial(self._start_of(way), steps_of(way), steps)
        if failure := trial.replay.failure:
            return Sight(failure=failure.kind, message=failure.message.partition("\n")[0])
        phone = self.lab.phone
        page, changes = await phone.survey(), trial.changes
        sight = Sight(
            **{**dict(page), "route": page.route if page.app == self.app else None},
            changes=[*map(StateChange.of, changes)],
        )
        if then_close and changes:
            await phone.close_apps()
            self.lab.take_over(phone)
            lasting = changes_between(trial.before, await phone.peek_state())
            sight.persists = any(change in lasting for change in changes)
        elif before and sight.shows_the_same(before) and trial.before == trial.after:
            self.lab.take_back(len(steps))
        return sight


def steps_of(way: Way) -> list[Step]:
    return [step.to_step() for step in way.steps]


def patch_of(way: Way) -> dict[str, Any]:
    return as_patch(way.prepare)
