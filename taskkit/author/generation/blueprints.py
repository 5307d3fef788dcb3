"""Which goals a family makes its tasks of."""

from __future__ import annotations

from collections import Counter
from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass, field
from functools import partial
from itertools import islice
from random import Random

from taskkit.author.families import FAMILY_FILE, FEWEST_PHRASINGS, Family
from taskkit.author.fragments.fragment import Fragment
from taskkit.author.generation.shapes import (
    Composed,
    Setting,
    alone,
    are_independent,
    can_share_a_task,
    compose,
    is_beside,
)
from taskkit.author.generation.sides import Sides
from taskkit.author.patterns.composer import Composer
from taskkit.base.errors import TaskkitError
from taskkit.program.lexicon import Lexicon
from taskkit.program.schema import AppSchema
from taskkit.workspace.ledger import Side, compositions_of

# Unless a family sets its own limit lower, it makes a task for so many of the goals that it could take.
_GOALS_A_TASK = {"together": 2.5, "condition": 3, "handover": 0.4, "act_then_ask": 1}
_ATTEMPTS = 30


@dataclass(frozen=True)
class Blueprint:
    """A task, before it has a name and a file."""

    family: Family
    goal: Fragment
    program: str
    side: Side


@dataclass(frozen=True)
class Stock:
    """What tasks are made of."""

    goals: Mapping[str, Sequence[Fragment]]
    lexicons: Mapping[str, Lexicon]
    languages: Mapping[str, str]
    app_names: dict[str, str]
    sides: Sides
    seed: int
    schemas: Mapping[str, AppSchema] = field(default_factory=dict)


def blueprints(family: Family, app: str, stock: Stock, uses: Counter[str]) -> Iterator[Blueprint]:
    """The family's tasks that start in this app. `uses` counts how often each goal was joined with others."""
    frames = family.frames(stock.languages[app])
    if frames is None:
        return
    subjects = Counter(
        goal.slots["subject"] for goal in stock.goals[app] if "subject" in goal.slots and not goal.asked
    )
    setting = Setting(
        stock.lexicons[app], stock.app_names, Random(f"{stock.seed} {family.name} {app}"), subjects
    )
    places = family.recipe.goals
    pool = [goal for goal in stock.goals[app] if places and places[0].takes(goal)]
    found: Iterable[Composed | None]
    if not places:
        found = _of_patterns(family, app, stock, setting.rng) if app in stock.schemas else ()
    elif len(places) > 1:
        found = _Composer(family, app, stock, setting, uses).tasks(pool)
    else:
        found = (alone(goal, setting) for goal in pool[: family.recipe.per_app])
    for composed in found:
        if composed and (side := _side_of(composed.whole, stock.sides)):
            yield Blueprint(family, composed.whole, composed.program(frames, stock.seed), side)


def _of_patterns(family: Family, app: str, stock: Stock, rng: Random) -> Iterator[Composed]:
    patterns, language = family.library.patterns, stock.languages[app]
    apps = [schema for other, schema in stock.schemas.items() if stock.languages[other] == language]
    parts = [*family.recipe.parts, *patterns.parts]
    stated = family.library.lists_of(stock.schemas[app].model)
    composer = Composer(patterns, parts, language, stock.schemas[app], apps, rng, stated)
    try:
        for draft in islice(composer.drafts(family.recipe.patterns), family.recipe.per_app):
            said = [composer.slots(draft, turn) for turn in range(FEWEST_PHRASINGS)]
            yield Composed(composer.fragment(draft), partial(_in_turn, said))
    except TaskkitError as error:
        error.file = error.file or family.library.find(f"{family.name}/{FAMILY_FILE}")
        raise


def _in_turn(slots: Sequence[dict[str, str]], number: int) -> dict[str, str]:
    return slots[number % len(slots)]


class _Composer:
    def __init__(self, family: Family, app: str, stock: Stock, setting: Setting, uses: Counter[str]) -> None:
        self._recipe = family.recipe
        self._sides = stock.sides
        self._setting = setting
        self._uses = uses
        crosses = family.recipe.shape == "handover"
        apps = [
            other
            for other in stock.goals
            if (other != app) == crosses and stock.languages[other] == stock.languages[app]
        ]
        self._partners = [goal for other in apps for goal in stock.goals[other] if can_share_a_task(goal)]
        self._judges: set[str] = set()

    def tasks(self, pool: list[Fragment]) -> Iterator[Composed | None]:
        pool = [goal for goal in pool if can_share_a_task(goal)]
        wanted = -int(-len(pool) // _GOALS_A_TASK[self._recipe.shape])
        for number in range(min(wanted, self._recipe.per_app or wanted)):
            length = self._recipe.actions[number % len(self._recipe.actions)]
            firsts = self._ranked(pool, [])[:_ATTEMPTS]
            yield next(filter(None, (self._completed([first], length) for first in firsts)), None)

    def _completed(self, parts: list[Fragment], length: int) -> Composed | None:
        places = self._recipe.goals[len(parts) :]
        if not places or places[0].optional:
            beside = [each.beside for each in self._recipe.goals]
            composed = compose(self._recipe.shape, parts, self._setting, beside)
            if composed is None:
                return None
            is_short = bool(places) and composed.whole.agent_actions < length
            return (is_short and self._extended(parts, length)) or self._accepted(composed, parts)
        return self._extended(parts, length)

    def _extended(self, parts: list[Fragment], length: int) -> Composed | None:
        place, *later = self._recipe.goals[len(parts) :]
        side = _side_of(parts[0], self._sides)
        stands_alone = self._recipe.shape == "together"

        def goes_with(goal: Fragment, part: Fragment) -> bool:
            if place.beside and goal.listed and part.listed:
                return {*goal.marks[0].paths}.isdisjoint(part.marks[0].paths)
            return self._recipe.shape == "act_then_ask" or are_independent(goal, part)

        fitting = [
            goal
            for goal in self._partners
            if place.takes(goal)
            and (not stands_alone or _side_of(goal, self._sides) == side)
            and (not place.beside or is_beside(goal, parts[0]))
            and all(goes_with(goal, part) for part in parts)
        ]
        tried = self._ranked(fitting, parts)[: _ATTEMPTS if not later else 3]
        return next(filter(None, (self._completed([*parts, goal], length) for goal in tried)), None)

    def _accepted(self, composed: Composed, parts: list[Fragment]) -> Composed | None:
        if composed.whole.judge in self._judges or not _side_of(composed.whole, self._sides):
            return None
        self._judges.add(composed.whole.judge)
        self._uses.update(part.judge for part in parts)
        return composed

    def _ranked(self, goals: Sequence[Fragment], beside: Sequence[Fragment]) -> list[Fragment]:
        """The least used first; of those, the least like the goals that they would join."""

        def rank(goal: Fragment) -> tuple[bool, int, int]:
            likeness = sum((goal.kind == part.kind) + (goal.page == part.page) for part in beside)
            # The system's shared stores are reset by reloading the page, which makes every run slow.
            is_slow = any(path.startswith("os.") for path in goal.changes)
            return is_slow, self._uses[goal.judge], likeness

        return sorted(self._setting.rng.sample(goals, len(goals)), key=rank)


def _side_of(goal: Fragment, sides: Sides) -> Side | None:
    """None if its parts belong to different splits."""
    found = {sides.side_of(mark) for mark in compositions_of(goal.marks, goal.pattern)}
    return found.pop() if len(found) == 1 else None
