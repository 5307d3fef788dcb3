"""What must hold of a whole program: every case has a goal, and the instruction says every pick."""

from __future__ import annotations

from collections.abc import Iterable, Mapping

from taskkit.base.errors import unknown_name
from taskkit.base.templates import escape, placeholder, template_fields
from taskkit.program.tree import (
    Apply,
    Ask,
    Block,
    Call,
    Constant,
    Expr,
    For,
    If,
    Let,
    Name,
    Picked,
    Program,
    Statement,
    expressions_of,
    has_a_goal,
    is_late,
    nodes_in,
    statements_in,
)


def check_goals(program: Program) -> None:
    def always_asks(block: Block) -> bool:
        return any(
            isinstance(each, Ask)
            or (isinstance(each, Call) and (each.role == "goal" or each.end is not None))
            or (isinstance(each, For) and has_a_goal(each.body))
            or (isinstance(each, If) and always_asks(each.then) and always_asks(each.otherwise))
            for each in block
        )

    branch = next((each for each in program.body if isinstance(each, If)), None)
    if branch and not always_asks(program.body):
        message = "one case has nothing to do, so an idle agent would pass it"
        raise program.error(branch.line, message, "Give each case a goal, or add one that both have.")
    if (ending := program.ending) and ending is not program.body[-1]:
        raise program.error(ending.line, "the page to end on is not the last goal", "Move it to the end.")
    if ending and not program.templates:
        remedy = "Write the instruction as a line of the program."
        raise program.error(ending.line, "taskkit has no words for the page to end on", remedy)
    if not always_asks(program.body):
        raise program.error(None, "the program has no goal", "Call an operation, or ask(...).")
    used = [
        own
        for each in statements_in(program.body)
        for value in expressions_of(each)
        for own in nodes_in(value)
    ]
    used += [own for each in program.scattered for own in nodes_in(each.word)]
    used += [own for each in program.picks if each.source for own in nodes_in(each.source)]
    names = {each.name for each in used if isinstance(each, Name)}
    picked = {each.name for each in used if isinstance(each, Picked)}
    said = {name for each in program.templates for name in template_fields(each) or ()}
    idle = [(each.name, each.line) for each in program.picks if each.is_said and each.name not in picked]
    lets = (each for each in statements_in(program.body) if isinstance(each, Let))
    idle += [
        (each.name, each.line)
        for each in lets
        if not {each.name, each.name.removeprefix("the_")} & (names | said)
    ]
    if idle:
        raise program.error(idle[0][1], f"nothing uses `{idle[0][0]}`", "Use it, or remove it.")


def checked_template(program: Program, template: str, line: int, names_in_scope: Mapping[str, Expr]) -> str:
    """Over the task's parameters. Every pick must be said, or follow from what is."""
    names = template_fields(template)
    if names is None or any(f"{{{name}}}" not in template for name in names):
        raise program.error(line, "the instruction is no template", "Write {name}, and {{ for a brace.")
    known = {each.name: Picked(each.name, each.type) for each in program.picks if each.is_said}
    scope: dict[str, Expr] = {**known, **names_in_scope}
    said: set[str] = set()
    for name in names:
        if name not in scope:
            raise unknown_name("name", name, scope, file=program.file, line=line)
        value = scope[name]
        if is_late(value) or value.type.kind in ("list", "moment", "span", "mention"):
            message = f"the instruction cannot show `{name}`, which is {value.type}"
            raise program.error(line, message, "Name a text, a number, a day, a time or a record.")
        said |= {each.name for each in program.behind(value) if isinstance(each, Picked)}
        template = template.replace(placeholder(name), _shown(value, program))
    said |= _only_in_the_start(program)
    if unsaid := [name for name in known if name not in said]:
        message = f"the instruction does not say {{{unsaid[0]}}}, so no agent could know it"
        raise program.error(line, message, f"Write {{{unsaid[0]}}} into it.")
    return template


def _only_in_the_start(program: Program) -> set[str]:
    """The picks of records that are given and never named. The agent finds those on the phone."""
    named = {each.line for each in program.facts}
    unnamed = [each for each in program.calls("given") if each.line not in named]

    def picks_in(statements: Iterable[Statement]) -> set[str]:
        values = (value for each in statements for value in expressions_of(each))
        return {own.name for value in values for own in program.behind(value) if isinstance(own, Picked)}

    return picks_in(unnamed) - picks_in(each for each in statements_in(program.body) if each not in unnamed)


def _shown(value: Expr, program: Program) -> str:
    match program.resolved(value):
        case Constant(value=own) | Apply(function="as_day" | "as_time", arguments=[Constant(value=own)]):
            return escape(str(own))
        case (
            Picked(name=name)
            | Apply(function="as_day" | "as_time" | "picked_record", arguments=[*_, Picked(name)])
        ):
            return placeholder(name)
    assert isinstance(value, Name)
    return placeholder(value.name)
