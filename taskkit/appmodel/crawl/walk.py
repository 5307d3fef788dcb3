"""A way to a screen that was really taken, and what that screen showed."""

from __future__ import annotations

from collections.abc import Collection, Iterable, Mapping, Sequence
from dataclasses import dataclass, field
from typing import Any

from taskkit.appmodel.crawl.observer import Sight
from taskkit.appmodel.crawl.record import RecordedStep, Way
from taskkit.nav.model import Node
from taskkit.phone.records import Control
from taskkit.phone.steps import Step


@dataclass(frozen=True)
class Walk:
    node: Node
    sight: Sight
    state_of_app: dict[str, Any]
    """As the walk began."""
    prepare: Mapping[str, Any] = field(default_factory=dict)
    link: str | None = None
    move: tuple[Step, ...] = ()
    origin: Walk | None = None
    """The walk that `move` extends."""

    @property
    def hops(self) -> list[Walk]:
        """This walk and each that it extends, from the first move on."""
        return [*self.origin.hops, self] if self.origin else []

    @property
    def start(self) -> Walk:
        return self.origin.start if self.origin else self

    @property
    def on_arrival(self) -> Walk:
        """This walk without the moves that it made on its last screen."""
        return self.origin.on_arrival if self.origin and self.origin.node == self.node else self

    @property
    def steps(self) -> list[Step]:
        return [step for hop in self.hops for step in hop.move]

    @property
    def way(self) -> Way:
        return Way(prepare=dict(self.prepare), link=self.link, steps=[*map(RecordedStep.of, self.steps)])

    @property
    def controls(self) -> list[Control]:
        return self.sight.controls

    @property
    def texts(self) -> list[str]:
        return [text for row in self.sight.rows for text in row]

    def then(self, move: Sequence[Step], node: Node, sight: Sight) -> Walk:
        return Walk(node, sight, self.state_of_app, self.prepare, self.link, tuple(move), self)

    def tagged(self, control_id: str) -> list[Control]:
        """The controls with this tag that can be used."""
        return [c for c in self.controls if c.id == control_id and not c.covered and not c.disabled]

    def step_for(self, control: Control, item_keys: Collection[str]) -> Step:
        """The step that takes this control, with only the params that say which item it is for."""
        assert control.id is not None
        params = {key: value for key, value in control.params.items() if type(value) in (str, int)}
        rivals = [other.params for other in self.tagged(control.id) if other.params != control.params]
        if rivals:
            keys = sorted(params, key=lambda key: key not in item_keys)
            telling = [key for key in keys if all(rival.get(key) != params[key] for rival in rivals)]
            return Step(control.id, {key: params[key] for key in telling[:1] or keys})
        known = {str(value) for step in self.steps for value in step.params.values()}
        return Step(control.id, {k: v for k, v in params.items() if k in item_keys and str(v) not in known})


@dataclass(frozen=True)
class Pick:
    """A step's param that chose one item on a page."""

    page: Walk
    step: Step
    key: str

    @property
    def value(self) -> str:
        return str(self.step.params[self.key])


def picks_of(walk: Walk) -> list[Pick]:
    """Each choice of an item on the way, first to last. Typed text is none, and nor is a fixed screen."""
    taken = [(hop.origin, step, hop.node) for hop in walk.hops if hop.origin for step in hop.move]
    return [
        Pick(page, step, key)
        for page, step, arrival in taken
        if chooses_item(step)
        for key, value in step.params.items()
        if key != "value" and str(value) not in (*arrival.route_path.split("/"), *arrival.search.values())
    ]


def chooses_item(step: Step) -> bool:
    return not step.id.startswith("system.") and bool(step.params.keys() - {"value"})


def distinct(steps: Iterable[Step]) -> list[Step]:
    return list({str(step): step for step in steps}.values())
