"""A goal as data: how it is set up, reached and judged. Strings are templates over its parameters."""

from __future__ import annotations

import json
import re
from collections.abc import Callable, Mapping, Sequence
from typing import Any, Literal, Self

from pydantic import BaseModel

from taskkit.appmodel.fields import shape_of
from taskkit.base.templates import PLACEHOLDER, constant, escape, formatted, placeholder, sole_placeholder
from taskkit.codegen.spec import Capability
from taskkit.workspace.fingerprint import digest_of
from taskkit.workspace.ledger import GoalMark

Kind = Literal[
    "switch", "option", "text", "mark", "create", "edit", "delete", "search", "bulk",
    "visit", "read", "read_several", "count", "extreme", "compare",
]  # fmt: skip
Row = dict[str, Any]
StepData = str | dict[str, Any]

_TEMPLATED = {"setup", "checks", "questions", "allowed", "steps", "legs", "direct", "shown", "item"}
_WORDED = {"clauses", "slots", "doc"}


class Call(BaseModel):
    """A call of the code in `shared/`."""

    name: str
    args: list[Any] = []


def call(name: str, *args: Any) -> Call:
    return Call(name=name, args=list(args))


class Variable(BaseModel):
    """Parameters that are drawn together."""

    rows: list[Row]
    """Their values; the first are the defaults. With `draw`, only examples."""
    labels: list[str] = []
    """What the instruction says for each row of a single parameter."""
    draw: Call | None = None
    """A sampler, in which `{name}` stands for a parameter's name. `number` is a plain range."""
    records: str | None = None
    """The list that the rows come from. `fields` gives the key behind each parameter, the id last."""
    fields: dict[str, str] = {}

    @property
    def names(self) -> list[str]:
        return list(self.rows[0])

    def keeping(self, positions: Sequence[int]) -> Variable:
        labels = [self.labels[at] for at in positions] if self.labels else []
        return self.model_copy(update={"rows": [self.rows[at] for at in positions], "labels": labels})


class Form(BaseModel):
    """What is known of the form that makes a record."""

    offers: list[str]
    """The keys that it can set. Those that a task does not ask for are free."""
    copies: dict[str, tuple[str, list[str]]]
    """For each list of the record that repeats another, the path of that one and the keys that they share."""


class Question(BaseModel):
    label: str
    is_number: bool
    fact: Call


class Leg(BaseModel):
    """Steps that only some values of a parameter call for, and what they may change."""

    parameter: str
    values: list[Any]
    steps: list[StepData]
    allowed: list[str] = []
    actions: int = 0


class Item(BaseModel):
    """The record that a goal is about."""

    name: str
    id: Any
    records: str | None = None
    key: str = "id"
    name_field: str = "name"
    picked_at: int | None = None
    """The step that chooses it."""


class Route(BaseModel):
    """Where the steps lead. A page is told by its route and its heading."""

    pages: list[str] = []
    """The app's entry, then the page after each step."""
    costs: list[int] = []
    """The most actions that an agent needs for each step."""
    retreat: list[tuple[StepData, str]] = []
    """The steps that lead back from the end, each with its page."""
    exits: list[str] = []
    """The tags and words on the last of those pages."""


