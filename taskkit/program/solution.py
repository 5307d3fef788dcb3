"""The solution of a program: its visits and operations in turn, and the way back between them."""

from __future__ import annotations

import ast
from collections.abc import Sequence
from dataclasses import dataclass, field
from typing import Any

from taskkit.appmodel.format import FirstPage
from taskkit.base.templates import constant
from taskkit.phone.steps import Step
from taskkit.program.calls import Bound
from taskkit.program.expressions import code_of
from taskkit.program.findings import Ending, Findings, Stop
from taskkit.program.judge import new_records
from taskkit.program.methods import branches, method, prelude, pruned, under
from taskkit.program.start import Starter
from taskkit.program.tree import (
    Block,
    Call,
    For,
    If,
    Let,
    Program,
    expressions_of,
    is_late,
    statements_in,
)  # fmt: skip
from taskkit.program.types import Types


@dataclass(frozen=True)
class _Position:
    """What is known of where the phone is."""

    front: str | None
    trails: dict[str, Sequence[Stop]] = field(default_factory=dict)
    """For each app that has left its first page, the pages that Back passes."""
    is_at_the_end: bool = True
    """Whether the app in front shows the last page of its trail."""
    ending: Ending | None = None
    """The page that it shows, if that is known."""

    def either(self, other: _Position) -> _Position:
        apps = {*self.trails, *other.trails}
        trails = {app: _shared(self.trails.get(app, ()), other.trails.get(app, ())) for app in sorted(apps)}
        front = self.front if self.front == other.front else None
        ending = self.ending if front and self.ending == other.ending else None
        return _Position(front, trails, self == other and self.is_at_the_end, ending)


@dataclass(frozen=True)
class Solver:
    program: Program
    types: Types
    findings: Findings
    marks_calls: bool = False
    """Each call then begins by yielding its site and the ids of its records, in place of a step."""

    def path(self) -> list[Any] | None:
        """For `optimal_paths`. None unless the same steps serve every instance."""
        steps = [line.removeprefix("yield ") for line in pruned(self._lines())]
        try:
            return [*map(ast.literal_eval, steps)]
        except (ValueError, SyntaxError):
            return None

    def _lines(self) -> list[str]:
        apps = self.program.apps
        return self._block(self.program.body, _Position(apps[0] if len(apps) == 1 else None), in_loop=False)[
            0
        ]

    def solution(self) -> str:
        lines = self._lines()
        steps = lines if any("yield" in line for line in lines) else ["yield from ()"]
        return method("def solution(self, look)", [*prelude(self.program.facts, "look()"), *steps])

    def _block(self, block: Block, position: _Position, *, in_loop: bool) -> tuple[list[str], _Position]:
        lines: list[str] = []
        for statement in block:
            own: list[str] = []
            match statement:
                case Let(name=name, value=value) if statement not in self.program.facts:
                    own = [f"{name} = {code_of(value)}"]
                case If(test=test):
                    then, one = self._block(statement.then, position, in_loop=in_loop)
                    otherwise, other = self._block(statement.otherwise, position, in_loop=in_loop)
                    own, position = branches(code_of(test), then, otherwise), one.either(other)
                case For():
                    own, position = self._loop(statement, position)
                case Call(role="goal" | "visit"):
                    own, position = self._call(Bound(statement, self.types), position, in_loop=in_loop)
            lines += ["now = look()"] * bool(own and any(map(is_late, expressions_of(statement)))) + own
        return lines, position

    def _loop(self, loop: For, position: _Position) -> tuple[list[str], _Position]:
        """The way that every round shares is taken once."""
        calls = [each for each in statements_in(loop.body) if isinstance(each, Call)]
        lead: list[str] = []
        if len({each.app for each in calls}) == 1:
            _, end = self._block(loop.body, position, in_loop=True)
            shared = _shared(self._stops(calls[0]), end.trails.get(calls[0].app, ()))
            lead, taken = self._approach(calls[0].app, shared, position)
            lead += [f"yield {Bound(calls[0], self.types).step_code(each.step)}" for each in shared[taken:]]
            position = _Position(calls[0].app, {**position.trails, calls[0].app: shared})
        _, end = self._block(loop.body, position, in_loop=True)
        body, end = self._block(loop.body, position.either(end), in_loop=True)
        return [*lead, *under(f"for {loop.variable} in {code_of(loop.of)}", body)], position.either(end)

    def _call(self, bound: Bound, position: _Position, *, in_loop: bool) -> tuple[list[str], _Position]:
        call, stops = bound.call, self._stops(bound.call)
        steps = list(bound.steps(searches=call.site in self.findings.searches))
        lines, taken = self._approach(call.app, stops, position)
        if self.marks_calls:
            ids = ", ".join(f"str({code_of(own)}): {name!r}" for name, own in bound.ids().items())
            lines.insert(0, f"yield ({call.site}, {{{ids}}})")
        lines += ["before = look()"] * bool(call.result)
        for step, condition in steps[taken:]:
            line = f"yield {bound.step_code(step)}"
            lines += under(f"if {condition}", [line]) if condition else [line]
        if call.result:
            made = new_records(call, self.types, self.findings, "before", "look()")
            lines.append(f"{call.result} = nth({made}, -1)")
        stays = call.role == "visit" and all(step.id == "system.skim" for step, _ in steps[len(stops) :])
        ending = self.findings.endings.get(call.site) if self.findings.has_shortcuts else None
        end = _Position(call.app, {**position.trails, call.app: stops}, stays, ending)
        if call.role == "visit" or not (is_open := bound.is_open()):
            return lines, end
        # Set-up never leaves a task with nothing to do.
        is_all = len(self.program.calls("goal")) == 1 and not self.program.questions
        starter = Starter(self.program, self.types, self.findings)
        if not in_loop and (is_all or starter.undoing(bound, bound.effect)):
            return lines, end
        return under(f"if {is_open}", lines), position.either(end)

    def _approach(self, app: str, stops: Sequence[Stop], position: _Position) -> tuple[list[str], int]:
        """The steps onto a way, and how many of its own they save."""
        lines = [f"yield {constant(Step('system.open', {'app': app}).to_json())!r}"] * (position.front != app)
        trail = position.trails.get(app)
        shared = _shared(stops, trail or ())
        if trail is None or (position.front == app and position.is_at_the_end and len(shared) == len(trail)):
            return lines, len(shared)
        first = self.types.schema.of(app).model.first_page
        if ending := position.ending if position.front == app else None:
            routes = [first.route, *(each.route for each in stops)]
            if ending.route in routes:
                return lines, routes.index(ending.route)
            if stops and not shared and stops[0].step.id in ending.exits:
                return lines, 0
        page = FirstPage(route=shared[-1].route) if shared else first
        return [*lines, f"yield {page.step()!r}"], len(shared)

    def _stops(self, call: Call) -> Sequence[Stop]:
        own = self.findings.stops.get((call.site, call.site in self.findings.searches), ())
        return own if self.findings.has_shortcuts else ()


def _shared(one: Sequence[Stop], other: Sequence[Stop]) -> Sequence[Stop]:
    pairs = enumerate(zip(one, other, strict=False))
    return list(one[: next((at for at, (a, b) in pairs if a != b), min(len(one), len(other)))])
