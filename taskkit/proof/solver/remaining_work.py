"""What is still to be done at the end of a trail, as far as the clues tell."""

from __future__ import annotations

from collections.abc import Sequence
from functools import cached_property

from taskkit.nav.model import Edge
from taskkit.phone.steps import Step
from taskkit.proof.solver.clues import Clues, Value
from taskkit.proof.solver.recipes import Recipe
from taskkit.proof.solver.signposts import Signposts
from taskkit.proof.solver.terms import terms_of
from taskkit.proof.solver.trail import Trail
from taskkit.proof.solver.value_controls import likeness
from taskkit.proof.spellings import is_distinctive

_SPENT = 0.4
_LONGEST_REPEAT = 3


class RemainingWork:
    def __init__(
        self, trail: Trail, clues: Clues, signposts: Signposts | None, leads: Sequence[Step]
    ) -> None:
        self.trail = trail
        self.page = trail.view.controls
        self.clues = clues
        self.signposts = signposts
        self.leads = leads
        """Steps that are likely to belong to the solution."""
        # What an unmet check still names may have to be chosen again.
        again = {value.text for value in clues.values if value.is_expected}
        self.picked = {
            hop.move.picked
            for hop in trail.hops
            if hop.app == trail.app and (hop.move.picked not in again or hop in trail.recent[1:])
        }
        self.typed = {move.typed for move in trail.recent_moves if move.typed}
        self.passed = [hop.route for hop in trail.recent[1:] if hop.app == trail.app]

    @cached_property
    def weights(self) -> dict[str, float]:
        """The task's words. Those that led here, and those of what was typed, count less."""
        moves = [*self.trail.recent_moves, *(hop.move for hop in self.trail.hops if hop.gained)]
        spent = {term for move in moves for term in move.terms}
        rarity = self.signposts.map.rarity if self.signposts else lambda _: 1.0
        used = terms_of(" ".join(filter(None, self.picked)))
        return {
            term: weight
            * rarity(term)
            * (_SPENT if term in spent else 1.0)
            * (_SPENT if term in used else 1.0)
            for term, weight in self.clues.weights.items()
        }

    @cached_property
    def recipes(self) -> list[Recipe]:
        """What met a check, or brought one nearer, may be needed again for another row."""
        gain = self.trail.recent[0]
        moves = [*gain.origin.recent_moves, gain.move][-_LONGEST_REPEAT:] if gain.origin else []
        repeat = [Recipe([each.steps[0] for each in moves])] if gain.move.is_partial or moves[1:] else []
        return [*self.clues.recipes, *repeat]

    @cached_property
    def edges(self) -> dict[Edge, float]:
        return self.signposts.edges(self.trail.route, self.passed) if self.signposts else {}

    @cached_property
    def sought(self) -> list[Value]:
        """The names of things that are there already, and were not chosen yet."""
        makes = "#create" in self.clues.weights and "#search" not in self.clues.weights
        return [
            value
            for value in self.clues.values
            if value.is_said and value.role and not value.is_number and value.text not in self.picked
            if value.is_stored
            or not (value.role & {"#body", "#message"} or (makes and "#title" in value.role))
        ]

    @cached_property
    def out_of_sight(self) -> list[Value]:
        return [
            value
            for value in self.sought
            if not any(likeness(c, value) > 0.6 for c in self.page if not c.field)
        ]

    @cached_property
    def needs_a_search(self) -> bool:
        """Whether something is named that is neither on the page nor among the user's own records."""
        is_a_setting = "#settings" in self.clues.weights
        return not is_a_setting and any(is_distinctive(v.text) and not v.is_stored for v in self.out_of_sight)

    @property
    def wants_a_menu(self) -> bool:
        """Whether the deed is one that apps keep behind a long press. A list to choose from has no menus."""
        is_behind_one = bool(self.clues.weights.keys() & {"#delete", "#mark", "#restore"})
        return is_behind_one and not self._has_opened_a_choice

    @property
    def _has_opened_a_choice(self) -> bool:
        """Whether the last tap put a sheet or a dialog in the place of all that the page offered."""
        before = self.trail.origin
        if before is None or not self._has_stayed or self.trail.move.typed:
            return False
        return not any(each.step and before.view.offers(each.step) for each in self.page if each.lines)

    @property
    def _has_stayed(self) -> bool:
        trail = self.trail
        return (
            trail.origin is not None and trail.origin.route.partition("?")[0] == trail.route.partition("?")[0]
        )

    @property
    def is_filled_in(self) -> bool:
        """Whether the page's only field has just got what a check expects."""
        expected = {each.text for each in self.clues.values if each.is_expected}
        return self.trail.move.typed in expected and sum(each.takes_text for each in self.page) == 1

    @property
    def has_draft(self) -> bool:
        """Whether something was typed or chosen that a further control may have to confirm."""
        return bool(self.typed or (self._has_stayed and not self.trail.gained))
