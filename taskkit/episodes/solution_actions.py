"""A task's solution as the actions that an agent would take."""

from __future__ import annotations

from dataclasses import dataclass

from taskkit.base.errors import TaskkitError
from taskkit.episodes.actions import Action, read_action
from taskkit.episodes.messages import Start
from taskkit.episodes.play import Handset, open_play
from taskkit.phone.records import StepRecord
from taskkit.phone.steps import InvalidStep
from taskkit.proof.answers import as_reply
from taskkit.proof.kept_solutions import usual_solution
from taskkit.proof.runs import Run, follow
from taskkit.proof.solution import Unsolved
from taskkit.proof.solutions_file import load_solution
from taskkit.workspace.session import Session


class NoSolution(TaskkitError):
    """The task has none on this seed, or it does not pass."""


@dataclass(frozen=True)
class Move:
    action: Action
    record: StepRecord | None = None
    """The step that it serves. An answer in words has none."""
    ends_step: bool = True
    """If not, it only clears the way, as a swipe does."""


async def moves_of(session: Session, handset: Handset, start: Start) -> list[Move]:
    """All but the closing COMPLETE."""
    run = await _solved(session, handset, start)
    moves = [
        Move(read_action(gesture), record, gesture is record.gestures[-1])
        for record in [*run.replay.steps, *(run.sheet.steps if run.sheet else ())]
        for gesture in record.gestures
    ]
    if run.entries and not run.sheet:
        moves.append(Move({"type": "ANSWER", "value": as_reply(run.entries)}))
    return moves


async def _solved(session: Session, handset: Handset, start: Start) -> Run:
    def refusal(cause: str) -> NoSolution:
        return NoSolution(
            f"{start.task.id} on seed {start.seed}: {cause}",
            remedy=f"`taskkit validate {start.task.id} --seed {start.seed} --solve` may find one.",
        )

    async with open_play(session, handset, start) as play:
        written = load_solution(start.solutions, start.task.id) if start.solutions else None
        solution = written or usual_solution(session.layout, start.task, play.episode.task)
        if solution is None:
            raise refusal("the task has no solution")
        try:
            run = await follow(play.episode, solution)
        except (Unsolved, InvalidStep) as error:
            raise refusal(f"its solution has no steps: {getattr(error, 'message', error)}") from None
    if failure := run.replay.failure or (run.sheet and run.sheet.failure):
        raise refusal(failure.message.partition("\n")[0])
    if not run.passed:
        raise refusal("its solution does not pass")
    return run
