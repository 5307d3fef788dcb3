"""The exact value behind an answer that the task rounds, found by moving one number that it depends on."""

from __future__ import annotations

from collections.abc import Callable
from contextlib import suppress
from dataclasses import replace

from taskkit.base.timestamps import ticks_per_second
from taskkit.proof.case import Case
from taskkit.proof.evidence import evidence_of, is_spelt_out
from taskkit.proof.instance import BrokenTask
from taskkit.proof.runs import Run
from taskkit.state.edits import rewritten

# So far that rounding hardly blurs the slope.
_FAR = 10_000
_HALVINGS = 30


async def unrounded(case: Case, run: Run, position: int) -> float | None:
    """None unless the answer rises in even steps with numbers that the pages show in full."""
    instance, start = case.instance, case.instance.baseline
    pages = [view.rows for view in await case.views()]
    sources = [each for each in await evidence_of(case, run) if type(each.value) in (int, float)]
    if not all(
        is_spelt_out(start.state, each, pages) and not ticks_per_second(each.value) for each in sources
    ):
        return None
    for source in sources[:1]:

        def answer(
            shift: float, address: tuple[str | int, ...] = source.address, value: float = source.value
        ) -> float:
            moved = replace(start, state=rewritten(start.state, address, value + shift))
            return float((instance.stated_answers(moved, moved) or [])[position])

        with suppress(BrokenTask, IndexError, TypeError, ValueError):
            own = answer(0)
            slope = (answer(_FAR) - own) / _FAR
            if not slope or abs(answer(2 * _FAR) - own - 2 * _FAR * slope) > abs(_FAR * slope) / 100:
                return None
            middle = (_edge(answer, 1 / slope) + _edge(answer, -1 / slope)) / 2
            return own - slope * middle
    return None


def _edge(answer: Callable[[float], float], beyond: float) -> float:
    """The shift towards `beyond` at which the answer first changes."""
    within = 0.0
    for _ in range(_HALVINGS):
        middle = (within + beyond) / 2
        within, beyond = (middle, beyond) if answer(middle) == answer(0) else (within, middle)
    return within
