"""What the goals that change something have in common."""

from __future__ import annotations

import re
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from typing import Any, Literal

from taskkit.appmodel.calls import names_in
from taskkit.appmodel.example import Example
from taskkit.appmodel.format import Operation
from taskkit.author.fragments.bench import Bench, keys_of, marked_path
from taskkit.author.fragments.fragment import Choice, Fragment, Kind
from taskkit.author.fragments.item import Item, chooses_an_item, item_of
from taskkit.author.fragments.labels import places
from taskkit.base.names import pascal, words
from taskkit.base.templates import escape, reworded
from taskkit.state.paths import Segment
from taskkit.workspace.ledger import GoalMark

_SECRET = re.compile("[0-9]{4,}")
_FILLER_WORDS = {"is", "settings", "enabled", "ids", "list", "button", "pref", "key", "providers"}


@dataclass(frozen=True)
class Deed(Example):
    """An operation of the model, and the place in the state that would be judged for it."""

    bench: Bench
    segments: Sequence[Segment]
    item: Item | None

    @classmethod
    def at(cls, bench: Bench, example: Example, segments: Sequence[Segment]) -> Deed:
        item = item_of(bench, example.call, example.walk, example.place)
        return cls(example.call, example.walk, bench, segments, item)

    @property
    def keys(self) -> list[str]:
        return [key for key in keys_of(self.segments) if not (self.item and key == self.item.own_id)]

    @property
    def action(self) -> str:
        return next(iter(self.operation.actions), self.operation.name)

    @property
    def topic(self) -> str:
        return topic_of(self.keys, self.item)

    def slots(self, *subjects: str) -> dict[str, str]:
        return self.item.slots(self.bench) if self.item else places(self.bench, self.page, *subjects)

    def own_clauses(self, said: Mapping[str, str]) -> list[str]:
        """Those of the app's words that name just these arguments, and the item."""
        said = {each.name: self.item.name for each in self.given("record") if self.item} | {**said}
        clauses = self.bench.lexicon.of_app.operations.get(self.operation.name, ())
        return [reworded(clause, said) for clause in clauses if names_in(clause) == said.keys()]

    def line(self, arguments: Mapping[str, str]) -> str:
        """`arguments` has the code of each but the item."""
        chosen = (each.name for each in self.operation.arguments if chooses_an_item(each))
        given = {name: f"${self.item.pick}" for name in chosen if self.item} | {**arguments}
        return f"{self.bench.name}.{self.operation.name}({', '.join(f'{k}={v}' for k, v in given.items())})"

    def fragment(
        self,
        kind: Kind,
        *,
        effect: Literal["set", "create", "delete"] = "set",
        picks: Mapping[str, Choice] | None = None,
        arguments: Mapping[str, str] | None = None,
        actions: Sequence[str] = (),
        **details: Any,
    ) -> Fragment:
        item, bench = self.item, self.bench
        declared = {action.id for _, action in bench.graph.actions()} if bench.graph else set()
        taken = (step.id for step in self.call.taken() if step.id in declared)
        done = list(dict.fromkeys([*actions, *taken])) or [self.action]
        path = marked_path(self.segments, item and item.own_id)
        if secret := secret_of(self.operation):
            said = (
                bench.lexicon.say("with_secret", deed=own, secret=escape(secret))
                for own in details["clauses"]
            )
            details["clauses"] = [each[0] for each in said]
        return Fragment(
            kind=kind,
            marks=[GoalMark(app=bench.app.id, effect=effect, paths=[path], actions=done)],
            picks={**(item.picks if item else {}), **(picks or {})},
            lines=[self.line(arguments or {})],
            page=self.page.node.id,
            **{"listed": item and item.listed, **details},
        )


def secret_of(operation: Operation) -> str:
    """A number that its steps enter whatever the arguments, such as a PIN. An agent has to be told."""
    entered = (step.params.get("value") for step in operation.steps if not step.when)
    return next((each for each in entered if isinstance(each, str) and _SECRET.fullmatch(each)), "")


def topic_of(keys: Sequence[str], item: Item | None) -> str:
    """For a class's name: the item, and as few of the last keys as say something."""
    if item and item.list_name in keys:
        keys = keys[keys.index(item.list_name) + 1 :]
    parts = [kept for key in keys if (kept := [word for word in words(key) if word not in _FILLER_WORDS])]
    parts = parts[-1:] if item or (parts and len(parts[-1]) > 1) else parts[-2:]
    return (item.stem if item else "") + pascal(*dict.fromkeys(word for part in parts for word in part))
