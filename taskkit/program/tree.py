"""A program as a typed tree. Every pass reads this, and none reads the program's text."""

from __future__ import annotations

from collections.abc import Callable, Iterator, Mapping
from dataclasses import dataclass, field, replace
from pathlib import Path
from typing import Any, Literal

from taskkit.appmodel.format import Operation
from taskkit.base.errors import TaskkitError

Kind = Literal[
    "text", "number", "switch", "option", "day", "time", "moment", "month", "span", "record", "list",
    "mention",
]  # fmt: skip


@dataclass(frozen=True)
class Type:
    kind: Kind
    place: str = ""
    """Where such values are stored: from the root, with `[*]` for whatever picks a record."""
    item: Type | None = None
    labels: tuple[tuple[Any, str], ...] = ()
    """Of an option: each stored value with its words on the screen."""
    to: str = ""
    """Of a reference: the place of the records that it points to."""

    @property
    def is_plain(self) -> bool:
        return self.kind not in ("record", "list")

    def __str__(self) -> str:
        if self.kind == "record":
            return f"a record of {self.place.removesuffix('[*]').partition('.')[2]}"
        return f"a list, each {self.item}" if self.item else f"a{'n' * (self.kind == 'option')} {self.kind}"


TEXT, NUMBER, SWITCH, SPAN = Type("text"), Type("number"), Type("switch"), Type("span")
DAY, TIME, MOMENT, MONTH = Type("day"), Type("time"), Type("moment"), Type("month")


LOOK = "look"
"""The name of a visit whose steps the author gave."""


def list_of(item: Type) -> Type:
    return Type("list", item=item)


@dataclass(frozen=True)
class Constant:
    value: Any
    type: Type


@dataclass(frozen=True)
class Picked:
    """A parameter of the task."""

    name: str
    type: Type


@dataclass(frozen=True)
class Name:
    name: str
    type: Type
    is_late: bool = False


@dataclass(frozen=True)
class Stored:
    path: str
    type: Type
    is_late: bool = False
    """Read as the goals before it have left it, and not from the start state."""


@dataclass(frozen=True)
class Field:
    of: Expr
    key: str
    type: Type
    is_optional: bool = False


@dataclass(frozen=True)
class Apply:
    """`function` has its code in `expressions.py`, and its words in `generators/program.<language>.toml`."""

    function: str
    arguments: tuple[Expr, ...]
    type: Type


@dataclass(frozen=True)
class Over:
    """The same for a function that goes over a list, with `body` worked out for each `variable`."""

    function: str
    of: Expr
    variable: str
    body: Expr
    type: Type
    arguments: tuple[Expr, ...] = ()


@dataclass(frozen=True)
class Mention:
    """A text that gives these values, in any words."""

    arguments: tuple[Expr, ...]
    rivals: tuple[Expr, ...]
    frame: str = ""
    """A sentence with {} in it, for the solution to type."""
    any_sign: bool = False
    """A value is the size of a signed number, which a page shows with its minus."""
    type: Type = Type("mention")


Expr = Constant | Picked | Name | Stored | Field | Apply | Over | Mention


@dataclass(frozen=True)
class Let:
    name: str
    value: Expr
    line: int


@dataclass(frozen=True)
class Call:
    """An operation with its arguments: a goal, a part of the start state, or the way to a page."""

    site: int
    """Tells it from the program's other calls."""
    role: Literal["goal", "given", "visit"]
    app: str
    operation: Operation
    arguments: Mapping[str, Expr]
    line: int
    result: str | None = None
    """The name of the record that it makes."""
    searches: bool = False
    """The author gave the way to its record."""
    end: str | None = None
    """Of a visit: the route on which the agent has to stay, as a template over the arguments."""


@dataclass(frozen=True)
class If:
    test: Expr
    then: Block
    otherwise: Block
    line: int
    parameter: str | None = None
    """Draws the branch. In a loop there is none."""


@dataclass(frozen=True)
class For:
    variable: str
    of: Expr
    body: Block
    line: int


@dataclass(frozen=True)
class Ask:
    label: str
    value: Expr
    expected: Mention
    line: int


Statement = Let | Call | If | For | Ask
Block = tuple[Statement, ...]


@dataclass(frozen=True)
class Pick:
    name: str
    type: Type
    line: int
    values: tuple[Any, ...] = ()
    """With `sampler`, only examples. With `source`, those that may be drawn, if not all."""
    labels: tuple[str, ...] = ()
    sampler: str | None = None
    """Python that draws a made-up text."""
    source: Expr | None = None
    """The list that the values come from. Of records, they are the titles."""
    title: str | None = None
    is_said: bool = True


@dataclass(frozen=True)
class Scatter:
    """Copies that set-up adds to a list, with a word in one field."""

    path: str
    field: str
    word: Expr
    counts: range
    like: tuple[Any, ...]
    names: tuple[str, ...]
    """Templates over `word`."""
    decoys: tuple[str, ...]


@dataclass(frozen=True)
class Stated:
    """What the author of a task spec says outright, in place of what the passes would derive."""

    attributes: Mapping[str, Any]
    doc: str | None
    checked: frozenset[int]
    """The sites of the goals that no attribute holds."""
    undone: frozenset[int]
    """Those of the goals that set-up makes unmet."""
    unwatched: frozenset[str]
    """The lists whose other members may change too."""
    followers: Mapping[str, Expr]
    """The parameters that another decides."""


