"""The aim of passing the pages from which an answer can be read or worked out.

A page shows a value only if changing the value changes the page.
"""

from __future__ import annotations

from collections.abc import Awaitable, Callable, Mapping, Sequence
from typing import Any

from taskkit.proof.bench import Bench
from taskkit.proof.phrases import shown
from taskkit.proof.runs import Rows
from taskkit.proof.solver.clues import Clues
from taskkit.proof.solver.facts import Fact
from taskkit.proof.solver.search import Standing
from taskkit.proof.solver.trail import Trail
from taskkit.proof.sources import Source, name_in, renaming
from taskkit.proof.spellings import is_distinctive, shows
from taskkit.proof.views import View
from taskkit.state.edits import GONE, value_at

MAX_REFUTED = 3
_NEARBY_ROWS = 5

Allows = Callable[[View], Awaitable[bool]]
"""Whether the phone may be left like that."""


class Reading:
    def __init__(self, bench: Bench, facts: Sequence[Fact], clues: Clues, allows: Allows) -> None:
        self._bench = bench
        self._facts = facts
        self._clues = clues
        self._allows = allows
        self._state = bench.instance.baseline.state
        self._refuted: set[str] = set()
        self.is_hopeless = False

    def __str__(self) -> str:
        return shown(", ".join(item for fact in self._facts for item in fact.items))

    @property
    def sources(self) -> list[Source]:
        return [source for fact in self._facts for source in fact.sources]

    async def rate(self, trail: Trail) -> Standing | None:
        return Standing(await self.is_read(trail), self._clues) if await self._allows(trail.view) else None

    async def is_read(self, trail: Trail) -> bool:
        pages = [hop.view.rows for hop in trail.hops if hop.app]
        showing = [[page for page in pages if self._seems_shown(fact, page)] for fact in self._facts]
        if not all(showing) or (key := repr([found[-1] for found in showing])) in self._refuted:
            return False
        if not all(fact.sources or self._is_about_the_subject(trail) for fact in self._facts):
            return False
        doubted = [fact for fact in self._facts if not any(self._is_labelled(fact, page) for page in pages)]
        for fact, source in {s.address: (f, s) for f in doubted for s in f.sources}.values():
            if not (
                await changes_a_page(self._bench, trail, source) or await self._mirrors(trail, fact, source)
            ):
                self._refuted.add(key)
                self.is_hopeless = len(self._refuted) >= MAX_REFUTED
                return False
        return True

    async def _mirrors(self, trail: Trail, fact: Fact, source: Source) -> bool:
        """Whether the last page has the fact's records from a copy that the state only mirrors."""
        page, records = trail.view.rows, [each.record(self._state) for each in fact.sources]
        if not all(shows(page, name_in(each)) for each in records) or (
            fact.is_copied and not shows(page, fact.items)
        ):
            return False
        return await is_mirrored(self._bench, trail, source)

    def _seems_shown(self, fact: Fact, page: Rows) -> bool:
        if not fact.is_said and shows(page, fact.items):
            return True
        if not fact.sources or (fact.is_copied_text and not fact.is_said):
            return False
        return all(
            any(shows(page, sign) for sign in signs_of(self._state, source)) for source in fact.sources
        )

    def _is_labelled(self, fact: Fact, page: Rows) -> bool:
        """Whether it stands beside the name of the one record that it comes from, which the task asks about.

        That also serves for a catalogue that the state only mirrors, where a change reaches no page.
        """
        records = {source.address[:-1] for source in fact.sources if source.other is not GONE}
        if fact.is_said or not records or not fact.is_telling:
            return False
        asked = {value.text for value in self._clues.values if value.is_said and not value.is_number}
        held = [value_at(self._state, record) for record in records]
        names = [name for name in asked if all(isinstance(r, dict) and name in r.values() for r in held)]
        spans = (page[at : at + _NEARBY_ROWS] for at in range(len(page)))
        return any(shows(span, [name, *fact.items]) for span in spans for name in names)

    def _is_about_the_subject(self, trail: Trail) -> bool:
        """An answer with no source must stand on a page that names what was asked about."""
        names = [
            value.text for value in self._clues.values if value.is_said and value.role and not value.is_number
        ]
        return len(trail.hops) > 1 and any(
            all(shows(hop.view.rows, name) for name in names)
            for hop in trail.hops
            if any(shows(hop.view.rows, fact.items) for fact in self._facts)
        )


def signs_of(state: Any, source: Source) -> list[Any]:
    """The value, or the texts by which its record may be known."""
    record = source.record(state)
    is_record = isinstance(record, dict) and any(isinstance(part, int) for part in source.address[-2:])
    names = [text for text in record.values() if isinstance(text, str)] if is_record else []
    return [*([] if source.other is GONE else [source.value]), *filter(is_distinctive, names)]


async def changes_a_page(bench: Bench, trail: Trail, source: Source) -> bool:
    pages = await _pages_with(bench, trail, source.patch(bench.instance.baseline.state))
    # The pages must not differ of their own accord, as a clock's do.
    return bool(pages) and pages != await _pages_with(bench, trail, {})


async def is_mirrored(bench: Bench, trail: Trail, source: Source) -> bool:
    """Whether a page names the value's record, and keeps that name when the state has another."""
    state = bench.instance.baseline.state
    name = name_in(source.record(state))
    if not (is_distinctive(name) and any(shows(hop.view.rows, name) for hop in trail.hops)):
        return False
    pages = await _pages_with(bench, trail, renaming(state, source).patch(state))
    return pages is None or (bool(pages) and pages == await _pages_with(bench, trail, {}))


async def _pages_with(bench: Bench, trail: Trail, patch: Mapping[str, Any]) -> list[Rows] | None:
    return await bench.pages(trail.steps, patch, [hop.view.rows for hop in trail.hops if hop.app])
