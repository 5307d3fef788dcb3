"""Experiments on one app: take steps from a clean start, and see what they change."""

from __future__ import annotations

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass
from typing import Any

from taskkit.phone.phone import Phone
from taskkit.phone.records import Replay
from taskkit.phone.steps import Step
from taskkit.sdk import BaseTask
from taskkit.state.allow import unexcused
from taskkit.state.diff import Change, diff

State = dict[str, Any]
Patch = Mapping[str, Any]


@dataclass(frozen=True)
class Trial:
    """What some steps did, after the walk that led to them."""

    replay: Replay
    before: State
    after: State

    @property
    def changes(self) -> list[Change]:
        """The changes that a judge would see."""
        return unexcused(diff(self.before, self.after), BaseTask.always_ignore)


@dataclass(frozen=True)
class _Position:
    start: tuple[Patch | None, str | None]
    steps: list[Step]


class Lab:
    def __init__(self, phone: Phone, app: str, alive: Callable[[], None]) -> None:
        self.phone = phone
        self.app = app
        self._alive = alive
        self._position: _Position | None = None

    def take_over(self, phone: Phone) -> None:
        """Go on with a phone that someone else has used."""
        self.phone = phone
        self._position = None

    def take_back(self, count: int) -> None:
        """The last steps changed nothing, so the next experiment need not start afresh for them."""
        if self._position and count:
            self._position = _Position(self._position.start, self._position.steps[:-count])

    async def go(self, steps: Sequence[Step], patch: Patch | None = None, link: str | None = None) -> Replay:
        """Be where `steps` lead from the app's entry, taking only those that are still to take.

        First `patch` is merged into the app's state and `link` is opened. The replay holds the steps taken
        by this call.
        """
        self._alive()
        start = (patch or None, link)
        here, self._position = self._position, None
        if here is None or here.start != start or list(steps[: len(here.steps)]) != here.steps:
            await self.phone.reset([self.app])
            await self.phone.open_app(self.app)
            if patch:
                await self.phone.set_state({"apps": {self.app: patch}})
            if link:
                await self.phone.open_link(self.app, link)
            here = _Position(start, [])
        replay = await self.phone.replay(steps[len(here.steps) :])
        if replay.ok:
            self._position = _Position(start, list(steps))
        return replay

    async def trial(
        self, walk: Sequence[Step], steps: Sequence[Step], patch: Patch | None = None, link: str | None = None
    ) -> Trial:
        arrival = await self.go(walk, patch, link)
        before = await self.phone.get_state()
        if not arrival.ok:
            return Trial(arrival, before, before)
        replay = await self.go([*walk, *steps], patch, link)
        return Trial(replay, before, await self.phone.get_state())
