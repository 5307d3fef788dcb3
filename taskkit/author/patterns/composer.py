"""Putting parts together, in every way that their needs allow."""

from __future__ import annotations

from collections import Counter
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass
from random import Random
from typing import NamedTuple

from taskkit.author.fragments.fragment import Fragment
from taskkit.author.patterns.format import Part, Patterns, StatedList
from taskkit.author.patterns.offer import Offer, Offers, code_of, filled
from taskkit.author.patterns.operations import sinks_of
from taskkit.author.patterns.topics import topics_of
from taskkit.base.names import pascal
from taskkit.program.schema import AppSchema

_MOST_APPS = 3
_UNLESS_GIVEN = {"which": "", "why": "", "look_at": ""}


@dataclass(frozen=True)
class Draft:
    """Parts, each with the offers that it was the first to need."""

    topic: Offer
    steps: tuple[tuple[Part, tuple[Offer, ...]], ...] = ()
    traits: frozenset[str] = frozenset()

    @property
    def offers(self) -> list[Offer]:
        return [offer for _, own in self.steps for offer in own]

    @property
    def names(self) -> list[str]:
        pieces = (piece for part, own in self.steps for piece in (part.name, *(each.name for each in own)))
        return [self.topic.name, *filter(None, pieces)]


class _Filled(NamedTuple):
    lines: list[str]
    clauses: list[tuple[str, str]]
    """The joint and the clause of each part that has one."""
    why: str


@dataclass(frozen=True)
class Composer:
    patterns: Patterns
    parts: Sequence[Part]
    language: str
    app: AppSchema
    """The one whose lists the tasks are about."""
    apps: Sequence[AppSchema]
    rng: Random
    stated: Sequence[StatedList] = ()

    def drafts(self, patterns: Sequence[Sequence[str]]) -> Iterator[Draft]:
        """The least like the earlier ones first."""
        sinks = sinks_of(self.apps, self.app, self.patterns, self.rng)
        found = [
            draft
            for topic in topics_of(self.app, self.patterns, self.language, self.rng, self.stated)
            for roles in patterns
            for draft in self._completed(
                Draft(topic.whole, traits=topic.whole.traits), roles, {**sinks, **topic.offers}
            )
            if len({self.app.id, *(mark.app for each in draft.offers for mark in each.marks)}) <= _MOST_APPS
        ]
        waiting, uses = [(each, each.names) for each in self.rng.sample(found, len(found))], Counter[str]()
        while waiting:
            at = min(
                range(len(waiting)), key=lambda at: sum(uses[n] for n in waiting[at][1]) / len(waiting[at][1])
            )
            draft, names = waiting.pop(at)
            uses.update(names)
            yield draft

    def fragment(self, draft: Draft) -> Fragment:
        marks = [mark for each in draft.offers for mark in each.marks]
        # The lines of a fragment have $ for their picks.
        lines = [each.replace("$", "$$") for each in self._filled(draft, 0).lines]
        name = "".join(draft.names)
        return Fragment(
            kind="pattern",
            stem=pascal(self.app.id) * (len({mark.app for mark in marks}) > 1) + name,
            marks=sorted(marks, key=lambda mark: mark.app != self.app.id),
            lines=lines,
            pattern=name,
        )

    def slots(self, draft: Draft, turn: int) -> dict[str, str]:
        """Those of a frame, for the phrasing of that number."""
        joints, (_, clauses, why) = self.patterns.joints[self.language], self._filled(draft, turn)
        goals = clauses[0][1]
        for at, (joint, clause) in enumerate(clauses[1:], start=2):
            usual = joints.last if at == len(clauses) else joints.middle
            goals += (joint or usual[turn % len(usual)]) + clause
        app = draft.topic.slots["app"]
        return {"goals": goals, "Goals": goals[:1].upper() + goals[1:], "app": app, "why": why}

    def _completed(self, draft: Draft, roles: Sequence[str], offers: Offers) -> Iterator[Draft]:
        if not roles:
            yield draft
            return
        for part in (each for each in self.parts if each.role == roles[0] and getattr(each, self.language)):
            for taken, traits in _ways(part.needs, draft.traits, offers):
                if part.goes_with(traits):
                    longer = Draft(draft.topic, (*draft.steps, (part, taken)), traits | {*part.gives})
                    yield from self._completed(longer, roles[1:], offers)

    def _filled(self, draft: Draft, turn: int) -> _Filled:
        slots = {**_UNLESS_GIVEN, **draft.topic.slots, **_in_turn(draft.topic.phrasings, turn)}
        lines, clauses = [*draft.topic.lines], list[tuple[str, str]]()
        for part, offers in draft.steps:
            for offer in offers:
                general = {slot: own for slot, own in offer.slots.items() if slot not in draft.topic.slots}
                slots |= general | _in_turn(offer.phrasings, turn)
            slots |= {slot: filled(text, slots) for slot, text in self.patterns.words[self.language].items()}
            if part.values:
                values = {_label(filled(k, slots)): filled(code, slots) for k, code in part.values.items()}
                answers = ", ".join(f"{code_of(label)}: {code}" for label, code in values.items())
                slots |= {"values": ", ".join(values.values()), "answers": f"{{{answers}}}"}
            lines += filter(None, (filled(each, slots) for each in part.lines))
            said = {
                slot: filled(text, slots)
                for slot, text in _in_turn(getattr(part, self.language), turn).items()
            }
            clauses += [(said.pop("joint", ""), said.pop("clause"))] if "clause" in said else []
            slots |= said
        return _Filled(lines, clauses, slots["why"])


def _ways(
    needs: Sequence[str], traits: frozenset[str], offers: Offers
) -> Iterator[tuple[tuple[Offer, ...], frozenset[str]]]:
    """What an earlier part took stays taken, so that all parts speak of the same field."""
    if not needs:
        yield (), traits
    elif needs[0] in traits:
        yield from _ways(needs[1:], traits, offers)
    else:
        for offer in offers.get(needs[0], ()):
            for others, known in _ways(needs[1:], traits | offer.traits | {needs[0]}, offers):
                yield (offer, *others), known


def _in_turn(phrasings: Mapping[str, Sequence[str]], turn: int) -> dict[str, str]:
    return {slot: own[turn % len(own)] for slot, own in phrasings.items() if own}


def _label(words: str) -> str:
    plain = words.replace("{{", "{").replace("}}", "}")
    return plain[:1].upper() + plain[1:]
