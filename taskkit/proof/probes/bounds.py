"""Part of `instruction`: the judge must draw a line where the instruction does, and on the same side."""

from __future__ import annotations

import re
from collections.abc import Iterator
from dataclasses import replace

from taskkit.proof.case import Case
from taskkit.proof.cues import BOUNDS, own_words
from taskkit.proof.evidence import evidence_of, outcome_of
from taskkit.proof.findings import Finding, blamed
from taskkit.proof.runs import Run
from taskkit.proof.sources import Source
from taskkit.proof.spellings import numbers_in
from taskkit.state.edits import locate, path_of, rewritten
from taskkit.state.paths import parse

_NUMBER = re.compile(r"\s*[$¥￥]?([0-9][0-9,]*(?:\.[0-9]+)?)(?![0-9]*[:：点月日号])")
_MAX_SOURCES = 40


async def misplaced_bound(case: Case, run: Run) -> Finding | None:
    """It fails only if a value of this start state lies on the line. Otherwise no run could show it."""
    for words, bound, holds in _bounds(own_words(case.instance.instruction)):
        sources = [each for each in await evidence_of(case, run) if type(each.value) in (int, float)]
        for source in sorted(sources, key=lambda each: abs(each.value) != bound)[:_MAX_SOURCES]:
            step = 1 if isinstance(source.value, int) and bound.is_integer() else 0.01
            below, at, above = [await _with(case, run, source, bound + shift) for shift in (-step, 0, step)]
            # A sum differs at all three, and tells nothing.
            if not (below and at and above) or below == above or at not in (below, above):
                continue
            if (at == below) == (holds[1] == holds[0]):
                break
            side = "counts" if not holds[1] else "leaves out"
            place = path_of(case.instance.baseline.state, source.address)
            reason = (
                f"the instruction says “{words}”, and the judge {side} a value of just {bound:g} in {place}"
            )
            is_met = abs(source.value) == bound
            return blamed(run, reason, "Correct the comparison, or the instruction.", is_settled=is_met)
    return None


def _bounds(instruction: str) -> Iterator[tuple[str, float, tuple[bool, bool, bool]]]:
    for holds, cue in BOUNDS.items():
        for found in cue.finditer(instruction):
            is_denied = re.search(r"\bno(t)? $", instruction[: found.start()], re.IGNORECASE)
            if not is_denied and (number := _NUMBER.match(instruction, found.end())):
                yield instruction[found.start() : number.end()], float(min(numbers_in(number[1]))), holds


async def _with(case: Case, run: Run, source: Source, size: float) -> list[str]:
    """What the task asks for, were the value of this size. What is paid may be stored with a minus."""
    start = case.instance.baseline
    value = type(source.value)(size) if float(size).is_integer() else size
    value = -value if source.value < 0 else value
    later = locate(run.end.state, parse(path_of(start.state, source.address))) or source.address
    return await (await outcome_of(case.instance))(
        replace(start, state=rewritten(start.state, source.address, value)),
        replace(run.end, state=rewritten(run.end.state, later, value)),
    )
