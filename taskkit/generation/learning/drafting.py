"""What the goals that change something have in common."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any, Literal

from taskkit.codegen.names import pascal, words
from taskkit.crawl.record import StateChange
from taskkit.crawl.walk import Walk
from taskkit.generation.goal import Call, Goal, Kind, StepData, Variable
from taskkit.generation.learning.about import About, path_for, prepared, steps_for
from taskkit.generation.learning.bench import Bench, keys_of, shape_of
from taskkit.generation.learning.pages import places
from taskkit.generation.learning.tracing import Trace
from taskkit.state.paths import Segment
from taskkit.workspace.ledger import GoalMark

_FILLER_WORDS = {"is", "settings", "enabled", "ids", "list", "button", "pref", "key", "providers"}


@dataclass(frozen=True)
class Deed:
    """One change of a trace, and the place in the state that would be judged for it."""

    bench: Bench
    trace: Trace
    change: StateChange
    segments: Sequence[Segment]
    about: About | None

    @property
    def path(self) -> str:
        return path_for(self.segments, self.about)

    @property
    def keys(self) -> list[str]:
        return [key for key in keys_of(self.segments) if not (self.about and key == self.about.pick.value)]

    @property
    def doer(self) -> Walk:
        return self.trace.doer(self.change)

    @property
    def page(self) -> Walk:
        """Where the deciding control is."""
        assert self.doer.origin is not None
        return self.doer.origin

    @property
    def hops(self) -> list[Walk]:
        """Without those that only undid the goal for the crawl, which is the job of set-up."""
        lead = self.trace.walk.hops[: -len(self.trace.action.steps)]
        undoing = [hop for hop in lead if any(each.path == self.change.path for each in hop.sight.changes)]
        return [hop for hop in self.trace.walk.hops if all(hop is not other for other in undoing)]

    @property
    def topic(self) -> str:
        return topic_of(self.keys, self.about)

    def steps(self, replacing: dict[int, StepData | None] | None = None) -> list[StepData]:
        """`replacing` holds another step, or none, by the `id()` of a hop."""
        own = zip(self.hops, steps_for([hop.move[0] for hop in self.hops], self.about), strict=True)
        return [step for hop, written in own if (step := (replacing or {}).get(id(hop), written))]

    def slots(self, *subjects: str) -> dict[str, str]:
        return self.about.slots(self.bench) if self.about else places(self.bench, self.page, *subjects)

    def goal(
        self,
        kind: Kind,
        *,
        effect: Literal["set", "create", "delete"] = "set",
        variables: Sequence[Variable] = (),
        setup: Sequence[Call] = (),
        steps: list[StepData] | None = None,
        actions: Sequence[str] = (),
        **details: Any,
    ) -> Goal:
        about, bench = self.about, self.bench
        steps = self.steps() if steps is None else steps
        declared = {action.id for _, action in bench.graph.actions()} if bench.graph else set()
        taken = [step if isinstance(step, str) else step["id"] for step in steps]
        done = list(dict.fromkeys([*actions, *(step for step in taken if step in declared)]))
        shape = shape_of(self.segments, about and about.pick.value)
        mark = GoalMark(
            app=bench.app.id, effect=effect, paths=[shape], actions=done or [self.trace.action.id]
        )
        # The look-alike is a copy of the item as it starts, so that it could take the same deed.
        start = [
            *prepared(bench, self.trace.walk, about, self.path),
            *setup,
            *(about.look_alike(bench) if about else ()),
        ]
        return Goal(
            kind=kind,
            marks=[mark],
            variables=[*([about.variable] if about else []), *variables],
            setup=start,
            steps=steps,
            item=about.item if about else None,
            **details,
        )


def topic_of(keys: Sequence[str], about: About | None) -> str:
    """For a class's name: the item, and as few of the last keys as say something."""
    if about and about.list_name in keys:
        keys = keys[keys.index(about.list_name) + 1 :]
    parts = [kept for key in keys if (kept := [word for word in words(key) if word not in _FILLER_WORDS])]
    parts = parts[-1:] if about or (parts and len(parts[-1]) > 1) else parts[-2:]
    return (about.stem if about else "") + pascal(*dict.fromkeys(word for part in parts for word in part))
