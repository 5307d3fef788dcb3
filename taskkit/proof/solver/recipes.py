"""The steps of an operation as a guide on pages where its model does not know them.

A song has the same menu among the results of a search as on the first page, under a like tag.
"""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from dataclasses import dataclass

from taskkit.phone.records import Control
from taskkit.phone.steps import Step


@dataclass(frozen=True)
class Recipe:
    steps: Sequence[Step]
    is_exact: bool = False
    """Its values would meet a check, if only its first steps could be taken."""

    @property
    def types(self) -> bool:
        return any("value" in each.params for each in self.steps)

    def credit(self, last: Step | None, step: Step) -> float:
        """1 if `step` comes after `last` in it, a half if it comes elsewhere."""
        places = [at for at, own in enumerate(self.steps) if _are_alike(own, step)]
        follows = last is not None and any(at and _are_alike(self.steps[at - 1], last) for at in places)
        return 1.0 if follows else 0.5 * bool(places)

    def endings(self, page: Sequence[Control]) -> Iterator[Sequence[Step]]:
        """What is left of it from each step that the page offers."""
        for at, step in enumerate(self.steps if self.is_exact else ()):
            if any(each.step and _aim_of(each.step) == _aim_of(step) for each in page):
                yield self.steps[at:]


def _are_alike(one: Step, other: Step) -> bool:
    if one.id.startswith("system."):
        return one.id in ("system.tap", "system.type") and _aim_of(one, "row", "index") == _aim_of(
            other, "row", "index"
        )
    return one.id.split(".")[-2:] == other.id.split(".")[-2:]


def _aim_of(step: Step, *ignored: str) -> tuple[str, dict[str, str]]:
    return step.id, {key: str(own) for key, own in step.params.items() if key not in ("value", *ignored)}
