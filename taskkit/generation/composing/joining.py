"""Putting goals one after another: whether they can share a task, and the steps from one to the next."""

from __future__ import annotations

import re
from dataclasses import dataclass
from itertools import count

from taskkit.appmodel.traces import is_trace
from taskkit.base.templates import placeholders_in
from taskkit.codegen.names import words
from taskkit.generation.goal import Goal, Route, StepData


@dataclass(frozen=True)
class Passage:
    back: list[StepData]
    skipped: int
    """How many of the next goal's steps only lead to where `back` ends."""


def steps_between(done: Goal, following: Goal) -> Passage | None:
    """The shortest way from the end of one goal onto the walk of another, in the same app."""
    stops = [done.route.pages[-1], *(page for _, page in done.route.retreat)]
    back = [step for step, _ in done.route.retreat]
    walk = following.route.pages[: _walking(following) + 1]
    # Of several stops on one page, all but the last have a dialog or the keyboard open.
    found = [
        Passage(back[:at], walk.index(page))
        for at, page in enumerate(stops)
        if page in walk and stops[at + 1 : at + 2] != [page]
    ]
    if following.steps and _name_of(following.steps[0]) in done.route.exits:
        found.append(Passage(back[: -1 if back and back[-1] != "system.back" else None], 0))
    return min(found, key=lambda passage: len(passage.back) - passage.skipped, default=None)


def are_independent(one: Goal, other: Goal) -> bool:
    """Whether neither sets up, judges or changes what the other does."""
    return not any(
        f"{mine}.".startswith(f"{theirs}.") or f"{theirs}.".startswith(f"{mine}.")
        for mine in _footprint(one)
        for theirs in _footprint(other)
    )


def can_share_a_task(goal: Goal) -> bool:
    """Another language would change the words of the goals that follow."""
    return not {"language", "locale"} & {word for mark in goal.marks for word in words(" ".join(mark.paths))}


def apart_from(goal: Goal, taken: list[str]) -> Goal:
    """The goal with other names for the parameters that are taken."""
    for number in count(2):
        names = {name: f"{name}_{number}" for name in goal.parameters if name in taken}
        if not {*names.values()} & {*taken, *goal.parameters}:
            return goal.renamed(names)
    raise AssertionError


def followed_by(done: Goal, following: Goal) -> Goal | None:
    """One goal that is both, if a way leads from the first to the second. Their parameters must differ."""
    if done.apps[-1] != following.apps[0]:
        passage = Passage([{"id": "system.open", "params": {"app": following.apps[0]}}], 0)
    elif (found := steps_between(done, following)) is None:
        return None
    else:
        passage = found
    costs = [*done.route.costs, *[1] * len(passage.back), *following.route.costs[passage.skipped :]]
    return merged(done, following).but(
        steps=[*done.steps, *passage.back, *following.steps[passage.skipped :]],
        route=Route(**{**dict(following.route), "costs": costs}),
    )


def merged(one: Goal, other: Goal) -> Goal:
    """All of both but their steps."""
    apps = {*one.screens, *other.screens}
    return one.but(
        marks=[*one.marks, *other.marks],
        capabilities=list(dict.fromkeys([*one.capabilities, *other.capabilities])),
        variables=[*one.variables, *other.variables],
        setup=[*one.setup, *other.setup],
        checks=[*one.checks, *other.checks],
        forms=one.forms | other.forms,
        questions=[*one.questions, *other.questions],
        allowed=list(dict.fromkeys([*one.allowed, *other.allowed])),
        screens={
            app: sorted({*one.screens.get(app, ()), *other.screens.get(app, ())}) for app in sorted(apps)
        },
    )


def _walking(goal: Goal) -> int:
    """How many of the first steps are the same for every value, and only walk."""
    steps = goal.steps[:-1] if goal.checks else goal.steps
    acts = (
        at
        for at, step in enumerate(steps)
        if any(placeholders_in(step)) or _name_of(step) in goal.actions or "'value'" in repr(step)
    )
    return next(acts, len(steps))


def _name_of(step: StepData) -> str:
    return step if isinstance(step, str) else str(step["params"].get("text", step["id"]))


def _footprint(goal: Goal) -> set[str]:
    """Two goals may leave the same traces. What one is judged by is no trace, whatever it is called."""

    def root(path: str) -> str:
        return re.split(r"\[|\.[{*]", path)[0]

    own = [*(each.args[0] for each in goal.setup), *(path for mark in goal.marks for path in mark.paths)]
    return {*map(root, own), *(each for each in map(root, goal.allowed) if not is_trace(each))}
