"""A way that the search has really taken."""

from __future__ import annotations

from dataclasses import dataclass
from functools import cached_property

from taskkit.phone.steps import Step
from taskkit.proof.solver.terms import Terms
from taskkit.proof.views import View


@dataclass(frozen=True)
class Move:
    steps: tuple[Step, ...]
    score: float = 0.0
    """The logarithm of its odds against a control that nothing speaks for."""
    terms: Terms = frozenset()
    """The words that it answers to, which later moves need not."""
    picked: str | None = None
    typed: str | None = None
    confirms: bool = False
    is_choice: bool = False
    rival: Step | None = None
    """Takes a like row, if nothing in the task tells the two apart."""
    is_prescribed: bool = False
    """A recipe has it after the move before."""
    is_partial: bool = False
    """It brought a check nearer, and met none."""


@dataclass(frozen=True, eq=False)
class Trail:
    view: View
    move: Move = Move(())
    origin: Trail | None = None
    gained: bool = False
    """Whether its last move met a further check."""

    @cached_property
    def hops(self) -> list[Trail]:
        """From the start to here."""
        return [*self.origin.hops, self] if self.origin else [self]

    @cached_property
    def recent(self) -> list[Trail]:
        """From the last gain to here."""
        return [*self.origin.recent, self] if self.origin and not self.gained else [self]

    @property
    def recent_moves(self) -> list[Move]:
        return [hop.move for hop in self.recent[1:]]

    @property
    def is_fresh(self) -> bool:
        """Whether its last move changed the page, and met no check."""
        return self.origin is None or not (self.gained or self.origin.view.key == self.view.key)

    @property
    def steps(self) -> list[Step]:
        return [step for hop in self.hops for step in hop.move.steps]

    @property
    def app(self) -> str | None:
        return self.view.route.get("app")

    @property
    def route(self) -> str:
        return self.view.route.get("path", "")
