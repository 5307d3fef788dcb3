"""The judge of a program: a check for each goal, the true answers, and the allow-list."""

from __future__ import annotations

import re
from collections.abc import Iterator
from dataclasses import dataclass
from typing import Any

from taskkit.appmodel.calls import names_in
from taskkit.appmodel.format import Effect
from taskkit.base.templates import template_fields
from taskkit.program.calls import Bound
from taskkit.program.expressions import Computed, code_of, over_parameters, template_code
from taskkit.program.findings import Findings
from taskkit.program.methods import Lines, method, prelude, under, walk
from taskkit.program.tree import (
    Ask,
    Block,
    Call,
    Program,
    Statement,
    expressions_of,
    is_late,
    statements_in,
)
from taskkit.program.types import Types

_START, _END = "input.init_obs.state", "input.last_obs.state"


@dataclass(frozen=True)
class Judge:
    program: Program
    types: Types
    findings: Findings

    def check_goals(self, *, extends_base: bool = False) -> str:
        lines = [
            *prelude(self.program.facts, _START),
            f"now = {_END}",
            "checks = Checks(input, self.description)",
        ]
        body, is_guarded = [], False
        for statement in self.program.body:
            if _reads_late(statement) and not is_guarded:
                # What comes next has no value while the goals before it are unmet.
                body += under("if not checks.are_met(goals)", ["return checks.only(goals)"])
            body += walk(self.program, (statement,), self._checks, late=True)
            is_guarded = (is_guarded or _reads_late(statement)) and not isinstance(statement, Call)
        first = 0
        while first < len(body) and body[first].startswith("goals.append("):
            first += 1
        checks = ", ".join(line.removeprefix("goals.append(")[:-1] for line in body[:first])
        unwatched = self.program.stated.unwatched if self.program.stated else ()
        watched = dict.fromkeys(
            repr(_watched(effect))
            for call in self.program.calls("goal")
            for effect in Bound(call, self.types).asked
            if effect.kind not in ("add", "remove") or effect.path not in unwatched
        )
        result = f"checks.only({', '.join(['goals', *watched])})" if watched else "goals"
        result = f"[*super().check_goals(input), *{result}]" if extends_base else result
        rest = [f"goals = [{checks}]", *body[first:], f"return {result}"]
        is_plain = not (watched or body[first:] or extends_base)
        return method(
            "def check_goals(self, input)", [*lines, *([f"return [{checks}]"] if is_plain else rest)]
        )

    def get_expected_response(self) -> str:
        def answers(statement: Call | Ask) -> Iterator[str]:
            if isinstance(statement, Call) and statement.result:
                made = new_records(statement, self.types, self.findings, "state", "now")
                yield f"{statement.result} = nth({made}, -1)"

        values = []
        for question in self.program.questions:
            only, *others = question.expected.arguments
            whole = f"written({code_of(question.expected) if others else code_of(only)})"
            values.append(f"[*map(written, {code_of(only)})]" if only.type.item and not others else whole)
        lines = [*prelude(self.program.facts, _START), f"now = {_END}"]
        lines += walk(self.program, self.program.body, answers, late=True)
        if any(is_late(each.value) for each in self.program.questions):
            is_unreached = "'answer.0' not in [goal['field'] for goal in self.check_goals(input)]"
            lines[:0] = under(f"if {is_unreached}", [f"return {[''] * len(values)!r}"])
        return method("def get_expected_response(self, input)", [*lines, f"return [{', '.join(values)}]"])

    def expected_changes(self) -> list[str] | None:
        """None if they depend on the instance."""
        calls = self.program.calls("goal")
        if any(each not in self.program.body for each in calls):
            return None
        try:
            paths = [*(path for each in calls for path in self.changes_of(each)), *self.findings.traces]
        except Computed:
            return None
        lists = [each.rpartition("[+")[0] for each in paths if re.search(r"\[\+\d+]$", each)]
        is_plain = len({*lists}) == len(lists) and not any("=*]" in each for each in paths)
        return [*dict.fromkeys(paths)] if is_plain else None

    def changes_of(self, call: Call) -> list[str]:
        """As templates over the task's parameters."""
        paths, ids = self.findings.changes.get(call.site, []), Bound(call, self.types).ids()
        if not names_in(paths) <= ids.keys():
            raise Computed
        declared: list[str] = over_parameters(paths, ids)
        return declared

    def get_expected_changes(self) -> str:
        def changes(statement: Call | Ask) -> Iterator[str]:
            if isinstance(statement, Call) and statement.role == "goal":
                ids = {k: v for k, v in Bound(statement, self.types).ids().items() if not is_late(v)}
                paths = [
                    p for p in self.findings.changes.get(statement.site, ()) if p not in self.findings.traces
                ]
                # What lies in a new record is allowed with it.
                own = [
                    template_code(each, ids)
                    for each in paths
                    if {*(template_fields(each) or ())} <= ids.keys()
                ]
                yield from [f"changes += [{', '.join(own)}]"] if own else []

        traces = ", ".join(template_code(each, {}) for each in self.findings.traces)
        body = walk(self.program, self.program.body, changes, late=False)
        listed = [traces] if traces else []
        while body and body[0].startswith("changes += ["):
            listed.append(body.pop(0).removeprefix("changes += [")[:-1])
        lines = [*prelude(self.program.facts, _START), f"changes = [{', '.join(listed)}]", *body]
        return method("def get_expected_changes(self, input)", [*lines, "return allow_list(state, changes)"])

    def _checks(self, statement: Call | Ask) -> Lines:
        if isinstance(statement, Ask):
            position = next(at for at, each in enumerate(self.program.questions) if each is statement)
            return [f"goals.append(checks.answer({position}, {code_of(statement.expected)}))"]
        bound = Bound(statement, self.types)
        if statement.end is not None:
            return [f"goals.append(checks.page({statement.app!r}, {bound.code(statement.end)}))"]
        if statement.role != "goal":
            return []
        checks = [f"goals.append(checks.{self._check(bound, effect)})" for effect in bound.asked]
        if statement.result:
            checks.append(f"{statement.result} = checks.new_record")
            if statement not in self.program.body:  # in a branch, no guard follows it
                checks += under(f"if {statement.result} is None", ["return checks.only(goals)"])
        return checks

    def _check(self, bound: Bound, effect: Effect) -> str:
        match effect.kind:
            case "set":
                path = bound.code(effect.path)
                if (moment := bound.moment(effect)) is None:
                    return f"value({path}, {bound.code(effect.value)})"
                old = f"phone.moment(read(state, {path}))"
                return f"value({path}, {_moment({'day': f'{old}.date()', 'at': f'{old}.time()'} | moment)})"
            case "add" | "remove":
                path, own = bound.code(effect.path), bound.code(effect.value)
                key = "".join(f", key={each!r}" for each in effect.fields)
                return f"member({path}, {own}, present={effect.kind == 'add'}{key})"
            case "delete":
                home, own = home_and_id(effect.path)
                return f"member({bound.code(home)}, {bound.code(own)}, present=False)"
        record = self.findings.new_records[bound.call.site]
        content = {key: code for key in effect.fields if (code := _content(bound, effect, key))}
        content |= {
            key: f"Copy(records(state, {path!r}), {keys!r})" for key, (path, keys) in record.copies.items()
        }
        told = record.among or {}
        pairs = ", ".join(f"{key!r}: {code}" for key, code in content.items() if key not in told)
        if record.among is None:  # so any other new record is left to the allow-list
            return f"added({_home_of_new(bound)}, (wanted := {{{pairs}}}), among=wanted)"
        return f"added({_home_of_new(bound)}, {{{pairs}}}{f', among={record.among!r}' * bool(record.among)})"


