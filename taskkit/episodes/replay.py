"""Playing a recorded episode again, to find the first step that goes another way."""

from __future__ import annotations

from collections.abc import Callable, Sequence
from dataclasses import replace
from typing import Any, Literal

from pydantic import BaseModel, Field

from taskkit.appmodel.crawl.record import StateChange
from taskkit.base.errors import TaskkitError
from taskkit.episodes.episode_file import EndLine, RecordedEpisode, Sight, StartLine, StepLine
from taskkit.episodes.episode_writer import stored_changes
from taskkit.episodes.messages import Frame, Request, Start, Wants
from taskkit.episodes.outcome import Outcome
from taskkit.episodes.rollout import Rollout, Rules, Turn, raising
from taskkit.episodes.stage import stage_of
from taskkit.state.signatures import digest
from taskkit.workspace.catalog import TaskRef
from taskkit.workspace.session import Session

_SEAT = 0


class Divergence(BaseModel):
    step: int = Field(description="Counted from 1. 0 is the start.")
    action: dict[str, Any] | None = None
    kind: Literal["state", "page", "verdict"]
    reason: str
    only_recorded: list[StateChange] = Field(
        default=[], description="What the step changed then, and not now."
    )
    only_replayed: list[StateChange] = []


class Replayed(BaseModel):
    file: str
    line: int
    task: str
    seed: int
    steps: int
    is_whole: bool = Field(description="False if the recording has no end.")
    status: Literal["same", "diverged", "error"]
    divergence: Divergence | None = None
    reason: str | None = Field(default=None, description="Of an error.")


class Replays(BaseModel):
    version: Literal[1] = 1
    episodes: list[Replayed]


async def replay_episode(
    session: Session,
    item: tuple[TaskRef, RecordedEpisode],
    state_only: bool,
    on_frame: Callable[[Frame], None] | None = None,
) -> Divergence | None:
    """`on_frame` gets each frame with its screenshot, up to the one that diverges."""
    task, recorded = item
    head = recorded.start
    stage = stage_of(session, head.scale)
    await stage.vacate(_SEAT)
    wants = Wants(screenshot=on_frame is not None)
    request = Request(_SEAT, 0, Start(task, head.seed, version=head.version), wants, tuple(head.lead_in))
    [frame] = raising([await stage.answer(request)])
    rollout = Rollout(_SEAT, request, frame, Rules(head.budget, _loop_limit(head)))
    broke = recorded.end is not None and recorded.end.stop_reason == "ERROR"
    for number, then in enumerate([head, *recorded.steps[: -1 if broke else None]]):
        action = getattr(then, "action", None)
        if isinstance(then, StepLine):
            prepared = _prepared(then, rollout)
            answer = await stage.answer(prepared) if isinstance(prepared, Request) else None
            if isinstance(answer, TaskkitError):
                raise answer
            rollout.conclude(prepared, answer)
        if on_frame:
            on_frame(rollout.frame)
        if found := _difference(then, rollout, state_only):
            return Divergence(step=number, action=action, **found)
    if recorded.end and not broke and (reason := _other_verdict(recorded.end, rollout.outcome)):
        return Divergence(step=len(recorded.steps), kind="verdict", reason=reason)
    return None


def _loop_limit(head: StartLine) -> int:
    return 0 if (head.version, head.loop_limit) == (1, 1) else head.loop_limit  # it was off then


def _prepared(step: StepLine, rollout: Rollout) -> Request | Turn:
    prepared = rollout.prepare(step.action)
    if step.is_malformed:
        return Turn(None, step.invalid, replace(rollout.frame, changes=[]), is_malformed=True)
    return prepared


def _difference(then: Sight, rollout: Rollout, state_only: bool) -> dict[str, Any] | None:
    now = rollout.frame
    if then.state_hash != now.state_hash:
        changes = stored_changes(now.changes)
        lost, gained = _lacking(then.changes, changes), _lacking(changes, then.changes)
        reason = _why_the_state_differs(then, rollout, has_changes=bool(lost or gained))
        return {"kind": "state", "reason": reason, "only_recorded": lost, "only_replayed": gained}
    if then.page_hash != now.page_hash and not state_only:
        reason = "the state is the same, but not the page's text, its entries or how far it is scrolled"
        return {"kind": "page", "reason": reason}
    return None


def _why_the_state_differs(then: Sight, rollout: Rollout, *, has_changes: bool) -> str:
    route, instruction = rollout.frame.route, rollout.opening.instruction
    was, is_now = (
        " ".join(place).strip() or "the home screen" for place in ((then.app, then.route), route.values())
    )
    if (asked := getattr(then, "instruction", instruction)) != instruction:
        return f"the instruction is {instruction!r}, and was {asked!r}"
    if was != is_now:
        return f"the phone is on {is_now}, and was on {was}"
    if has_changes:
        return "the state changed in another way"
    if rollout.turns:
        return "the state hash differs, though the same changes are listed: the answer or the line was edited"
    return "set-up made the same changes, so the apps' own data differs"


def _lacking(changes: Sequence[StateChange], among: Sequence[StateChange]) -> list[StateChange]:
    known = {digest(change.model_dump()) for change in among}
    return [change for change in changes if digest(change.model_dump()) not in known]


def _other_verdict(then: EndLine, now: Outcome | None) -> str | None:
    if now is None:
        return f"the episode goes on, and it had ended with {then.stop_reason}"
    differing = [
        f"{name} is {getattr(now, name)}, and was {getattr(then, name)}"
        for name in ("stop_reason", "goal_met", "clean", "progress")
        if getattr(now, name) != getattr(then, name)
    ]
    return f"the states are the same, but not the verdict: {'; '.join(differing)}" if differing else None
