"""What a program is made of, in the terms in which MobileGym's benchmark is described."""

from __future__ import annotations

from collections.abc import Iterator
from typing import Literal, get_args

from taskkit.base.levels import Difficulty, difficulty_of
from taskkit.base.templates import template_fields
from taskkit.program.tree import (
    Apply,
    Ask,
    Call,
    Expr,
    Field,
    For,
    If,
    Mention,
    Name,
    Over,
    Program,
    Stored,
    expressions_of,
    has_a_goal,
    parts_of,
    statements_in,
)  # fmt: skip

Operator = Literal[
    "search", "filter", "superlative", "carry_text", "ask", "multi_goal", "date", "join", "for_each", "count",
    "ordinal", "arithmetic", "compare", "branch", "carry_form", "sum", "own_result",
]  # fmt: skip

# The benchmark's L4 tasks have 3.7 on average.
_FEWEST_FOR_L4 = 4
_RANKING = ("largest", "smallest", "top", "bottom")
_FUNCTIONS: dict[str, Operator] = {
    "where": "filter",
    "count": "count",
    "if": "compare",
    **dict.fromkeys(("sum", "sum_of_spans"), "sum"),
    **dict.fromkeys(("referred", "entry"), "join"),
    **dict.fromkeys(("today", "now", "month_of", "year_of", "weekday_of"), "date"),
    **dict.fromkeys(("nth", "first", "last", "first_few", "last_few"), "ordinal"),
    **dict.fromkeys(("+", "-", "*", "/", "later", "earlier", "between_times"), "arithmetic"),
}


def operators_of(program: Program) -> list[Operator]:
    found = set(_of_statements(program))
    found |= {each for node in _worked_out(program) for each in _of_node(program, node)}
    return [each for each in get_args(Operator) if each in found]


def level_of(actions: int, operators: int) -> Difficulty:
    """The benchmark's L4 means that models fail, which length alone does not make them."""
    level = difficulty_of(actions)
    return "L3" if level == "L4" and operators < _FEWEST_FOR_L4 else level


def _of_statements(program: Program) -> Iterator[Operator]:
    deeds = [each for each in program.body if isinstance(each, Call | If | For) and has_a_goal((each,))]
    if len(deeds) > 1:
        yield "multi_goal"
    for statement in statements_in(program.body):
        match statement:
            case Ask():
                yield "ask"
            case If():
                yield "branch"
            case For(body=body) if has_a_goal(body):
                yield "for_each"
            case Call(role="goal", arguments=arguments, searches=searches):
                if searches:
                    yield "search"
                for value in (each for each in arguments.values() if each.type.is_plain):
                    if any(isinstance(each, Field | Stored) for each in program.behind(value)):
                        yield "carry_text" if value.type.kind in ("mention", "text") else "carry_form"


def _worked_out(program: Program) -> Iterator[Expr]:
    """What the agent has to work out. A value that the instruction shows is none of that."""
    shown = {name for each in program.templates for name in template_fields(each) or ()}
    doing = (each for each in statements_in(program.body) if isinstance(each, Ask | If | For | Call))
    waiting = [
        own for each in doing if getattr(each, "role", "goal") == "goal" for own in expressions_of(each)
    ]
    while waiting:
        yield (node := waiting.pop())
        if isinstance(node, Name) and node.name in program.definitions and node.name not in shown:
            shown.add(node.name)
            waiting.append(program.definitions[node.name])
        elif getattr(node, "function", "") != "picked_record":
            waiting += parts_of(node)


def _of_node(program: Program, node: Expr) -> Iterator[Operator]:
    if isinstance(node, Name) and any(node.name == each.result for each in program.calls("goal")):
        yield "own_result"
    if isinstance(node, Mention) or not isinstance(node, Over | Apply):
        return
    if isinstance(node, Over) and node.function in _RANKING:
        inner = getattr(program.resolved(node.of), "function", "")
        yield "compare" if inner == "list" else "ordinal" if inner in _RANKING else "superlative"
    elif node.function.endswith("_date") and parts_of(node)[0].type.kind != "time":
        yield "date"
    elif node.function in _FUNCTIONS and not (node.type.kind == "day" and node.function == "+"):
        yield _FUNCTIONS[node.function]
