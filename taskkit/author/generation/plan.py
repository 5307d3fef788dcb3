"""The tasks of a run, in the order in which `--count` takes them: every family and every app in turn."""

from __future__ import annotations

from collections import Counter, defaultdict, deque
from collections.abc import Callable, Hashable, Sequence
from random import Random

from taskkit.author.families import Family
from taskkit.author.fragments.fragment import Kind
from taskkit.author.generation.blueprints import Blueprint, Stock, blueprints

# A share of fewer tasks than this says nothing about variety.
_ALWAYS_ALLOWED = 12
_EVERY = 5


def demand_of(families: Sequence[Family], most: int | None = None) -> dict[Kind, int | None]:
    """The kinds of goal to learn, and at most how many of each for one app. No more than `most` are."""
    limits: defaultdict[Kind, list[int | None]] = defaultdict(list)
    for recipe in (family.recipe for family in families):
        for wanted in recipe.goals:
            for kind in wanted.kinds:
                limits[kind].append(recipe.per_app if recipe.shape == "single" and not wanted.match else None)
    needed = {kind: None if None in each else max(filter(None, each)) for kind, each in limits.items()}
    return {kind: min(filter(None, (own, most)), default=None) for kind, own in needed.items()}


def plan(families: Sequence[Family], stock: Stock, *, balanced: bool) -> list[Blueprint]:
    """No two have the same judge. If `balanced`, no family has more than its share."""
    uses: Counter[str] = Counter()
    planned: dict[str, Blueprint] = {}
    for family in sorted(families, key=_precedence):
        for app in stock.goals:
            for blueprint in blueprints(family, app, stock, uses):
                planned.setdefault(blueprint.goal.judge, blueprint)
    rng = Random(stock.seed)
    # A goal that is part of no other task comes first, so that it is the last to be left out.
    shuffled = sorted(
        rng.sample([*planned.values()], len(planned)), key=lambda each: uses[each.goal.judge] > 0
    )
    by_family = [[each for each in shuffled if each.family is family] for family in families]
    by_family = [_spread(own, lambda each: each.goal.apps[0]) for own in by_family]
    if balanced:
        _trim_to_shares(by_family)
    return _in_turns([_mostly_for_training(own) for own in rng.sample(by_family, len(by_family))])


def _mostly_for_training(own: Sequence[Blueprint]) -> list[Blueprint]:
    """Any beginning of it gives each app four tasks for training to one for testing, if it can."""
    queues: defaultdict[tuple[str, str], deque[Blueprint]] = defaultdict(deque)
    for each in own:
        queues[each.goal.apps[0], each.side].append(each)
    taken, ordered = Counter[str](), []
    for app in (each.goal.apps[0] for each in own):
        taken[app] += 1
        train, test = queues[app, "train"], queues[app, "test"]
        ordered.append((test if not train or (test and taken[app] % _EVERY == 3) else train).popleft())
    return ordered


def _precedence(family: Family) -> tuple[bool, bool]:
    """Of two families that would judge alike, the more particular one gets the task."""
    goals = family.recipe.goals
    return not any(each.match for each in goals), not any("search" in each.kinds for each in goals)


def _spread(own: Sequence[Blueprint], group: Callable[[Blueprint], Hashable]) -> list[Blueprint]:
    """An order of which any beginning has each group in proportion, and its first member early."""
    sizes = Counter(map(group, own))
    seen: Counter[Hashable] = Counter()
    places = []
    for blueprint in own:
        places.append(seen[group(blueprint)] / sizes[group(blueprint)])
        seen[group(blueprint)] += 1
    return [own[at] for at in sorted(range(len(own)), key=places.__getitem__)]


def _trim_to_shares(by_family: Sequence[list[Blueprint]]) -> None:
    """From the end, and first those whose actions other tasks take too."""
    takers = Counter(action for own in by_family for each in own for action in _actions(each))
    while own := _over_its_share(by_family):
        spare = (at for at in reversed(range(len(own))) if all(takers[a] > 1 for a in _actions(own[at])))
        takers.subtract(_actions(own.pop(next(spare, -1))))


def _over_its_share(by_family: Sequence[list[Blueprint]]) -> list[Blueprint] | None:
    total = sum(map(len, by_family))
    large = (own for own in by_family if len(own) > _ALWAYS_ALLOWED and not own[0].goal.pattern)
    return next((own for own in large if len(own) > own[0].family.recipe.share * total), None)


def _actions(blueprint: Blueprint) -> set[tuple[str, str]]:
    return {(mark.app, action) for mark in blueprint.goal.marks for action in mark.actions}


def _in_turns(lists: Sequence[Sequence[Blueprint]]) -> list[Blueprint]:
    return [own[at] for at in range(max(map(len, lists), default=0)) for own in lists if at < len(own)]
