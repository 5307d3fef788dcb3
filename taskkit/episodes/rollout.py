"""An episode as its player sees it: the steps so far, the budget, and how it ended."""

from __future__ import annotations

from collections.abc import Sequence
from copy import copy
from dataclasses import dataclass, replace

from taskkit.base.errors import TaskkitError
from taskkit.episodes.actions import ENDINGS, Action, InvalidAction, MalformedAction, read_action
from taskkit.episodes.host import Host
from taskkit.episodes.messages import Frame, Opening, Request, Start, Wants
from taskkit.episodes.outcome import Outcome


@dataclass(frozen=True)
class Rules:
    max_steps: int | None = None
    """In place of the task's own budget."""
    loop_limit: int = 0
    """So many equal actions in a row end the episode. 0 allows any number."""


@dataclass(frozen=True)
class Turn:
    action: Action | None
    """None if what the agent gave could not be read as one."""
    invalid: str | None
    frame: Frame
    replaced: bool = False
    is_malformed: bool = False


class Rollout:
    """It asks nothing of the host itself, so that many can be stepped in one request."""

    def __init__(self, seat: int, request: Request, frame: Frame, rules: Rules) -> None:
        assert frame.opening is not None
        self.opening: Opening = frame.opening
        self.start, self.wants, self.rules = request.start, request.wants, rules
        self.first = self.frame = frame
        self.turns: list[Turn] = []
        self.outcome: Outcome | None = None
        self._seat, self._episode = seat, request.episode
        self._taken = (*self.opening.lead_in, *request.taken)

    @property
    def budget(self) -> int:
        return self.rules.max_steps or self.opening.budget

    def request(self, action: Action | None = None) -> Request:
        hashed = self.frame.state_hash
        return Request(self._seat, self._episode, self.start, self.wants, self._taken, hashed, action)

    def twin(self, seat: int) -> Rollout:
        """Its phone gets there with its first request."""
        twin = copy(self)
        twin.turns, twin._seat = list(self.turns), seat
        return twin

    def prepare(self, given: object) -> Request | Turn:
        """A turn, if the phone has no part in it."""
        still = replace(self.frame, changes=[])
        try:
            action = read_action(given, self.frame.elements)
        except InvalidAction as error:
            return Turn(None, str(error), still, is_malformed=isinstance(error, MalformedAction))
        return Turn(action, None, still) if self._is_a_loop(action) else self.request(action)

    def conclude(self, prepared: Request | Turn, answer: Frame | TaskkitError | None) -> Turn:
        if isinstance(prepared, Turn):
            turn = prepared
            stop_reason = "FORMAT_ERROR" if turn.is_malformed else "REPETITIVE_LOOP" if turn.action else None
        elif isinstance(answer, Frame):
            assert prepared.action is not None
            turn = Turn(prepared.action, answer.refusal, answer, replaced=answer.opening is not None)
            stop_reason = prepared.action["type"] if prepared.action["type"] in ENDINGS else None
            self._taken += (prepared.action,)
        else:
            turn, stop_reason = Turn(prepared.action, None, replace(self.frame, changes=[])), None
            self.outcome = Outcome(stop_reason="ERROR", error=str(answer))
        self.turns.append(turn)
        self.frame = turn.frame
        if self.outcome is None and (stop_reason or len(self.turns) >= self.budget):
            self.outcome = outcome_of(turn.frame, stop_reason or "MAX_STEPS")
        return turn

    def _is_a_loop(self, action: Action) -> bool:
        earlier = self.rules.loop_limit - 1
        if not 0 <= earlier <= len(self.turns):
            return False
        return all(turn.action == action for turn in self.turns[len(self.turns) - earlier :])


def outcome_of(frame: Frame, stop_reason: str) -> Outcome:
    judged = frame.judgement
    return Outcome(
        stop_reason=stop_reason,
        goal_met=judged.success,
        clean=judged.clean,
        progress=judged.progress,
        checks=judged.checks,
        side_effects=judged.warnings,
        error=judged.error,
    )


def begin(host: Host, requests: Sequence[Request], rules: Rules) -> list[Rollout]:
    frames = raising(host.ask(requests))
    return [Rollout(each.seat, each, frame, rules) for each, frame in zip(requests, frames, strict=True)]


def first_request(host: Host, seat: int, start: Start, wants: Wants, along: int = 0) -> Request:
    return Request(seat, next(host.numbers), start, wants, along=along)


def advance(host: Host, rollouts: Sequence[Rollout], actions: Sequence[object]) -> list[Turn]:
    prepared = [rollout.prepare(action) for rollout, action in zip(rollouts, actions, strict=True)]
    answers = iter(host.ask([each for each in prepared if isinstance(each, Request)]))
    return [
        rollout.conclude(each, next(answers) if isinstance(each, Request) else None)
        for rollout, each in zip(rollouts, prepared, strict=True)
    ]


def raising(answers: Sequence[Frame | TaskkitError]) -> list[Frame]:
    for answer in answers:
        if isinstance(answer, TaskkitError):
            raise answer
    return [answer for answer in answers if isinstance(answer, Frame)]
