"""What a program reads of the state: the values that an agent has to see, and that set-up may draw."""

from __future__ import annotations

from collections.abc import Iterator, Mapping
from dataclasses import dataclass

from taskkit.program.schema import EACH, Schema, outer_place
from taskkit.program.tree import (
    Apply,
    Block,
    Call,
    Expr,
    Field,
    For,
    If,
    Name,
    Over,
    Program,
    Statement,
    Stored,
    clauses_of,
    expressions_of,
    free_names,
    parts_of,
)  # fmt: skip

Lists = Mapping[str, Expr]
"""For each variable that goes over a list, that list."""

_BY_POSITION = ("first", "last", "nth", "first_few", "last_few")


@dataclass(frozen=True)
class Need:
    place: str
    line: int
    owner: Expr | None = None
    """The record that it lies in, or the list of those. None for a lone value, or if that is not known."""
    matching: Expr | None = None
    """Of a reference that a filter tests: the records that pass."""
    is_ordered: bool = False
    """The program goes by the order of the list."""


def needs_of(program: Program, schema: Schema, statement: Statement, lists: Lists) -> Iterator[Need]:
    """Those of a loop's body too, since they are for every item. Not those of a branch."""
    is_given = isinstance(statement, Call) and statement.role != "goal"
    for value in () if is_given else expressions_of(statement):
        yield from _Reads(program, schema, statement.line).within(value, lists)
    if isinstance(statement, For):
        yield from _Reads(program, schema, statement.line).members(statement.of, lists)
        yield from all_needs(program, schema, statement.body, {**lists, statement.variable: statement.of})


def all_needs(program: Program, schema: Schema, block: Block, lists: Lists) -> Iterator[Need]:
    for statement in block:
        yield from needs_of(program, schema, statement, lists)
        if isinstance(statement, If):
            yield from all_needs(program, schema, (*statement.then, *statement.otherwise), lists)


def places_read(program: Program, schema: Schema) -> set[str]:
    """With those that decide what a pick may draw."""
    needs = list(all_needs(program, schema, program.body, {}))
    for pick in program.picks:
        needs += _Reads(program, schema, pick.line).within(pick.source, {}) if pick.source else ()
    return {each.place for each in needs}


@dataclass(frozen=True)
class _Reads:
    program: Program
    schema: Schema
    line: int

    def within(self, expr: Expr, lists: Lists, passing: Over | None = None) -> Iterator[Need]:
        if isinstance(expr, Apply) and expr.function in ("picked_record", "given"):
            return  # the instruction names it
        if isinstance(expr, Over):
            yield from self.within(expr.of, lists)
            for clause in clauses_of(expr.body):
                is_a_match = (
                    expr.function == "where" and isinstance(clause, Apply) and clause.function == "=="
                )
                yield from self.within(
                    clause, {**lists, expr.variable: expr.of}, expr if is_a_match else None
                )
            return
        for part in parts_of(expr):
            yield from self.within(part, lists, passing)
        if isinstance(expr, Apply) and expr.function in ("count", "any", *_BY_POSITION):
            yield from self.members(expr.arguments[0], lists, is_ordered=expr.function in _BY_POSITION)
        elif isinstance(expr, Stored) and expr.type.is_plain:
            yield Need(expr.type.place, self.line)
        elif isinstance(expr, Field) and expr.type.is_plain and expr.type.place and not self._is_said(expr):
            matching = passing if expr.type.to else None
            yield Need(expr.type.place, self.line, self._owner(expr.of, lists), matching)

    def members(self, items: Expr, lists: Lists, *, is_ordered: bool = False) -> Iterator[Need]:
        """To count or to number a list, an agent has to see its names. A filter has needs of its own."""
        whole, is_filtered = self.program.resolved(items), False
        while isinstance(whole, Over) and whole.function in ("where", "each"):
            whole, is_filtered = self.program.resolved(whole.of), True
        is_stored = isinstance(whole, Stored | Field) or (
            isinstance(whole, Apply) and whole.function == "items"
        )
        if is_stored and whole.type.item and (is_ordered or not is_filtered):
            place = whole.type.item.place
            title = self.schema.at(place).title(place)
            owner = self._owner(whole, lists)
            yield Need(f"{place}.{title}" if title else place, self.line, owner, is_ordered=is_ordered)

    def _is_said(self, field: Field) -> bool:
        match self.program.resolved(field.of):
            case Apply(function="picked_record" | "named", arguments=[_, title, _]):
                return field.key == getattr(title, "value", None)
        return field.key == self.schema.at(field.type.place).key(field.of.type.place) and not field.type.to

    def _owner(self, expr: Expr, lists: Lists) -> Expr | None:
        place = (expr.type.item or expr.type).place
        if isinstance(expr, Name) and expr.name in lists:
            return self._owner(lists[expr.name], lists)
        if place == outer_place(place) and place.endswith(EACH):
            inner = any(free_names(each) & lists.keys() for each in (expr, *self._definitions_behind(expr)))
            return None if inner else expr
        own = self.program.resolved(expr)
        if isinstance(own, Name) and own.name in lists:
            return self._owner(own, lists)
        parts = parts_of(own)
        return self._owner(parts[0], lists) if parts and not parts[0].type.is_plain else None

    def _definitions_behind(self, expr: Expr) -> Iterator[Expr]:
        names = (each.name for each in self.program.behind(expr) if isinstance(each, Name))
        return (self.program.definitions[name] for name in names if name in self.program.definitions)
