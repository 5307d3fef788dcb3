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


class Lab:
    def __init__(self, phone: Phone, app: str, alive: Callable[[], None]) -> None:
        self.phone = phone
        self.app = app
        self._alive = alive
        self._taken: list[Step] | None = None

    def take_over(self, phone: Phone) -> None:
        """Go on with a phone that someone else has used."""
        self.phone = phone
        self._taken = None

    async def go(self, steps: Sequence[Step], patch: Mapping[str, Any] | None = None) -> Replay:
        """Be where `steps` lead from the app's entry, taking only those that are still to take.

        A `patch` is merged into the app's state first. The replay holds the steps taken by this call.
        """
        self._alive()
        taken, self._taken = self._taken, None
        if patch or taken is None or list(steps[: len(taken)]) != taken:
            await self.phone.reset([self.app])
            await self.phone.open_app(self.app)
            taken = []
        if patch:
            await self.phone.set_state({"apps": {self.app: patch}})
        replay = await self.phone.replay(steps[len(taken) :])
        if replay.ok and not patch:
            self._taken = list(steps)
        return replay

    async def trial(self, walk: Sequence[Step], steps: Sequence[Step]) -> Trial:
        arrival = await self.go(walk)
        before = await self.phone.get_state()
        if not arrival.ok:
            return Trial(arrival, before, before)
        replay = await self.go([*walk, *steps])
        return Trial(replay, before, await self.phone.get_state())
