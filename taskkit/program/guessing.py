"""How far an agent would get without looking: by giving one answer on every seed. It needs no browser."""

from __future__ import annotations

from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from random import Random
from typing import Any

from taskkit.program.expressions import code_of, runtime_names
from taskkit.program.findings import Row
from taskkit.program.methods import method, prelude
from taskkit.program.schema import Schema
from taskkit.program.task_class import TaskClass
from taskkit.program.tree import (
    TEXT,
    Ask,
    Block,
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
    list_of,
    nodes_in,
    rewritten,
)  # fmt: skip
from taskkit.runtime.start import fair_start
from taskkit.runtime.values import Unclear

SEEDS = 60


@dataclass(frozen=True)
class Variety:
    instances: int
    """How many of `SEEDS` seeds differ, in their parameters or their start."""
    best_guess: float | None
    """The share of them on which the commonest answer is right. None if nothing has to be found out."""


def variety_of(written: TaskClass, state: dict[str, Any], rows: Sequence[Row]) -> Variety:
    """`rows` has the drawn parameters for each seed."""
    program, _, _ = written.named()  # with the facts that its class has methods for
    unknowns = [code_of(_identity(each, written.types.schema)) for each in _unknowns(program, program.body)]
    is_made = any(each.result for each in program.calls("goal"))
    lines = [*prelude(program.facts, None), f"return [{', '.join(unknowns)}]"]
    own_class = written.loaded(method("def unknowns(self, state)", lines))
    starts, answers = set(), Counter[str]()
    for seed, row in enumerate(rows):
        task = own_class(_seed=seed, **(row := row | _made_up(program, seed)))
        try:
            start = fair_start(task, state, compared=1)
            answers[repr(task.unknowns(start.state))] += 1
        except Unclear:
            continue
        starts.add(repr((row, start.patch)))
    if is_made or not (unknowns and answers):
        return Variety(len(starts), 0 if is_made else None)
    return Variety(len(starts), round(max(answers.values()) / answers.total(), 2))


def _made_up(program: Program, seed: int) -> Row:
    samplers = {each.name: each.sampler for each in program.picks if each.sampler}
    rng = Random(seed)
    return {name: eval(code, dict(runtime_names()))(None, rng) for name, code in samplers.items()}


def _unknowns(program: Program, block: Block) -> Iterator[Expr]:
    """A value that is read after a goal is taken before it, which is as hard to guess."""
    for statement in block:
        match statement:
            case If(test=test):
                yield test
                yield from _unknowns(program, (*statement.then, *statement.otherwise))
            case For(of=records) if _is_found_out(program, records):
                yield records
            case Ask() | Call(role="goal"):
                values = [statement.expected] if isinstance(statement, Ask) else statement.arguments.values()
                parts = (
                    own
                    for each in values
                    for own in (each.arguments if isinstance(each, Mention) else [each])
                )
                early = (rewritten(each, _before_the_goals) for each in parts)
                yield from (each for each in early if _is_found_out(program, each))


def _before_the_goals(expr: Expr) -> Expr:
    return replace(expr, is_late=False) if isinstance(expr, Stored) and expr.is_late else expr


def _is_found_out(program: Program, value: Expr) -> bool:
    facts = {each.name for each in program.facts}
    bound = {each.variable for each in nodes_in(value) if isinstance(each, Over)}
    if any(isinstance(each, Name) and each.name not in facts | bound for each in nodes_in(value)):
        return False
    is_named = getattr(program.resolved(value), "function", "") in ("picked_record", "named", "given")
    return not is_named and any(isinstance(each, Field | Stored) for each in program.behind(value))


def _identity(value: Expr, schema: Schema) -> Expr:
    """A record is guessed if its id is, whatever was drawn for its fields."""
    place = (value.type.item or value.type).place
    if (value.type.item or value.type).kind != "record" or (key := schema.at(place).key(place)) is None:
        return value
    if value.type.item is None:
        return Field(value, key, TEXT)
    return Over("each", value, "one", Field(Name("one", value.type.item), key, TEXT), list_of(TEXT))