class Goal(BaseModel):
    kind: Kind
    stem: str
    """Of the class's name."""
    doc: str
    marks: list[GoalMark]
    capabilities: list[Capability]
    variables: list[Variable] = []
    setup: list[Call] = []
    checks: list[Call] = []
    forms: dict[str, Form] = {}
    """By the path of the list that gets a new record. They are no part of the judge's digest."""
    questions: list[Question] = []
    allowed: list[str] = []
    steps: list[StepData]
    legs: list[Leg] = []
    direct: list[StepData] = []
    """A second solution, for a goal whose first one searches."""
    shown: list[str] = []
    """What the last page must show."""
    clauses: list[str] = []
    """Ways to say it inside a sentence: a deed, or for a question the thing asked for."""
    slots: dict[str, str] = {}
    item: Item | None = None
    carrier: str | None = None
    """The parameter whose value is read, or typed."""
    carries: str = ""
    """The kind of that value."""
    takes_any_text: bool = False
    route: Route = Route()
    screens: dict[str, list[str]] = {}

    @property
    def apps(self) -> list[str]:
        return list(dict.fromkeys(mark.app for mark in self.marks))

    @property
    def actions(self) -> list[str]:
        return list(dict.fromkeys(action for mark in self.marks for action in mark.actions))

    @property
    def parameters(self) -> list[str]:
        return [name for variable in self.variables for name in variable.names]

    @property
    def agent_actions(self) -> int:
        """Of the longest solution."""
        cases = [(leg.parameter, value) for leg in self.legs for value in leg.values]
        further = (
            sum(leg.actions for leg in self.legs if leg.parameter == name and value in leg.values)
            for name, value in cases
        )
        return sum(self.route.costs) + max(further, default=0)

    @property
    def judge(self) -> str:
        """The same for two goals that are judged alike, whatever their order and their parameters."""
        calls = [*self.checks, *(question.fact for question in self.questions)]
        texts = (json.dumps(each.model_dump(), ensure_ascii=False) for each in calls)
        blanked = sorted(PLACEHOLDER.sub(lambda match: "*" if match[1] else match[0], text) for text in texts)
        return digest_of(*sorted(mark.key for mark in self.marks), *blanked)[:16]

    @property
    def whole_checks(self) -> list[Call]:
        """With what the forms add to them."""

        def whole(check: Call) -> Call:
            if check.name == "either":
                return call("either", check.args[0], *map(whole, check.args[1:]))
            if check.name != "created" or not (form := self.forms.get(shape_of(check.args[0]))):
                return check
            path, content, defaults, free, *besides = check.args
            opened = [key for key in form.offers if key not in {each.partition(".")[0] for each in content}]
            kept = {key: value for key, value in defaults.items() if key not in opened}
            own = call("created", path, content, kept, list(dict.fromkeys([*free, *opened])), *besides)
            return (
                call("copying", own, path, constant(form.model_dump(mode="json")["copies"]))
                if form.copies
                else own
            )

        return [*map(whole, self.checks)]

    def example(self, template: str) -> str:
        """The words with the default of each parameter."""
        said = {
            name: v.labels[0] if v.labels else value
            for v in self.variables
            for name, value in v.rows[0].items()
        }
        return str(substituted(template, said, finally_=True))

    def but(self, **changes: Any) -> Self:
        return self.model_copy(update=changes)

    def variable_of(self, name: str) -> Variable:
        return next(variable for variable in self.variables if name in variable.names)

    def given(self, templates: Mapping[str, Any], words: Mapping[str, Any] | None = None) -> Self:
        """The goal with templates in the place of some parameters. `words` are for the instruction."""
        data = self.model_dump()
        for key in _TEMPLATED:
            data[key] = substituted(data[key], templates)
        for key in _WORDED:
            data[key] = substituted(data[key], {name: str(v) for name, v in (words or templates).items()})
        data["variables"] = [each for each in self.variables if not templates.keys() & each.rows[0].keys()]
        return self.model_validate(data)

    def fixed(self, choose: Callable[[Variable], int | None]) -> Self:
        """The goal with a constant for each variable for which `choose` names a row."""
        goal = self
        for variable in self.variables:
            if (position := choose(variable)) is not None:
                values = {name: constant(value) for name, value in variable.rows[position].items()}
                label = dict.fromkeys(values, escape(variable.labels[position])) if variable.labels else None
                goal = goal.given(values, label)
        return goal

    def renamed(self, names: Mapping[str, str]) -> Self:
        templates = {old: placeholder(new) for old, new in names.items()}
        variables = [
            variable.model_copy(
                update={
                    "rows": [{names.get(old, old): v for old, v in row.items()} for row in variable.rows],
                    "fields": {names.get(old, old): key for old, key in variable.fields.items()},
                    "draw": variable.draw
                    and call(variable.draw.name, *substituted(variable.draw.args, templates)),
                }
            )
            for variable in self.variables
        ]
        carrier = self.carrier and names.get(self.carrier, self.carrier)
        return self.given(templates).but(variables=variables, carrier=carrier)


def substituted(data: Any, values: Mapping[str, Any], *, finally_: bool = False) -> Any:
    """`data` with these placeholders filled in. `finally_` gives plain text in place of a template."""
    if isinstance(data, dict):
        pairs = (substituted(list(pair), values, finally_=finally_) for pair in data.items())
        return dict(pairs)
    if isinstance(data, list | tuple):
        return [substituted(item, values, finally_=finally_) for item in data]
    if not isinstance(data, str):
        return data
    if (name := sole_placeholder(data)) in values:
        return values[name or ""]

    def text_for(found: re.Match[str]) -> str:
        if found[1] is None:
            return found[0][0] if finally_ else found[0]
        return formatted(found, values[found[1]]) if found[1] in values else found[0]

    return PLACEHOLDER.sub(text_for, data)
