"""Text that a solution types and an app keeps: the facts in it, and runs that type other facts."""

from __future__ import annotations

import re
from collections.abc import Sequence
from dataclasses import dataclass, replace
from decimal import Decimal
from typing import Any, Literal

from taskkit.base.names import words
from taskkit.phone.steps import Step
from taskkit.proof.case import Case
from taskkit.proof.cues import PROSE, QUOTED
from taskkit.proof.instance import Instance
from taskkit.proof.runs import Run
from taskkit.proof.spellings import NUMBER, spells
from taskkit.proof.step_roles import moves_of
from taskkit.state.edits import Address, locate, rewritten, scalars, value_at
from taskkit.workspace.adapters import Snapshot

MAX_FACTS = 6
_TOKEN = re.compile(r"(?:[A-Z]+-?)?[0-9]+(?:[.:/-][0-9]+)*")

Kind = Literal["dictated", "said", "looked up", "free"]
"""The whole text or a quotation of the instruction; other words of it; a value not in it; none of these."""


@dataclass(frozen=True)
class Fact:
    """Part of what step `index` types, and where the app keeps that text."""

    text: str
    index: int
    typed: str
    places: Sequence[Address]
    kind: Kind
    rivals: Sequence[str] = ()
    """What the same field holds in the other records of the list that it was read from."""

    @property
    def is_in_prose(self) -> bool:
        """Whether it goes into a message or a note, and not into a name or an amount."""
        return any(PROSE.search(" ".join(words(str(place[-1])))) for place in self.places)

    def retyped(self, other: str) -> str:
        edges = (r"(?<![0-9])(?<![0-9][.:])", r"(?![.:]?[0-9])") if _TOKEN.fullmatch(self.text) else ("", "")
        return re.sub(re.escape(self.text).join(edges), lambda _: other, self.typed)

    def steps_with(self, run: Run, other: str) -> list[Step]:
        steps = run.steps
        step = steps[self.index]
        steps[self.index] = Step(step.id, {**step.params, "value": self.retyped(other)})
        return steps

    def end_with(self, run: Run, other: str) -> Snapshot:
        """The run's end as it would presumably be had `other` been typed."""
        state = run.end.state
        for place in self.places:
            held = value_at(state, place)
            if isinstance(held, str):
                state = rewritten(state, place, held.replace(self.typed.strip(), self.retyped(other).strip()))
            elif NUMBER.fullmatch(other):
                state = rewritten(state, place, (-1 if held < 0 else 1) * float(other))
        return replace(run.end, state=state)


def typed_facts(case: Case) -> list[Fact]:
    run = case.solved
    if run is None:
        return []
    facts = []
    for move in moves_of(run):
        typed = (move.typed or "").strip()
        kept = _kept_values(run, run.moments[move.index]) if typed else []
        places = [address for address, value in kept if _holds(value, typed)]
        if move.typed and places:
            found = _facts_in(run, typed)[:MAX_FACTS]
            facts += [
                Fact(text, move.index, move.typed, places, kind, rivals) for text, kind, rivals in found
            ]
    return facts


async def checks_on(case: Case, fact: Fact, other: str) -> list[str] | None:
    """The checks that fail with `other` in place of the fact. None if the judge accepts that."""
    assert case.solved is not None
    judgement = await case.judge(fact.end_with(case.solved, other))
    if judgement and judgement.success:
        return None
    return [str(check.get("field")) for check in judgement.failed_checks] if judgement else []


def _kept_values(run: Run, since: Snapshot) -> list[tuple[Address, Any]]:
    """The texts and numbers that are new at the end. An earlier one may be what the typing copies."""
    kept: list[tuple[Address, Any]] = []
    for change in run.episode.changes(run.end, since):
        if not run.episode.is_trace(change.path) and (address := locate(run.end.state, change.segments)):
            kept += scalars(change.after, address)
    return kept


def _holds(value: object, typed: str) -> bool:
    if isinstance(value, str):
        return value == typed or (len(typed) > 3 and typed in value)
    return bool(NUMBER.fullmatch(typed)) and Decimal(typed) == abs(Decimal(str(value)))


def _facts_in(run: Run, typed: str) -> list[tuple[str, Kind, list[str]]]:
    instance = run.episode
    if spells(instance.instruction, typed):
        return [(typed, "dictated", [])]
    values = [str(value) for _, value in scalars(instance.params)]
    said = [text for text in values if spells(instance.instruction, text) and _is_part(text, typed)]
    facts = {text: list[str]() for text in said}
    for app in instance.task.apps:
        for _, value in scalars(instance.baseline.state["apps"].get(app)):
            if isinstance(value, str) and len(value) > 1 and value not in facts and _is_part(value, typed):
                facts[value] = [rival for rival in rivals_of(instance, value) if rival not in typed]
    for token in _TOKEN.findall(typed):
        facts.setdefault(token, [])
    whole = [text for text in facts if not any(text != other and _is_part(text, other) for other in facts)]
    found = [(text, _kind_of(text, run), facts[text]) for text in whole]
    return found or [(typed, "free", [])]


def _kind_of(text: str, run: Run) -> Kind:
    instruction = run.episode.instruction
    # A name in quotes may say whom to write to, and not what.
    chooses_by_it = any(text == each.step.typed or text in each.text.split("\n") for each in run.replay.steps)
    if not chooses_by_it and any(spells(quoted, text) for quoted in QUOTED.findall(instruction)):
        return "dictated"
    return "said" if spells(instruction, text) else "looked up"


def _is_part(text: str, whole: str) -> bool:
    return text in _TOKEN.findall(whole) if _TOKEN.fullmatch(text) else text in whole and spells(whole, text)


def rivals_of(instance: Instance, text: str) -> list[str]:
    """What other records hold in a field that holds this text."""
    for app in instance.task.apps:
        state = instance.baseline.state["apps"].get(app)
        for address in (address for address, value in scalars(state) if value == text):
            depth = max((at for at, part in enumerate(address) if isinstance(part, int)), default=None)
            others = () if depth is None else scalars(value_at(state, address[:depth]))
            texts = (str(value) for place, value in others if place[1:] == address[(depth or 0) + 1 :])
            if found := [each for each in dict.fromkeys(texts) if each not in text and text not in each]:
                return found
    return []
