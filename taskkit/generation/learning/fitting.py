"""Trying a goal on each of its items and values, to keep those that work and learn what else they change."""

from __future__ import annotations

import re
from collections.abc import Iterator
from contextlib import suppress

from taskkit.appmodel.allow_list import allow_list, search_traces
from taskkit.appmodel.bench import Unsuitable
from taskkit.appmodel.traces import is_trace
from taskkit.base.templates import placeholders_in, sole_placeholder
from taskkit.generation.goal import Goal, Route, Row, substituted
from taskkit.generation.learning.bench import Bench
from taskkit.generation.learning.trying import Run, run_goal
from taskkit.generation.learning.values import FEWEST_TO_ASK, OPTION

LOOK_ALIKE = "add_look_alike"

_Case = tuple[int, ...]
"""A row of each variable."""


async def fitted(bench: Bench, goal: Goal) -> Goal:
    """The goal narrowed to what works. A look-alike is left out only if the app cannot do with it."""
    plain = [each for each in goal.setup if each.name != LOOK_ALIKE]
    if plain != goal.setup:
        with suppress(Unsuitable):
            return await _fitted(bench, goal)
    return await _fitted(bench, goal.but(setup=plain))


async def _fitted(bench: Bench, goal: Goal) -> Goal:
    base, first = await _working_case(bench, goal)
    runs = {base: first}
    for case in _neighbours(goal, base):
        run = await _run(bench, goal, case)
        if not run.problem and _beyond(goal, case, run) <= _beyond(goal, base, first):
            runs[case] = run
    variables = []
    for at, variable in enumerate(goal.variables):
        kept = sorted({case[at] for case in runs})
        if variable.draw and len(kept) < len(variable.rows):
            raise Unsuitable("it works for some made-up values and not for others")
        if len(kept) < (FEWEST_TO_ASK if goal.carries == OPTION else 2 if goal.kind == "option" else 1):
            raise Unsuitable("too few of its options work")
        variables.append(variable.keeping(kept))
    costs = [max(run.costs[at] for run in runs.values()) for at in range(len(goal.steps))]
    longest = max((run.costs for run in runs.values()), key=len)[len(costs) :]
    legs = []
    for leg in goal.legs:
        legs.append(leg.model_copy(update={"actions": sum(longest[: len(leg.steps)])}))
        longest = longest[len(leg.steps) :]
    allowed = _allowed(goal, runs) + (search_traces(bench.state, bench.app.id) if goal.item else [])
    return goal.but(
        variables=variables,
        legs=legs,
        allowed=list(dict.fromkeys(allowed)),
        route=Route(pages=first.pages, costs=costs, retreat=first.retreat, exits=first.exits),
        screens={bench.app.id: list(dict.fromkeys(bench.node_at(route).id for route in first.routes))},
    ).fixed(lambda variable: 0 if len(variable.rows) == 1 else None)


async def _working_case(bench: Bench, goal: Goal) -> tuple[_Case, Run]:
    first = (0,) * len(goal.variables)
    problems = []
    for case in (first, *_neighbours(goal, first, listed_only=True)):
        run = await _run(bench, goal, case, retreats=True)
        if not run.problem:
            return case, run
        problems.append(run.problem)
    raise Unsuitable(problems[0])


def _neighbours(goal: Goal, base: _Case, *, listed_only: bool = False) -> Iterator[_Case]:
    """The cases that differ from `base` in one variable."""
    for at, variable in enumerate(goal.variables):
        for row in range(len(variable.rows)):
            if row != base[at] and not (listed_only and variable.draw):
                yield (*base[:at], row, *base[at + 1 :])


def _values(goal: Goal, case: _Case) -> Row:
    return {
        k: v
        for variable, row in zip(goal.variables, case, strict=True)
        for k, v in variable.rows[row].items()
    }


async def _run(bench: Bench, goal: Goal, case: _Case, *, retreats: bool = False) -> Run:
    values = _values(goal, case)
    run = await run_goal(bench, goal, values, retreats=retreats)
    page = "\n".join(run.texts)
    for text in [] if run.problem else substituted(goal.shown, values, finally_=True):
        if not re.search(rf"(?<![0-9]){re.escape(str(text))}(?![0-9])", page):
            return Run(problem="the page does not show the value as it is stored")
    return run


def _allowed(goal: Goal, runs: dict[_Case, Run]) -> list[str]:
    name = sole_placeholder(goal.item.id) if goal.item else None
    pairs = [
        (run.warnings, {str(_values(goal, case)[name]): name} if name else {}) for case, run in runs.items()
    ]
    return allow_list(pairs, "")


def _beyond(goal: Goal, case: _Case, run: Run) -> set[str]:
    """What an item changes beyond itself. One allow-list for unlike items would excuse too much for each."""
    varies_item = goal.item and sole_placeholder(goal.item.id)
    paths = _allowed(goal, {case: run}) if varies_item else []
    return {path for path in paths if not any(placeholders_in(path)) and not is_trace(path)}
