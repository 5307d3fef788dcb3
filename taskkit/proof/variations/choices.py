"""Each step of a solution that chose among its like, with the rivals that it passed over."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from datetime import timedelta
from difflib import SequenceMatcher
from itertools import chain, zip_longest

from taskkit.appmodel.options import rivals_of
from taskkit.phone.records import Control, Survey
from taskkit.phone.steps import Step
from taskkit.proof.case import Case
from taskkit.proof.runs import Run
from taskkit.proof.spellings import NUMBER, as_date, is_distinctive, spells
from taskkit.proof.step_roles import moves_of

# A list that is no longer is taken for options, and each is tried.
MAX_OPTIONS = 8
_OF_A_LONG_LIST = 3


@dataclass(frozen=True)
class Swap:
    """`step` in place of the solution's at `index`. The words are those on each control and in its row."""

    index: int
    step: Step
    words: Sequence[str]
    own_words: Sequence[str]

    def steps(self, run: Run) -> list[Step]:
        return [*run.steps[: self.index], self.step, *run.steps[self.index + 1 :]]


def stated_among(words: Sequence[str], instruction: str) -> list[str]:
    telling = (word for word in words if len(word) > 2 or is_distinctive(word) or NUMBER.fullmatch(word))
    return [word for word in telling if spells(instruction, word)]


async def swaps_of(case: Case, run: Run) -> list[Swap]:
    """Every step takes its turn, the last first, and of its rivals the likest."""
    moves = moves_of(run)
    last = max((move.index for move in moves if move.is_deed), default=len(moves) - 1)
    instruction, by_step = case.instance.instruction, []
    for move, view in reversed([*zip(moves[: last + 1], await case.views(), strict=False)]):
        swaps = sorted(
            _swaps(move.index, move.step, view.page),
            key=lambda each: (
                not stated_among(each.words[:1], instruction),
                -SequenceMatcher(None, each.words[0], each.own_words[0]).ratio(),
            ),
        )
        by_step.append(swaps if len(swaps) <= MAX_OPTIONS else swaps[:_OF_A_LONG_LIST])
    return [*filter(None, chain(*zip_longest(*by_step)))]


def _swaps(index: int, step: Step, page: Survey) -> Iterator[Swap]:
    if step.id == "system.pick":
        value = str(step.params["value"])
        yield from (Swap(index, step.given(value=other), [other], [value]) for other in _next_to(value))
        return
    if "value" in step.params or not ((own := page.control_of(step)) and _words_of(own)):
        return
    if "row" in step.params or (step.id != "system.tap" and len(step.params) > 1):
        others = [
            each.step for each in page.usable if each.step and (each.shape, each.id) == (own.shape, own.id)
        ]
    else:
        others = [rival.step for rival in rivals_of(own.step if own.id and own.step else step, page)]
        others = others or [
            each.step for each in page.usable if each.step and each.params and each.id == step.id
        ]
    for other in others:
        if (control := page.control_of(other)) and control is not own and _words_of(control):
            yield Swap(index, other, _words_of(control), _words_of(own))


def _next_to(value: str) -> list[str]:
    if day := as_date(value):
        return [str(day + timedelta(days=1))]
    return [str(int(value) + (1 if int(value) < 2 else -1))] if value.isdecimal() else []


def _words_of(control: Control) -> list[str]:
    return [*filter(None, dict.fromkeys([*control.lines, *control.row, *control.label.split("\n")]))]
