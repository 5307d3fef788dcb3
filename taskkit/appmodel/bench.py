"""What the learner works with: one app on the phone, and its records."""

from __future__ import annotations

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace
from typing import Any

from taskkit.appmodel.calls import Call
from taskkit.appmodel.crawl.observer import Observer, Sight
from taskkit.appmodel.crawl.record import RecordedStep, StateChange, Way
from taskkit.appmodel.crawl.walk import Walk
from taskkit.appmodel.facts import Facts, Slot, facts_of
from taskkit.appmodel.format import Operation
from taskkit.appmodel.words import Cues
from taskkit.appmodel.world import World
from taskkit.nav.model import NavGraph, Node
from taskkit.nav.routes import screens_at
from taskkit.phone.records import Control
from taskkit.phone.steps import Step
from taskkit.workspace.apps import App

# A page's own buttons, such as Save and More, are in its top right corner. Of 1000.
_CORNER_LEFT, _CORNER_BOTTOM = 750, 140


class Unsuitable(Exception):
    """Nothing can be learnt or made of this. The message says why, and is shown to the user."""


@dataclass(frozen=True)
class Run:
    """One replay of an operation."""

    call: Call
    start: dict[str, Any]
    world: World
    """As it began."""
    changes: list[StateChange]
    facts: Facts
    failure: str | None

    def read(self, slot: Slot) -> Any:
        return self.call.read(slot, self.facts, self.world)

    @property
    def unmet(self) -> list[Slot]:
        return self.call.unmet(self.facts, self.world)


@dataclass(frozen=True)
class AppBench:
    app: App
    graph: NavGraph | None
    observer: Observer
    world: World
    cues: Cues

    @property
    def root(self) -> str:
        return f"apps.{self.app.id}"

    @property
    def state(self) -> dict[str, Any]:
        """The app's own, and the stores that apps share."""
        return {**self.world.state, "os": {"providers": self.world.read("os.providers")}}

    def node_at(self, route: str) -> Node:
        declared = screens_at(self.graph, route) if self.graph else []
        return declared[0] if declared else Node(route, route.partition("?")[0])

    def from_root(self, prepare: Mapping[str, Any]) -> dict[str, Any]:
        return {f"{self.root}.{path}": value for path, value in prepare.items()}

    def from_app(self, start: Mapping[str, Any]) -> dict[str, Any]:
        if any(not path.startswith(f"{self.root}.") for path in start):
            raise Unsuitable("it needs state outside its app")
        return {path.removeprefix(f"{self.root}."): value for path, value in start.items()}

    async def walk(self, steps: Sequence[Step], prepare: Mapping[str, Any] | None = None) -> Walk:
        """The steps from the app's entry, a hop for each."""
        sight = await self.observer.see(Way(prepare=dict(prepare or {})))
        walk = Walk(self._node_of(sight), sight, self.state, prepare or {})
        for step in steps:
            walk = await self.onward(walk, step)
        return walk

    async def along(self, way: Way) -> Walk:
        return await self.walk(plain(way.steps), way.prepare)

    async def onward(self, walk: Walk, step: Step) -> Walk:
        sight = await self.observer.see(walk.way, [step], before=walk.sight)
        return walk.then([step], self._node_of(sight), sight)

    def call(self, operation: Operation, given: Mapping[str, Any] | None = None) -> Call:
        """With its examples, where no other value is given."""
        return Call.of(operation, operation.example | dict(given or {}), self.world)

    async def run(self, call: Call, *, later: bool = False, undone: bool = True) -> Run:
        """With `undone`, from a start at which its effects do not hold yet."""
        undoing = call.undoing() if undone else {}
        if undoing:
            call = replace(call, pristine=call.world.given(undoing))
        start = {path: value for path, value in call.start.items() if path not in undoing} | undoing
        outcome = await self.observer.outcome(start, call.steps(), later=later)
        facts = facts_of(outcome.changes, call.texts)
        return Run(call, start, self.world.given(start), outcome.changes, facts, outcome.failure)

    def _node_of(self, sight: Sight) -> Node:
        if sight.failure:
            raise Unsuitable(sight.message)
        return self.node_at(sight.route) if sight.route else Node("")


def plain(steps: Sequence[RecordedStep]) -> list[Step]:
    return [step.to_step() for step in steps]


def page_before(hop: Walk) -> Walk:
    assert hop.origin is not None
    return hop.origin


def touched(hop: Walk) -> Control | None:
    """The control that a hop's step took."""
    return page_before(hop).sight.control_of(hop.move[0])


def label_of(hop: Walk) -> str:
    """The words on or beside the control that a hop's step took."""
    step = hop.move[0]
    if step.id == "system.tap" and "text" in step.params:
        return str(step.params["text"])
    control = touched(hop)
    return control.first_line if control else ""


def typed_by(hop: Walk) -> str | None:
    """The text that a hop wrote or spelt. The `value` of an option's tag is none."""
    step, control = hop.move[0], touched(hop)
    is_an_option = any(
        each.id == step.id and not each.field and len(str(each.params.get("value", ""))) > 1
        for each in page_before(hop).controls
    )
    return None if is_an_option and not (control and control.field) else step.typed


def opens_page(hop: Walk) -> bool:
    return path_of(hop) != path_of(page_before(hop))


def path_of(walk: Walk) -> str:
    return (walk.sight.route or "").partition("?")[0]


def new_controls(before: Walk, after: Walk) -> list[Control]:
    """Those that a step brought out."""
    known = {
        (each.id, each.label, each.box.x) for each in before.sight.usable if path_of(before) == path_of(after)
    }
    return [each for each in after.sight.usable if (each.id, each.label, each.box.x) not in known]


def is_in_the_corner(control: Control) -> bool:
    point = control.point
    return not control.text and point is not None and point[0] > _CORNER_LEFT and point[1] < _CORNER_BOTTOM
