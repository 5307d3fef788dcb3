"""The aim of reaching a page that changes with one value of the state, where no model knows such a page."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import replace
from typing import Any

from taskkit.phone.steps import Step
from taskkit.proof.bench import Bench
from taskkit.proof.effects import names_an_id
from taskkit.proof.evidence import is_spelt_out, owner_of
from taskkit.proof.runs import Rows
from taskkit.proof.solver.clues import Value
from taskkit.proof.solver.evidence_aim import changes_a_page, signs_of
from taskkit.proof.solver.goal_aim import Deed
from taskkit.proof.solver.search import Standing
from taskkit.proof.solver.terms import terms_of
from taskkit.proof.solver.trail import Trail
from taskkit.proof.sources import Source, name_in
from taskkit.proof.spellings import as_date, shows
from taskkit.state.edits import GONE, Address, value_at

_MOST_REFUTED = 5
_FAINT = 0.25


def witnesses(state: Any, sources: Sequence[Source], hops: Sequence[Trail]) -> dict[Address, Source]:
    """For each list or record with values that no page spells out, the last of those.

    A page that has the last one mostly has the others too. A date tells least, since many lists share it.
    """

    def pages_for(source: Source) -> list[Rows]:
        return [hop.view.rows for hop in hops if source.address[0] == "os" or hop.app == source.address[1]]

    doubted = (each for each in sources if not is_spelt_out(state, each, pages_for(each)))
    best_last = sorted(doubted, key=lambda each: (not as_date(str(each.value)), each.other is not GONE))
    return {_home(each.address): each for each in best_last}


def _home(address: Address) -> Address:
    return address[: next((at for at, part in enumerate(address) if isinstance(part, int)), -1)]


class Sighting:
    """A value that is kept under a record's id, as a city's forecast is, shows once that record is chosen."""

    def __init__(self, bench: Bench, deed: Deed, app: str, source: Source) -> None:
        self._bench, self._deed, self._app, self._source = bench, deed, app, source
        state = bench.instance.baseline.state
        self._signs, self._owner = signs_of(state, source), owner_of(state, source) or _name_of(state, source)
        self._signs += [self._owner] * (source.other is GONE)
        path = ".".join(part for part in source.address[2:] if isinstance(part, str))
        clues = deed.reader.read([], [path])
        naming = tuple(each for each in clues.values if each.is_stored and each.text in self._owner)
        values = naming or (Value(self._owner, is_stored=True),) if self._owner else clues.values
        # Most of the instruction is about the deed, whose words would lead astray.
        about = terms_of(path).union(*(each.role for each in values))
        weights = {term: own if term in about else own * _FAINT for term, own in clues.weights.items()}
        self._clues = replace(clues, apps=(app,), values=values, weights=weights)
        self._refuted = 0

    @property
    def is_hopeless(self) -> bool:
        return self._refuted >= _MOST_REFUTED

    async def rate(self, trail: Trail) -> Standing | None:
        if _goes_round(trail) or not await self._deed.is_harmless(trail.view):
            return None
        is_chosen = bool(self._owner) and any(hop.move.picked for hop in trail.hops)
        page = trail.view.rows if trail.app == self._app else []
        is_named = not self._owner or shows(page, self._owner)
        # A page of the chosen record may round the value, or spell it otherwise.
        is_seen = bool(page) and (is_chosen or (is_named and any(shows(page, sign) for sign in self._signs)))
        if is_seen and not (is_seen := await changes_a_page(self._bench, trail, self._source)):
            self._refuted += 1
        return Standing(is_seen, self._clues, met=is_chosen)

    async def steps_of(self, found: Trail) -> list[Step]:
        """Without the owner's id where they need none, since no parameter has it for another instance."""
        keys = self._source.address[3:]
        plain = [
            Step(e.id, {k: v for k, v in e.params.items() if not (isinstance(v, str) and v in keys)})
            for e in found.steps
        ]
        return plain if (await self._bench.see(plain)).rows == found.view.rows else found.steps


def _goes_round(trail: Trail) -> bool:
    """Looking leaves traces in the state, so a page that the search returns to would seem new."""
    earlier = [(hop.view.route, hop.view.rows) for hop in trail.hops[:-1]]
    is_again = (trail.view.route, trail.view.rows) in earlier and not trail.move.typed
    return is_again or (bool(earlier) and trail.app is None)


def _name_of(state: Any, source: Source) -> str:
    record = source.record(state)
    is_listed = any(isinstance(part, int) for part in source.address[-2:])
    return (name_in(record) or _name_referred_to(state, source)) if is_listed else ""


def _name_referred_to(state: Any, source: Source) -> str:
    """A shelf's entry shows as the book whose id it holds."""
    record, app = source.record(state), value_at(state, source.address[:2])
    ids = (
        [value for key, value in record.items() if key != "id" and names_an_id((key,))]
        if isinstance(record, dict)
        else []
    )
    records = (own for each in app.values() if isinstance(each, list) for own in each if name_in(own))
    return next((name_in(each) for each in records if each.get("id") in ids), "")
