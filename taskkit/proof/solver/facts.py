"""An answer, with the places in the state that a page must depend on to show it."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import dataclass

from taskkit.proof.sources import Source
from taskkit.proof.spellings import NUMBER, is_distinctive, spells
from taskkit.state.edits import GONE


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
    def is_copied_text(self) -> bool:
        """If so, a page must spell it. A number may be shown in another unit."""
        return any(_holds(s, self.items) and not NUMBER.fullmatch(str(s.value)) for s in self.sources)

    @property
    def is_telling(self) -> bool:
        """Whether it is unlikely to stand in a given place by chance."""
        return all(is_distinctive(item) or (self.is_copied and len(item) > 1) for item in self.items)

    @property
    def can_be_traced(self) -> bool:
        """Without a source, only an answer that no page would show by chance."""
        return bool(self.sources) or (not self.is_said and any(map(is_distinctive, self.items)))


def facts_of(answers: Sequence[str], sources: Sequence[Source], instruction: str) -> list[Fact]:
    """The items of an answer stand on lines of their own."""
    facts = []
    for position, answer in enumerate(answers):
        items = tuple(line for line in answer.split("\n") if line.strip())
        own = [source for source in sources if position in source.positions]
        own = [source for source in own if source.other is not GONE] or own
        copied = [source for source in own if _holds(source, items)][:1]
        sample = {
            source.address: source for source in [*copied, *own[:1], *own[-1:], *own[len(own) // 2 :][:1]]
        }
        is_said = all(spells(instruction, item) and not NUMBER.fullmatch(item) for item in items)
        facts.append(Fact(items, tuple(sample.values())[:3], is_said))
    if sources or any(each.is_said for each in facts) or all(each.can_be_traced for each in facts):
        return facts
    # A short answer from the app's own data is known by standing on one page with a longer one.
    return [Fact(tuple(item for each in facts for item in each.items), (), is_said=False)]


def _holds(source: Source, items: Sequence[str]) -> bool:
    return source.other is not GONE and any(spells(str(source.value), item) for item in items)