@dataclass(frozen=True)
class Program:
    file: Path
    text: str
    apps: tuple[str, ...]
    body: Block
    picks: tuple[Pick, ...]
    templates: tuple[str, ...] = ()
    kept: tuple[str, ...] = ()
    """The places that the start state leaves as they are."""
    drawn: Mapping[str, str] = field(default_factory=dict)
    """The places that get made-up values, each with the Python of its sampler."""
    scattered: tuple[Scatter, ...] = ()
    definitions: Mapping[str, Expr] = field(default_factory=dict)
    stated: Stated | None = None

    @property
    def ending(self) -> Call | None:
        return next((each for each in self.calls("visit") if each.end is not None), None)

    def calls(self, *roles: str) -> list[Call]:
        return [each for each in statements_in(self.body) if isinstance(each, Call) and each.role in roles]

    @property
    def questions(self) -> list[Ask]:
        return [each for each in self.body if isinstance(each, Ask)]

    @property
    def facts(self) -> list[Let]:
        """The names that any part of the class can work out from the start state."""
        return [each for each in self.body if isinstance(each, Let) and not is_late(each.value)]

    def resolved(self, expr: Expr) -> Expr:
        return resolved(expr, self.definitions)

    def behind(self, expr: Expr) -> Iterator[Expr]:
        """Its nodes, and those of the names in it."""
        return behind(expr, self.definitions)

    def error(self, line: int | None, message: str, remedy: str) -> TaskkitError:
        return TaskkitError(message, file=self.file, line=line, remedy=remedy)


def resolved(expr: Expr, definitions: Mapping[str, Expr]) -> Expr:
    while isinstance(expr, Name) and expr.name in definitions:
        expr = definitions[expr.name]
    return expr


def behind(expr: Expr, definitions: Mapping[str, Expr]) -> Iterator[Expr]:
    waiting, known = [expr], set()
    while waiting:
        for node in nodes_in(waiting.pop()):
            yield node
            if isinstance(node, Name) and node.name in definitions and node.name not in known:
                known.add(node.name)
                waiting.append(definitions[node.name])


def parts_of(expr: Expr) -> tuple[Expr, ...]:
    """Those that decide its value. Rivals do not."""
    match expr:
        case Field(of=of):
            return (of,)
        case Over(of=of, body=body, arguments=arguments):
            return (of, body, *arguments)
        case Apply(arguments=arguments) | Mention(arguments=arguments):
            return arguments
    return ()


def nodes_in(expr: Expr) -> Iterator[Expr]:
    yield expr
    for part in parts_of(expr):
        yield from nodes_in(part)


def is_late(expr: Expr) -> bool:
    return any(isinstance(each, Name | Stored) and each.is_late for each in nodes_in(expr))


def free_names(expr: Expr) -> set[str]:
    names = {name for part in parts_of(expr) for name in free_names(part)}
    if isinstance(expr, Over):
        return (names - {expr.variable}) | free_names(expr.of)
    return {expr.name} if isinstance(expr, Name) else names


def rewritten(expr: Expr, change: Callable[[Expr], Expr]) -> Expr:
    """`change` is asked about each node from the root down, and what it changes is left at that."""
    changed = change(expr)
    return with_parts(expr, lambda part: rewritten(part, change)) if changed is expr else changed


def with_parts(expr: Expr, change: Callable[[Expr], Expr]) -> Expr:
    if isinstance(expr, Field | Over):
        expr = replace(expr, of=change(expr.of))
    if isinstance(expr, Apply | Over | Mention):
        expr = replace(expr, arguments=tuple(map(change, expr.arguments)))
    if isinstance(expr, Mention):
        return replace(expr, rivals=tuple(map(change, expr.rivals)))
    return replace(expr, body=change(expr.body)) if isinstance(expr, Over) else expr


def statements_in(block: Block) -> Iterator[Statement]:
    for statement in block:
        yield statement
        if isinstance(statement, If):
            yield from statements_in((*statement.then, *statement.otherwise))
        elif isinstance(statement, For):
            yield from statements_in(statement.body)


def has_a_goal(block: Block) -> bool:
    return any(isinstance(each, Call) and each.role == "goal" for each in statements_in(block))


def expressions_of(statement: Statement) -> tuple[Expr, ...]:
    match statement:
        case Let(value=value) | If(test=value) | For(of=value) | Ask(expected=value):
            return (value,)
        case Call(arguments=arguments):
            return tuple(arguments.values())


def edited(block: Block, change: Callable[[Statement], Statement]) -> Block:
    """With each statement changed, the inner ones first."""

    def own(statement: Statement) -> Statement:
        if isinstance(statement, If):
            then, otherwise = edited(statement.then, change), edited(statement.otherwise, change)
            return replace(statement, then=then, otherwise=otherwise)
        return (
            replace(statement, body=edited(statement.body, change))
            if isinstance(statement, For)
            else statement
        )

    return tuple(change(own(each)) for each in block)


def with_expressions(statement: Statement, change: Callable[[Expr], Expr]) -> Statement:
    match statement:
        case Let():
            return replace(statement, value=change(statement.value))
        case If():
            return replace(statement, test=change(statement.test))
        case For():
            return replace(statement, of=change(statement.of))
        case Ask():
            expected = change(statement.expected)
            assert isinstance(expected, Mention)
            return replace(statement, expected=expected)
        case Call():
            return replace(statement, arguments={name: change(v) for name, v in statement.arguments.items()})


def clauses_of(test: Expr) -> tuple[Expr, ...]:
    """The conditions that a test joins by `and`."""
    if isinstance(test, Apply) and test.function == "and":
        return tuple(clause for each in test.arguments for clause in clauses_of(each))
    return (test,)


def all_of(clauses: tuple[Expr, ...]) -> Expr:
    return clauses[0] if len(clauses) == 1 else Apply("and", (clauses[0], all_of(clauses[1:])), SWITCH)


def without_clause(where: Over, clause: Expr) -> Expr:
    others = tuple(each for each in clauses_of(where.body) if each is not clause)
    return replace(where, body=all_of(others)) if others else where.of
