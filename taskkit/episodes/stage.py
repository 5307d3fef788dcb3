"""The phones of one worker's browser, each in a seat. What it holds lasts from one job to the next."""

from __future__ import annotations

import asyncio
from collections import OrderedDict
from collections.abc import Sequence
from contextlib import AsyncExitStack
from dataclasses import dataclass, field, replace
from weakref import WeakKeyDictionary

from taskkit.base.errors import TaskkitError
from taskkit.episodes.actions import Action
from taskkit.episodes.course import Course, course_of, mark_of
from taskkit.episodes.messages import Frame, Request, Start, Wants
from taskkit.episodes.play import Handset, Play, open_play
from taskkit.episodes.solution_actions import Move, moves_of
from taskkit.phone.bridge import LOCALE, PhoneError
from taskkit.workspace.session import Session

SOLUTIONS_KEPT = 2_000


class Diverged(TaskkitError):
    """The same actions did not lead to the same state."""


@dataclass
class _Seat:
    handset: Handset
    episode: int | None = None
    play: Play | None = None
    teardown: AsyncExitStack = field(default_factory=AsyncExitStack)

    async def clear(self) -> None:
        self.episode = self.play = None
        await self.teardown.aclose()


@dataclass
class _Known:
    """What is known of one instance's solution. Seats that want it at once wait for the first."""

    turn: asyncio.Lock = field(default_factory=asyncio.Lock)
    moves: list[Move] | None = None
    course: Course | None = None


class Stage:
    def __init__(self, session: Session, scale: int) -> None:
        self._session, self._scale = session, scale
        self._seats: dict[int, _Seat] = {}
        self._spare: list[Handset] = []
        self._known: OrderedDict[Start, _Known] = OrderedDict()

    async def answer(self, request: Request) -> Frame | TaskkitError:
        """A page that dies is replaced, once: if the action itself is what kills it, that is the result."""
        answer = await self._attempt(request)
        return await self._attempt(request) if isinstance(answer, PhoneError) else answer

    async def _attempt(self, request: Request) -> Frame | TaskkitError:
        # If no phone can be had, the whole worker is given up.
        seat = await self.seat(request.seat, request.start.locale)
        try:
            return await self._answer(seat, request)
        except TaskkitError as error:
            await self.vacate(request.seat, keep_phone=not isinstance(error, PhoneError))
            return error

    async def seat(self, number: int, locale: str = LOCALE) -> _Seat:
        if number in self._seats and self._seats[number].handset.locale != locale:
            await self.vacate(number)
        if number not in self._seats:
            if handset := next((each for each in reversed(self._spare) if each.locale == locale), None):
                self._spare.remove(handset)
            else:
                handset = await Handset.new(self._session, self._scale, locale)
            self._seats[number] = _Seat(handset)
        return self._seats[number]

    async def vacate(self, number: int, *, keep_phone: bool = True) -> None:
        """A phone takes seconds to boot, so the next seat gets this one."""
        if seat := self._seats.pop(number, None):
            await seat.clear()
            self._spare.append(seat.handset)
        if not keep_phone:  # whatever killed it may have killed the spare ones
            doubtful, self._spare = self._spare, []
            await asyncio.gather(*(handset.phone.close() for handset in doubtful))

    async def close(self) -> None:
        for seat in self._seats.values():
            await seat.clear()

    async def _answer(self, seat: _Seat, request: Request) -> Frame:
        opening = None
        if seat.play is None or (seat.episode, (*seat.play.taken,)) != (request.episode, request.taken):
            play, lead_in = await self._set_up(seat, request)
            opening = play.opening(lead_in)
        else:
            play = seat.play
        refusal = await play.act(request.action) if request.action else None
        frame = replace(await play.frame(request.wants), refusal=refusal, opening=opening)
        if not request.wants.steps_left:
            return frame
        course = self._known_of(request.start).course
        assert course is not None
        now = mark_of(frame, play.view, self._session.graph)
        return replace(frame, steps_left=course.steps_left(now), solution_steps=course.length)

    async def _set_up(self, seat: _Seat, request: Request) -> tuple[Play, list[Action]]:
        await seat.clear()
        moves = await self._solve(seat.handset, request) if request.along or request.wants.steps_left else []
        lead_in = [move.action for move in moves[: request.along]]
        play = await seat.teardown.enter_async_context(open_play(self._session, seat.handset, request.start))
        for action in (*lead_in, *request.taken):
            await play.act(action)
        if request.state_hash and (await play.frame(Wants())).state_hash != request.state_hash:
            task = request.start.task.id
            raise Diverged(
                f"{task} on seed {request.start.seed} came to another state by the same actions",
                remedy=f"Look for the cause with `taskkit validate {task} --probe determinism`.",
            )
        seat.episode, seat.play = request.episode, play
        return play, lead_in

    async def _solve(self, handset: Handset, request: Request) -> list[Move]:
        known = self._known_of(request.start)
        async with known.turn:
            if known.moves is None:
                known.moves = await moves_of(self._session, handset, request.start)
            if request.wants.steps_left and known.course is None:
                known.course = await course_of(self._session, handset, request.start, known.moves)
            return known.moves

    def _known_of(self, start: Start) -> _Known:
        known = self._known.setdefault(start, _Known())
        self._known.move_to_end(start)
        if len(self._known) > SOLUTIONS_KEPT:
            self._known.popitem(last=False)
        return known


_stages: WeakKeyDictionary[Session, dict[int, Stage]] = WeakKeyDictionary()


def stage_of(session: Session, scale: int) -> Stage:
    stages = _stages.setdefault(session, {})
    if scale not in stages:
        stages[scale] = Stage(session, scale)
        session.at_close.push_async_callback(stages[scale].close)
    return stages[scale]


async def serve(
    session: Session, scale: int, requests: Sequence[Request], vacated: Sequence[int]
) -> list[Frame | TaskkitError]:
    stage = stage_of(session, scale)
    for number in vacated:
        await stage.vacate(number)
    return await asyncio.gather(*map(stage.answer, requests))
