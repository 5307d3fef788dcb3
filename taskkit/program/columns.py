"""Values that follow from one pick, such as the id of a picked record, as further parameters.

With them, a plain task can state its steps and its goals as class attributes.
"""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field
from types import SimpleNamespace
from typing import Any

from taskkit.appmodel.crawl.explore.names import unused
from taskkit.base.names import snake
from taskkit.program.expressions import code_of, runtime_names
from taskkit.program.findings import Row
from taskkit.program.schema import EACH
from taskkit.program.tree import (
    Apply,
    Ask,
    Call,
    Constant,
    Expr,
    Field,
    Let,
    Mention,
    Name,
    Over,
    Picked,
    Program,
    Stored,
    expressions_of,
    is_late,
    nodes_in,
    rewritten,
)

# A longer table is harder to read than the code that it saves.
_MOST_ROWS = 30
_COUNTED = ("count", "any", "first", "last", "nth", "one", "first_few", "last_few", "given")


def is_plain(program: Program) -> bool:
    """Whether it neither branches nor chooses among records, so that one pass of set-up is enough."""
    nodes = [own for each in program.body for value in expressions_of(each) for own in nodes_in(value)]
    return (
        all(isinstance(each, Let | Call | Ask) for each in program.body)
        and not any(isinstance(each, Over) or getattr(each, "function", "") in _COUNTED for each in nodes)
        and not any(map(is_late, nodes))
        and not any(isinstance(each.source, Over | Name) for each in program.picks)
    )


@dataclass
class Columns:
    program: Program
    draws: list[list[Row]]
    """They gain each column that is asked for."""
    state: dict[str, Any]
    """Of any start."""
    drawn_anew: set[str]
    """The places whose values differ from start to start."""
    fields: dict[str, tuple[str, str]] = field(default_factory=dict)
    """For each parameter that is a field of a picked record, the path of its list and its key."""

    def parameter(self, value: Expr, part: str) -> Expr:
        """The one that holds this value, or a constant. If no one pick decides it, the value itself."""
        whole = self._inlined(value)
        names = {each.name for each in nodes_in(whole) if isinstance(each, Picked)}
        groups = [rows for rows in self.draws if names & rows[0].keys()] or [[{}]]
        if isinstance(whole, Picked | Constant):
            return whole
        if len(groups) > 1 or not self._is_settled(whole):
            return value
        (rows,) = groups
        values = [self._worked_out(whole, row) for row in rows]
        if any(type(each) not in (str, int, float, bool) for each in values):
            return value
        if not names:
            return Constant(values[0], value.type)
        name = next((own for own in rows[0] if repr([row[own] for row in rows]) == repr(values)), None)
        if name is None:
            is_open = any(each.sampler for each in self.program.picks if each.name in names)
            if is_open or len(rows) > _MOST_ROWS:
                return value
            name = unused(snake(f"{min(names)} {part or 'text'}"), [*self._names()])
            for row, own in zip(rows, values, strict=True):
                row[name] = own
        match whole:
            case Field(of=Apply(function="picked_record", arguments=[Stored(path=path), *_])) if (
                EACH not in path
            ):
                self.fields[name] = (path, whole.key)
        return Picked(name, value.type)

    def sampled_list(self, rows: Sequence[Row]) -> tuple[str, dict[str, str]] | None:
        """If the rows are records of a list: its path, and the key behind each parameter."""
        pick, *others = rows[0]
        title = next(each.title for each in self.program.picks if each.name == pick)
        if not (title and others and all(each in self.fields for each in others)):
            return None
        return self.fields[others[0]][0], {pick: title} | {each: self.fields[each][1] for each in others}

    def _names(self) -> Iterator[str]:
        yield from (name for rows in self.draws for name in rows[0])
        yield from self.program.definitions

    def _inlined(self, value: Expr) -> Expr:
        known = self.program.definitions
        return rewritten(
            value,
            lambda each: (
                self._inlined(known[each.name]) if isinstance(each, Name) and each.name in known else each
            ),
        )

    def _is_settled(self, value: Expr) -> bool:
        return not any(
            isinstance(each, Mention | Name)
            or getattr(each, "function", "") in ("today", "now", "as_moment")
            or (isinstance(each, Field | Stored) and each.type.place in self.drawn_anew)
            for each in nodes_in(value)
        )

    def _worked_out(self, value: Expr, row: Row) -> Any:
        task = SimpleNamespace(p=SimpleNamespace(**row))
        try:
            return eval(code_of(value), runtime_names() | {"self": task, "state": self.state})
        except LookupError:
            return None
