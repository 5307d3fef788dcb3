"""What a new task could be about, and what existing tasks already cover."""

from __future__ import annotations

import re
from collections.abc import Iterable, Sequence
from dataclasses import dataclass

from taskkit.author.fragments.fragment import Fragment
from taskkit.nav.declaration import Action
from taskkit.nav.model import NavGraph, Node
from taskkit.nav.paths import ShortestPaths
from taskkit.workspace.catalog import TaskRef
from taskkit.workspace.coverage import task_covering


@dataclass(frozen=True)
class Candidate:
    """An action, a group of options, or with no action the values that a screen shows."""

    node: Node
    actions: tuple[Action, ...] = ()

    @property
    def subject(self) -> str:
        return self.actions[0].id if self.actions else self.node.id

    @property
    def families(self) -> tuple[str, ...]:
        """The families that it may turn out to belong to."""
        if not self.actions:
            return ("read_value",)
        action = self.actions[0]
        own = {"toggle": ("set_switch",), "select": ("choose_option",), "input": ("type_value",)}.get(
            action.behavior, ("type_value", "set_switch") if action.behavior == "submit" else ("set_switch",)
        )
        if action.scope == "item" or _shows_an_item(self.node):
            return ("act_on_item",)
        return (*own, "act_on_item") if self.node.query_params else own


def candidates_for(graph: NavGraph, family: str) -> list[Candidate]:
    """The reachable candidates of a family: the plainest kinds first, and of those the nearest."""
    distance = ShortestPaths(graph).distance
    nodes = sorted(
        (node for node in graph.nodes if distance(node.id) is not None), key=lambda n: distance(n.id) or 0
    )
    if family == "read_value":
        # An item's page gives a task with parameters; tabs and dialogs mostly repeat their page.
        ranked = sorted(nodes, key=lambda node: (bool(node.search), not _shows_an_item(node)))
        return [Candidate(node) for node in ranked]
    found: dict[str, Candidate] = {}
    for node in nodes:
        for action in node.actions:
            candidate = candidate_of(node, action)
            if family in candidate.families:
                found.setdefault(candidate.subject, candidate)
    order = {"toggle": 0, "select": 1, "input": 2}
    return sorted(found.values(), key=lambda candidate: order.get(candidate.actions[0].behavior, 3))


def candidates_of_action(graph: NavGraph, action_id: str) -> list[Candidate]:
    """The action on each screen that offers it, nearest first."""
    distance = ShortestPaths(graph).distance
    places = [(node, action) for node, action in graph.actions() if action.id == action_id]
    places.sort(key=lambda place: (distance(place[0].id) is None, distance(place[0].id)))
    return [candidate_of(node, action) for node, action in places]


def candidate_of(node: Node, action: Action) -> Candidate:
    """An option stands for its whole group, and a Save button for the control whose value it saves."""
    if action.behavior == "submit" and action.scope != "item":
        group = action.id.rpartition(".")[0] + "."
        saved = (other for other in node.actions if other.behavior in ("select", "input"))
        action = next((other for other in saved if other.id.startswith(group)), action)
    if action.behavior != "select":
        return Candidate(node, (action,))
    lead = action.id.rpartition(".")[0]
    options = [
        other for other in node.actions if other.behavior == "select" and other.id.rpartition(".")[0] == lead
    ]
    return Candidate(node, tuple(options) if lead.endswith(".select") else (action,))


class Coverage:
    """A task covers the actions that its solution takes, and the state that its judge reads."""

    def __init__(self, tasks: Iterable[TaskRef], app: str) -> None:
        self._app = app
        self._tasks = [task for task in tasks if app in task.apps]

    def of_actions(self, actions: Sequence[Action]) -> TaskRef | None:
        return task_covering(self._tasks, (action.id for action in actions))

    def of_goal(self, fragment: Fragment) -> TaskRef | None:
        if fragment.listed and not fragment.asked:
            return None  # two deeds on an item may well put different values in one place
        path = fragment.marks[0].paths[0].removeprefix(f"apps.{self._app}.")
        goal = self._shape(f".{path}" if fragment.asked else path)
        judging = (task for task in self._tasks if task.apps[0] == self._app)
        return next((task for task in judging if goal in map(self._shape, task.judged_paths)), None)

    def _shape(self, path: str) -> str:
        """The path without its root, and without what picks the item."""
        path = path.removeprefix(f"apps.{self._app}.").removeprefix(f"{self._app}:")
        return re.sub(r"\[.*?\]|\{\w+\}", "*", path)


def _shows_an_item(node: Node) -> bool:
    return ":" in node.route_path