def new_records(call: Call, types: Types, findings: Findings, before: str, after: str) -> str:
    """The code of those that a call has made between two states."""
    bound, among = Bound(call, types), findings.new_records[call.site].among or {}
    found = f"new_records({before}, {after}, {bound.code(bound.effect.path)})"
    tests = " and ".join(f"read(other, {key!r}) == {value!r}" for key, value in among.items())
    return f"[other for other in {found} if {tests}]" if among else found


def _content(bound: Bound, effect: Effect, key: str) -> str | None:
    """What the call gives, and the flags that no form offers. All else is left open."""
    template: Any = effect.fields[key]
    if not names_in(template):
        return repr(template) if template is True and "." not in key else None
    if (moment := bound.moment(effect, key)) is not None:
        return (
            _moment(moment)
            if moment and ("at" in moment or _is_the_first_moment(bound, effect, key))
            else None
        )
    return bound.code(template) if bound.is_given(template) else None


def _is_the_first_moment(bound: Bound, effect: Effect, key: str) -> bool:
    """An end that nobody gave may lie on the next day."""
    return key == next(each for each in effect.fields if bound.moment(effect, each) is not None)


def _moment(parts: dict[str, str]) -> str:
    return f"Moment({', '.join(f'{name}={code}' for name, code in parts.items())})"


def _home_of_new(bound: Bound) -> str:
    """A star stands for the id of the record that it finds or makes, as a first SMS makes its thread."""
    path = bound.effect.path
    holder = next((each for each in bound.call.operation.effects if each.kind == "ensure"), None)
    if holder is None or not path.endswith(".*"):
        return bound.code(path)
    return f"checks.under({bound.code(path[:-2])}, {bound.code(holder.path)}, {bound.code(holder.fields)})"


def home_and_id(path: str) -> tuple[str, str]:
    found = re.fullmatch(r"(.*)\[[\w.]+=([^]]*)]|(.*)\.(\{[^}]*}|[^.]*)", path)
    assert found is not None
    return (found[1], found[2]) if found[1] else (found[3], found[4])


def _watched(effect: Effect) -> str:
    """The place of the effect in every record."""
    path = home_and_id(effect.path)[0] if effect.kind == "delete" else effect.path
    return re.sub(r"\{[^}]*}", "*", path)


def _reads_late(statement: Statement) -> bool:
    inner: Block = (statement,)
    return any(is_late(value) for each in statements_in(inner) for value in expressions_of(each))
