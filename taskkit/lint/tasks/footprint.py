"""What a task asks, judges and does, as far as its source tells."""

from __future__ import annotations

import ast
import re
from collections.abc import Iterable, Iterator
from contextlib import suppress
from dataclasses import dataclass

from taskkit.base.errors import TaskkitError
from taskkit.lint.tasks.definitions import Function
from taskkit.lint.tasks.flow import Follower, Uses, possible_draws
from taskkit.lint.tasks.flow_values import ANY, Given, Keys, Part, home_of, inside, keys_of, parts, texts
from taskkit.lint.tasks.model import Task
from taskkit.lint.tasks.state_draws import placeholders
from taskkit.lint.tasks.state_paths import ROUTE, answer_slots, written_paths
from taskkit.sdk import roots
from taskkit.sdk.placeholders import fill_path
from taskkit.state.paths import render

# A path does not tell a new record from a removed one. Capabilities and the names in the code do.
_ADDING = re.compile(r"\b(add|added|create|created|new|send|sent|publish|published)\b")
_REMOVING = re.compile(
    r"\b(delet\w+|remov\w+|cleared|cancel\w*|no longer"
    r"|un(follow|like|collect|subscribe|fav|save|bookmark)\w*)\b"
)


@dataclass(frozen=True)
class Footprint:
    id: str
    apps: tuple[str, ...]
    routes: frozenset[str]
    """Where it has to end."""
    asked: frozenset[Keys]
    """What the agent has to read, to answer with it or to carry it into another app."""
    changed: frozenset[Keys]
    """What the judge looks at, of all that may change."""
    allowed: frozenset[Keys]
    """What may change, if nothing of the judge could be followed and it is no question."""
    steps: frozenset[str]
    adds: bool
    removes_from: frozenset[Keys]
    """The apps and providers in which it deletes something."""


def footprint_of(task: Task) -> Footprint:
    apps = task.apps or ()
    judge = Follower(task)
    methods = [method for name in ("check_goals", "is_successful") if (method := task.method(name))]
    for method in methods:
        judge.run(method, Given.TASK, Given.INPUT)
    criteria = {keys_of(path) for path in _written(task, "criteria")}
    allowed = set(_allowed(task))
    looked_at = {keys for keys in judge.uses.final if any(is_within(keys, each) for each in allowed)}
    routes = set(_route_criteria(task)) | set(_route_literals(methods) if judge.uses.reads_route else ())
    asked, changed = {*_answers(task), *judge.uses.told}, criteria | looked_at
    is_question = getattr(task.attribute("objective"), "data", None) == "query"
    capabilities = _texts_in(task, "capabilities")
    removed_from = _removed_from(task, judge.uses, changed | allowed)
    only_alters = len(apps) <= 1 and (removed_from or {"edit", "settings"} & set(capabilities))
    names = [task.name, *capabilities, *(name for name, _ in judge.uses.functions)]
    return Footprint(
        task.id,
        apps,
        routes=frozenset(routes),
        asked=frozenset(asked),
        changed=frozenset(changed),
        allowed=frozenset(() if changed or asked or routes or is_question else allowed),
        steps=frozenset(step for text in _step_ids(task) for step in _spellings(task, text)),
        adds=_says(_ADDING, names) or not only_alters,
        removes_from=frozenset(removed_from),
    )


def is_within(keys: Keys, outer: Keys) -> bool:
    """Whether `keys` is `outer` or lies under it. A `*` of `outer` stands for any key."""
    return len(keys) >= len(outer) and all(b in (a, ANY) for a, b in zip(keys, outer, strict=False))


def _spellings(task: Task, text: str) -> Iterator[str]:
    """The text with each value of its placeholders, or as it is if they cannot be told."""
    for draw in possible_draws(task, placeholders(text)):
        try:
            yield fill_path(text, draw)
        except (TaskkitError, ValueError):
            yield text


def _written(task: Task, attribute: str) -> Iterator[str]:
    root = roots.in_app if attribute == "answer" else roots.of_criterion
    for path in written_paths(task, "answer" if attribute == "answer" else "criteria"):
        with suppress(TaskkitError):
            yield from (root(text, task.apps or ()) for text in _spellings(task, path.text))


def _allowed(task: Task) -> Iterator[Keys]:
    written = [path.text for path in written_paths(task, "expected_changes")]
    if method := task.method("get_expected_changes"):
        written += texts(inside(Follower(task).run(method, Given.TASK, Given.INPUT)))
    for text in written:
        for spelling in _spellings(task, text):
            if keys := keys_of(roots.of_expected_change(spelling, task.apps or ())):
                yield keys


def _answers(task: Task) -> Iterator[Keys]:
    yield from map(keys_of, _written(task, "answer"))
    follower = Follower(task)
    for name in ("get_answer", "get_expected_response"):
        if method := task.method(name):
            yield from (part.keys for part in parts(follower.run(method, Given.TASK, Given.INPUT)))
    for slot in answer_slots(task):
        if isinstance(slot.data, Function):
            yield from (part.keys for part in parts(follower.run(slot.data, Given.TASK, Part(("apps",)))))


def _route_criteria(task: Task) -> Iterator[str]:
    criteria = task.attribute("criteria")
    route = criteria.get(ROUTE) if criteria else None
    for value in route.walk() if route else ():
        yield from _spellings(task, value.text) if value.text else ()


def _route_literals(methods: Iterable[Function]) -> Iterator[str]:
    for node in (node for method in methods for node in method.nodes):
        if isinstance(node, ast.Constant) and isinstance(node.value, str) and re.match(r"/\w", node.value):
            yield node.value + "{}" * node.value.endswith("/")


def _texts_in(task: Task, attribute: str) -> list[str]:
    value = task.attribute(attribute)
    return [each.text for each in value.elements() if each.text] if value else []


def _step_ids(task: Task) -> Iterator[str]:
    solutions = task.attribute("optimal_paths")
    for solution in solutions.elements() if solutions else ():
        yield from (text for step in solution.elements() if (text := (step.get("id") or step).text))


def _removed_from(task: Task, uses: Uses, touched: set[Keys]) -> set[Keys]:
    criteria = [path for path in written_paths(task, "criteria") if path.goal and path.goal.data is None]
    found = {home_of(keys_of(render(path.segments))) for path in criteria}
    found |= {home for name, home in uses.functions if _says(_REMOVING, [name])}
    if not found and _says(_REMOVING, [task.name, *_texts_in(task, "capabilities")]):
        return set(map(home_of, touched))
    return found


def _says(pattern: re.Pattern[str], names: Iterable[str]) -> bool:
    return any(pattern.search(re.sub(r"_|(?=[A-Z])", " ", name).lower()) for name in names)
