"""What the goals that change something have in common."""

from __future__ import annotations

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from typing import Any, Literal

from taskkit.appmodel.calls import Call as OperationCall
from taskkit.appmodel.calls import names_in
from taskkit.appmodel.example import Example, varying
from taskkit.codegen.names import pascal, words
from taskkit.generation.goal import Call, Goal, Kind, StepData, Variable, substituted
from taskkit.generation.learning.about import About, path_for, prepared, steps_for
from taskkit.generation.learning.bench import Bench, keys_of, shape_of
from taskkit.generation.learning.pages import places
from taskkit.state.paths import Segment
from taskkit.workspace.ledger import GoalMark

_FILLER_WORDS = {"is", "settings", "enabled", "ids", "list", "button", "pref", "key", "providers"}


@dataclass(frozen=True)
class Deed(Example):
    """An operation of the model, and the place in the state that would be judged for it."""

    bench: Bench
    segments: Sequence[Segment]
    about: About | None

    @property
    def path(self) -> str:
        return path_for(self.segments, self.about)

    @property
    def keys(self) -> list[str]:
        return [key for key in keys_of(self.segments) if not (self.about and key == self.about.pick.value)]

    @property
    def action(self) -> str:
        return next(iter(self.operation.actions), self.operation.name)

    @property
    def topic(self) -> str:
        return topic_of(self.keys, self.about)

    def steps(self, templates: Mapping[str, str], call: OperationCall | None = None) -> list[StepData]:
        call = call or self.call
        return varying(call, steps_for(call.steps(), self.about), templates)

    def slots(self, *subjects: str) -> dict[str, str]:
        return self.about.slots(self.bench) if self.about else places(self.bench, self.page, *subjects)

    def own_clauses(self, said: Mapping[str, str]) -> list[str]:
        """Those of the app's words that name just these arguments, and the item."""
        said = {each.name: self.about.name for each in self.given("record") if self.about} | {**said}
        clauses = self.bench.lexicon.of_app.operations.get(self.operation.name, ())
        return [substituted(clause, said) for clause in clauses if names_in(clause) == said.keys()]

    def goal(
        self,
        kind: Kind,
        *,
        effect: Literal["set", "create", "delete"] = "set",
        variables: Sequence[Variable] = (),
        setup: Sequence[Call] = (),
        templates: Mapping[str, str] | None = None,
        actions: Sequence[str] = (),
        **details: Any,
    ) -> Goal:
        """`templates` has the task's own for each `argument.part` that varies."""
        about, bench = self.about, self.bench
        steps = self.steps(templates or {})
        declared = {action.id for _, action in bench.graph.actions()} if bench.graph else set()
        taken = [step if isinstance(step, str) else step["id"] for step in steps]
        done = list(dict.fromkeys([*actions, *(step for step in taken if step in declared)]))
        shape = shape_of(self.segments, about and about.pick.value)
        mark = GoalMark(app=bench.app.id, effect=effect, paths=[shape], actions=done or [self.action])
        # The look-alike is a copy of the item as it starts, so that it could take the same deed.
        start = [
            *prepared(bench, self.walk, about, self.path),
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
