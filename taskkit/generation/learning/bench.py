"""What every learner works with: one app, what its crawl found, and the words to say it in."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any

from taskkit.author.plan import Unsuitable
from taskkit.author.wording import Wording
from taskkit.crawl.observer import Observer, Sight
from taskkit.crawl.record import RecordedStep, Way
from taskkit.crawl.walk import Walk
from taskkit.generation.lexicon import Lexicon
from taskkit.nav.model import NavGraph, Node
from taskkit.nav.routes import screens_at
from taskkit.phone.steps import Step
from taskkit.state.paths import Filter, Key, Segment, render
from taskkit.workspace.apps import App


@dataclass(frozen=True)
class Bench:
    app: App
    graph: NavGraph | None
    observer: Observer
    state: dict[str, Any]
    """From the root: the app's own state, and the system's shared stores."""
    lexicon: Lexicon
    """In the language of the instructions."""
    own: Lexicon
    """In the language of the app."""
    wording: Wording

    @property
    def root(self) -> str:
        return f"apps.{self.app.id}"

    def node_at(self, route: str) -> Node:
        declared = screens_at(self.graph, route) if self.graph else []
        return declared[0] if declared else Node(route, route.partition("?")[0])

    async def walk(self, steps: Sequence[Step], prepare: dict[str, Any] | None = None) -> Walk:
        """The steps from the app's entry, a hop for each."""
        sight = await self.observer.see(Way(prepare=prepare or {}))
        walk = Walk(self._node_of(sight), sight, self.state, prepare or {})
        for step in steps:
            walk = await self.onward(walk, step)
        return walk

    async def onward(self, walk: Walk, step: Step) -> Walk:
        sight = await self.observer.see(walk.way, [step], before=walk.sight)
        return walk.then([step], self._node_of(sight), sight)

    def _node_of(self, sight: Sight) -> Node:
        if sight.failure:
            raise Unsuitable(sight.message)
        return self.node_at(sight.route) if sight.route else Node("")


def plain(steps: Sequence[RecordedStep]) -> list[Step]:
    return [step.to_step() for step in steps]


def keys_of(segments: Sequence[Segment]) -> list[str]:
    """The keys of a path below its app."""
    return [part.name for part in segments[2:] if isinstance(part, Key)]


def shape_of(segments: Sequence[Segment], item_id: object = None) -> str:
    """The path with a star for whatever picks an item."""
    parts = (
        "[*]" if isinstance(part, Filter) else ".*" if part == Key(str(item_id)) else f".{render([part])}"
        for part in segments
    )
    return "".join(parts).lstrip(".")
