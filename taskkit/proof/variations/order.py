"""A solution's steps with one deed put last."""

from __future__ import annotations

from taskkit.phone.steps import Step
from taskkit.proof.case import Case
from taskkit.proof.runs import Run
from taskkit.proof.spellings import spells
from taskkit.proof.step_roles import Move, moves_of
from taskkit.proof.variations.rejoin import rejoined, start_of
from taskkit.state.edits import scalars

MAX_ORDERS = 3


async def other_orders(case: Case, run: Run) -> list[list[Step]]:
    """There are none if a later deed passes on what an earlier one brought about."""
    moves = moves_of(run)
    deeds = [move for move in moves if move.is_deed]
    if len(deeds) < 2 or any(_is_passed_on(run, move, moves[move.index + 1 :]) for move in moves):
        return []
    views, orders = await case.views(), []
    async with case.bench() as bench:
        for deed in deeds[:-1][:MAX_ORDERS]:
            start, stop = start_of(deed, run), deed.index + 1
            if others := await rejoined(bench, [*run.steps[:start], *run.steps[stop:]], run, views, start):
                orders.append([*others, *run.steps[start:stop]])
            else:
                case.tried.leave_out(f"doing step {stop} last")
    return orders


def _is_passed_on(run: Run, move: Move, later: list[Move]) -> bool:
    """Whether a later step types what this one brought about, such as a number drawn at random."""
    typed = "".join("".join(each.typed or "" for each in later).split())
    changes = run.episode.changes(run.moments[move.index + 1], run.moments[move.index]) if typed else []
    made = ("".join(str(value).split()) for change in changes for _, value in scalars(change.after))
    return any(len(text) > 2 and text in typed and not spells(run.episode.instruction, text) for text in made)
