"""The aim of passing the pages from which an answer can be read or worked out.

A page shows a value only if changing the value changes the page.
"""

from __future__ import annotations

from collections.abc import Awaitable, Callable, Sequence
from dataclasses import dataclass
from typing import Any

from taskkit.proof.phrases import shown
from taskkit.proof.runs import Rows
from taskkit.proof.spelling import NUMBER, shows, spells
from taskkit.solve.bench import Bench
from taskkit.solve.clues import Clues
from taskkit.solve.search import Standing
from taskkit.solve.sources import Source
from taskkit.solve.trail import Trail
from taskkit.solve.views import View
from taskkit.state.editing import GONE, value_at

_MIN_DIGITS = 4


@dataclass(frozen=True)
class Fact:
    """One answer, and some of the places that it comes from."""

    items: tuple[str, ...]
    sources: tuple[Source, ...]
    is_said: bool
    """The instruction has it too, as in "A or B?", so that seeing it tells nothing."""

    @property
    def is_copied(self) -> bool:
        return any(_holds(source, self.items) for source in self.sources)

    @property
    def can_be_traced(self) -> bool:
        """Without a source, only an answer that no page would show by chance."""
        return bool(self.sources) or (not self.is_said and all(map(_is_distinctive, self.items)))


def facts_of(answers: Sequence[str], sources: Sequence[Source], instruction: str) -> list[Fact]:
    """The items of an answer stand on lines of their own."""
    facts = []
    for position, answer in enumerate(answers):
        items = tuple(line for line in answer.split("\n") if line.strip())
        own = [source for source in sources if position in source.positions]
        own = [source for source in own if source.other is not GONE] or own
        copied = [source for source in own if _holds(source, items)][:1]
        sample = {source.address: source for source in [*copied, *own[:1], *own[-1:], *own[len(own) // 2 :][:1]]}
        is_said = all(spells(instruction, item) and not NUMBER.fullmatch(item) for item in items)
        facts.append(Fact(items, tuple(sample.values())[:3], is_said))
    return facts


class Reading:
    def __init__(
        self, bench: Bench, facts: Sequence[Fact], clues: Clues, allows: Callable[[View], Awaitable[bool]]
    ) -> None:
        """`allows` says whether the phone may be left like that."""
        self._bench = bench
        self._facts = facts
        self._clues = clues
        self._allows = allows
        self._state = bench.instance.baseline.state
        self._refuted: set[str] = set()

    def __str__(self) -> str:
        return shown(", ".join(item for fact in self._facts for item in fact.items))

    async def rate(self, trail: Trail) -> Standing | None:
        is_allowed = await self._allows(trail.view)
        return Standing(is_allowed and await self.is_read(trail), self._clues, strays=2 * (not is_allowed))

    async def is_read(self, trail: Trail) -> bool:
        pages = [hop.view.rows for hop in trail.hops if hop.app]
        showing = [[page for page in pages if self._seems_shown(fact, page)] for fact in self._facts]
        if not all(showing) or (key := repr([found[-1] for found in showing])) in self._refuted:
            return False
        if not all(fact.sources or self._is_about_the_subject(trail) for fact in self._facts):
            return False
        for source in {s.address: s for fact in self._facts for s in fact.sources}.values():
            if not await self._changes_a_page(trail, source):
                self._refuted.add(key)
                return False
        return True

    def _seems_shown(self, fact: Fact, page: Rows) -> bool:
        if not fact.is_said and shows(page, fact.items):
            return True
        if not fact.sources or (fact.is_copied and not fact.is_said):
            return False
        return all(any(shows(page, sign) for sign in self._signs_of(source)) for source in fact.sources)

    def _signs_of(self, source: Source) -> list[Any]:
        """The value, or the texts by which its record may be known."""
        record = source.value if source.other is GONE else value_at(self._state, source.address[:-1])
        is_record = isinstance(record, dict) and any(isinstance(part, int) for part in source.address[-2:])
        names = [text for text in record.values() if isinstance(text, str)] if is_record else []
        return [*([] if source.other is GONE else [source.value]), *filter(_is_distinctive, names)]

    def _is_about_the_subject(self, trail: Trail) -> bool:
        """An answer with no source must stand on a page that names what was asked about."""
        names = [value.text for value in self._clues.values if value.is_said and value.role and not value.is_number]
        return any(
            all(shows(hop.view.rows, name) for name in names)
            for hop in trail.hops
            if any(shows(hop.view.rows, fact.items) for fact in self._facts)
        )

    async def _changes_a_page(self, trail: Trail, source: Source) -> bool:
        pages = await self._bench.pages(trail.steps, source.patch(self._state))
        known = [hop.view.rows for hop in trail.hops if hop.app]
        if pages is None or all(page in pages for page in known):
            return False
        # The pages must not differ of their own accord, as a clock's do.
        return pages != await self._bench.pages(trail.steps, {})


def _holds(source: Source, items: Sequence[str]) -> bool:
    return source.other is not GONE and any(spells(str(source.value), item) for item in items)


def _is_distinctive(text: str) -> bool:
    if NUMBER.fullmatch(text):
        return sum(map(str.isdigit, text)) >= _MIN_DIGITS or (text.startswith("0") and text.isdigit() and len(text) > 2)
    return len(text) >= (4 if text.isascii() else 2)
