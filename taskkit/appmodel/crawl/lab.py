"""Experiments on the phone: take steps from a clean start, and see what they change."""

from __future__ import annotations

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass
from typing import Any, Protocol

from taskkit.phone.phone import Phone
from taskkit.phone.records import Replay
from taskkit.phone.steps import Step
from taskkit.sdk import BaseTask
from taskkit.state.allow import unexcused
from taskkit.state.diff import Change, diff

State = dict[str, Any]

# Another hour, minute and second of the same day.
_LATER_MS = 3_661_013


class Start(Protocol):
    """Where experiments begin. Those with equal starts go on from one another."""

    async def set_up(self, phone: Phone) -> None: ...


@dataclass(frozen=True)
class Opening:
    """A pristine phone in one app, or on the home screen with several loaded, as a task has it."""

    apps: tuple[str, ...]
    patch: Mapping[str, Any] | None = None
    link: str | None = None
    later: bool = False
    """Shows what the app takes from the clock or from chance."""

    async def set_up(self, phone: Phone) -> None:
        await phone.reset(self.apps)
        if self.later:
            await phone.hesitate(_LATER_MS)
        await (phone.open_app(self.apps[0]) if len(self.apps) == 1 else phone.warm_apps(self.apps))
        if self.patch:
            await phone.set_state(self.patch)
        if self.link:
            await phone.open_link(self.apps[0], self.link)


@dataclass(frozen=True)
class Trial:
    """What some steps did, after the walk that led to them. Its states are only to be read."""

    replay: Replay
    before: State
    after: State

    @property
    def changes(self) -> list[Change]:
        return changes_between(self.before, self.after)


def changes_between(before: State, after: State) -> list[Change]:
    """Those that a judge would see."""
    return unexcused(diff(before, after), BaseTask.always_ignore)


def judged_changes(before: State, after: State) -> list[Change]:
    """The same for any evaluator. MobileGym's patterns for the records of a list never match."""
    return unexcused(diff(before, after), [path for path in BaseTask.always_ignore if "[" not in path])


@dataclass(frozen=True)
class _Position:
    start: Start
    steps: list[Step]


class Lab:
    def __init__(self, phone: Phone, alive: Callable[[], None], settings: State | None = None) -> None:
        """`settings` is a patch that follows every start."""
        self.phone = phone
        self._settings = settings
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

    async def go(self, start: Start, steps: Sequence[Step] = ()) -> Replay:
        """Be where `steps` lead, taking only those that are still to take. The replay holds just those."""
        self._alive()
        here, self._position = self._position, None
        if here is None or here.start != start or list(steps[: len(here.steps)]) != here.steps:
            await start.set_up(self.phone)
            if self._settings:
                await self.phone.set_state(self._settings)
            here = _Position(start, [])
        replay = await self.phone.replay(steps[len(here.steps) :])
        if replay.ok:
            self._position = _Position(start, list(steps))
        return replay

    async def trial(self, start: Start, walk: Sequence[Step], steps: Sequence[Step]) -> Trial:
        arrival = await self.go(start, walk)
        before = await self.phone.peek_state()
        if not arrival.ok:
            return Trial(arrival, before, before)
        replay = await self.go(start, [*walk, *steps])
        return Trial(replay, before, await self.phone.peek_state())
