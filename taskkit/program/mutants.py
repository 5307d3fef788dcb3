"""Programs that differ from one by a little: wrong ones that its judge must refuse, and equal ones."""

from __future__ import annotations

from collections.abc import Callable, Iterator
from dataclasses import dataclass, replace

from taskkit.program.schema import Schema
from taskkit.program.tree import (
    SWITCH,
    TEXT,
    Apply,
    Call,
    Constant,
    Expr,
    For,
    If,
    Mention,
    Over,
    Program,
    Statement,
    clauses_of,
    edited,
    expressions_of,
    has_a_goal,
    is_late,
    nodes_in,
    rewritten,
    statements_in,
    with_expressions,
    without_clause,
)  # fmt: skip

_PAIRS = {
    ("largest", "smallest"): "ranks the other way round",
    ("top", "bottom"): "ranks the other way round",
    ("first", "last"): "counts from the other end",
    ("first_few", "last_few"): "counts from the other end",
    ("+", "-"): "mixes up plus and minus",
    ("later", "earlier"): "mixes up before and after",
}
_OPPOSITES = {pair[at]: (pair[1 - at], what) for pair, what in _PAIRS.items() for at in (0, 1)}


@dataclass(frozen=True)
class Mutant:
    what: str
    """What a run of it does."""
    line: int
    program: Program


def wrong_programs(program: Program) -> Iterator[Mutant]:
    for statement in statements_in(program.body):
        if not _decides(statement):
            continue
        for what, changed in _wrong_statements(statement):
            yield Mutant(what, statement.line, _with(program, statement, changed))


def equal_programs(program: Program, schema: Schema) -> Iterator[Mutant]:
    goals = [each for each in program.body if isinstance(each, Call | For | If) and _decides(each)]
    goals = [each for each in goals if not (isinstance(each, Call) and each.role == "given")]
    values = (value for each in statements_in(program.body) for value in expressions_of(each))
    is_free = not any(map(is_late, values)) and not any(each.result for each in program.calls("goal"))
    if is_free and (len(goals) > 1 or any(isinstance(each, For) for each in goals)):
        turns = iter(reversed(goals))
        body = tuple(next(turns) if any(each is goal for goal in goals) else each for each in program.body)
        yield Mutant(
            "reaches the goals in another order",
            goals[0].line,
            replace(program, body=edited(body, _backwards)),
        )
    changes: dict[str, Callable[[Call], Call]] = {
        "says the values inside a sentence": lambda call: _in_a_sentence(call, schema),
        "fills a field that the instruction leaves open": lambda call: _with_open_texts(call, schema),
    }
    for what, change in changes.items():
        mutated = {each.site: change(each) for each in program.calls("goal")}
        if own := next((each for each in program.calls("goal") if mutated[each.site] != each), None):
            yield Mutant(what, own.line, _with_calls(program, mutated))


def _decides(statement: Statement) -> bool:
    """A visit does not."""
    if isinstance(statement, For):
        return has_a_goal(statement.body)
    return not (isinstance(statement, Call) and statement.role != "goal")


def _wrong_statements(statement: Statement) -> Iterator[tuple[str, Statement]]:
    if isinstance(statement, If):
        yield "takes the other case", replace(statement, test=Apply("not", (statement.test,), SWITCH))
        both = (*statement.then, *statement.otherwise)
        yield "does what both cases call for", replace(statement, then=both, otherwise=both)
    elif isinstance(statement, For):
        yield (
            "skips one item",
            replace(statement, of=Apply("all_but_first", (statement.of,), statement.of.type)),
        )
    for node in (node for value in expressions_of(statement) for node in nodes_in(value)):
        for what, other in _wrong_values(node):
            yield what, with_expressions(statement, _swapping(node, other))


def _wrong_values(node: Expr) -> Iterator[tuple[str, Expr]]:
    if isinstance(node, Over) and node.function == "where":
        yield from (("ignores a condition", without_clause(node, each)) for each in clauses_of(node.body))
    elif isinstance(node, Apply) and node.function == "if":
        yield "takes the other case", replace(node, arguments=(node.arguments[0], *node.arguments[:0:-1]))
    elif isinstance(node, Apply | Over) and node.function in _OPPOSITES and not _is_a_distance(node):
        opposite, what = _OPPOSITES[node.function]
        yield what, replace(node, function=opposite)
    elif isinstance(node, Mention) and len(node.arguments) > 1:
        yield "leaves a value out", replace(node, arguments=node.arguments[:-1])


def _is_a_distance(node: Apply | Over) -> bool:
    """Two days have a difference, and no sum."""
    return node.function == "-" and node.arguments[1].type.kind in ("day", "moment")


def _swapping(node: Expr, other: Expr) -> Callable[[Expr], Expr]:
    return lambda value: rewritten(value, lambda each: other if each is node else each)


def _with(program: Program, statement: Statement, other: Statement) -> Program:
    return replace(program, body=edited(program.body, lambda each: other if each == statement else each))


def _with_calls(program: Program, calls: dict[int, Call]) -> Program:
    body = edited(program.body, lambda each: calls.get(each.site, each) if isinstance(each, Call) else each)
    return replace(program, body=body)


def _backwards(statement: Statement) -> Statement:
    if isinstance(statement, For) and _decides(statement):
        return replace(statement, of=Apply("reversed", (statement.of,), statement.of.type))
    return statement


def _in_a_sentence(call: Call, schema: Schema) -> Call:
    frame = schema.of(call.app).own.program.sentence
    framed = {
        name: replace(each, frame=frame) for name, each in call.arguments.items() if isinstance(each, Mention)
    }
    return replace(call, arguments={**call.arguments, **framed})


def _with_open_texts(call: Call, schema: Schema) -> Call:
    """Of a new record. A change to an old one is asked for, or is harm."""
    operation = call.operation
    texts = (each for each in operation.arguments if each.type == "text" and each.name not in call.arguments)
    filled = {each.name: Constant(schema.of(call.app).own.program.filler, TEXT) for each in texts}
    return (
        replace(call, arguments={**call.arguments, **filled})
        if operation.effects[0].kind == "create"
        else call
    )
