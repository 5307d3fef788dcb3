"""The values that a program's picks may take: those for which there is a fair start. It needs no browser."""

from __future__ import annotations

from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass, field
from functools import cached_property
from random import Random
from typing import Any

from taskkit.appmodel.world import MAX_TITLE_LENGTH
from taskkit.program.expressions import code_of
from taskkit.program.findings import Row
from taskkit.program.methods import method, prelude, under
from taskkit.program.start import Starter
from taskkit.program.task_class import TaskClass
from taskkit.program.tree import Call, Let, Over, Pick, Picked, expressions_of, statements_in
from taskkit.runtime.mentions import written
from taskkit.runtime.start import Start, fair_start
from taskkit.runtime.values import Unclear

MAX_ROWS = 60

# A start that comes within so many attempts on each of these seeds comes within set-up's own on any.
_ATTEMPTS, _SEEDS = 30, (0, 1)
_SEEDS_FOR_A_DECOY = 60
_MAY_FAIL = ("one", "first", "last", "nth", "first_few", "last_few", "named", "referred", "entry", "/")


@dataclass
class Drawer:
    written_class: TaskClass
    state: dict[str, Any]
    """As set-up finds it."""
    problems: Counter[str] = field(default_factory=Counter)

    def draws(self) -> list[list[Row]]:
        """Parameters are drawn together only where not every combination of their values will do."""
        program = self.written_class.program
        deciding = self._deciding()
        rows, is_whole = self._rows([each for each in program.picks if each.name in deciding])
        free = [self._rows([each])[0] for each in program.picks if each.name not in deciding]
        for turn in range(max(map(len, free), default=1)):
            others = {name: value for own in free for name, value in own[turn % len(own)].items()}
            if fair := [row for row in rows if self._is_fair(row | others)]:
                break
        else:
            cause = self.problems.most_common(1)[0][0]
            remedy = "Change its filters or its picks, or add records with given(...)."
            raise program.error(None, f"there is no start state for this program: {cause}", remedy)
        self.check_cases(fair)
        free = [
            [row for row in own[:MAX_ROWS] if self._is_fair(fair[0] | others | row)] + own[MAX_ROWS:]
            for own in free
        ]
        groups = _factors(fair) if is_whole else [fair]
        order = [each.name for each in program.picks]
        return sorted(
            filter(lambda own: own[0], [*groups, *free]), key=lambda own: order.index(next(iter(own[0])))
        )

    def hopeless(self, rows: Sequence[Row]) -> frozenset[str]:
        """The decoys that none of many starts has. Set-up would look for them in vain."""
        lacking: set[str] | None = None
        for seed in range(_SEEDS_FOR_A_DECOY):
            task = self._class(_seed=seed, **rows[seed % len(rows)])
            own = set(fair_start(task, self.state, compared=1).lacking)
            if not (lacking := own if lacking is None else lacking & own):
                break
        return frozenset(lacking or ())

    @cached_property
    def _class(self) -> Any:
        program, types = self.written_class.program, self.written_class.types
        starter = Starter(program, types, self.written_class.findings)
        methods = ["\n".join(under("def furnish(self, start)", starter.furnishing()))]
        for pick in (each for each in program.picks if each.source):
            assert pick.source is not None
            own, whole = pick.source, pick.source
            while (
                pick.title and isinstance(inner := program.resolved(whole), Over) and inner.type == own.type
            ):
                whole = inner.of
            lists = [code_of(types.names(each, pick.title) if pick.title else each) for each in (own, whole)]
            lines = [*prelude(program.facts, None), f"return {', '.join(lists)}"]
            methods.append(method(f"def values_of_{pick.name}(self, state)", lines))
        return self.written_class.loaded(*methods)

    def _deciding(self) -> set[str]:
        """The picks that bear on whether there is a fair start, or on one another."""
        program = self.written_class.program
        names = {each.name for each in program.picks if not each.is_said}
        has_cases = bool(names)
        for statement in statements_in(program.body):
            for value in expressions_of(statement):
                nodes = list(program.behind(value))
                may_fail = any(
                    isinstance(each, Over) or getattr(each, "function", "") in _MAY_FAIL for each in nodes
                )
                is_a_given = isinstance(statement, Call) and statement.role == "given"
                if may_fail or (is_a_given and has_cases) or not isinstance(statement, Call | Let):
                    names |= {each.name for each in nodes if isinstance(each, Picked)}
        for pick in program.picks:
            inner = (
                {each.name for each in program.behind(pick.source) if isinstance(each, Picked)}
                if pick.source
                else set()
            )
            if inner or any(_are_twins(pick, other) for other in program.picks):
                names |= {pick.name, *inner}
        words = (own for each in program.scattered for own in program.behind(each.word))
        names |= {each.name for each in words if isinstance(each, Picked)}
        return names - {each.name for each in program.picks if each.sampler}

    def _rows(self, picks: Sequence[Pick]) -> tuple[list[Row], bool]:
        """With whether they are all that there are."""
        rows: list[Row] = [{}]
        is_whole, twins = True, [(a.name, b.name) for a in picks for b in picks if _are_twins(a, b)]
        for pick in picks:
            rows = [row | {pick.name: value} for row in rows for value in self._values(pick, row)]
            rows = [row for row in rows if not any(row.get(a, a) == row.get(b, b) for a, b in twins)]
            if not rows:
                cause = "no record there has a name of its own" if pick.title else "its list is empty"
                cause = "none of `among` is there, with a name of its own" if pick.values else cause
                remedy = "Pick from another list, or make the record with given(...)."
                raise self.written_class.program.error(
                    pick.line, f"{pick.name} has nothing to draw: {cause}", remedy
                )
            if len(rows) > MAX_ROWS and len(picks) > 1:
                rows, is_whole = (
                    [rows[at] for at in sorted(Random(0).sample(range(len(rows)), MAX_ROWS))],
                    False,
                )
        return rows, is_whole

    def _values(self, pick: Pick, row: Row) -> list[Any]:
        if pick.source is None:
            return list(dict.fromkeys(pick.values))
        task, start = self._class(**row), Start(self.state)
        task.furnish(start)
        try:
            own, everyone = getattr(task, f"values_of_{pick.name}")(start.state)
        except Unclear:
            return []
        own = [each for each in own if not pick.values or each in pick.values]
        if pick.title:
            return [each for each in own if everyone.count(each) == 1 and _is_a_name(each)]
        spelt = (written(each) if pick.type.kind in ("day", "time") else each for each in own)
        return [each for each in dict.fromkeys(spelt) if each not in (None, "")]

    def _is_fair(self, row: Row) -> bool:
        examples = {each.name: each.values[0] for each in self.written_class.program.picks if each.sampler}
        try:
            for seed in _SEEDS:
                fair_start(self._class(_seed=seed, **examples | row), self.state, _ATTEMPTS, compared=1)
        except Unclear as problem:
            self.problems[str(problem)] += 1
            return False
        return True

    def check_cases(self, rows: Sequence[Row]) -> None:
        for pick in (each for each in self.written_class.program.picks if not each.is_said):
            if len(cases := {row[pick.name] for row in rows if pick.name in row}) < 2:
                message = f"the condition is {'always' if cases.pop() else 'never'} true, whatever is drawn"
                remedy = "Compare with a pick that lies on either side, or test a value that set-up can draw."
                raise self.written_class.program.error(pick.line, message, remedy)


def _are_twins(one: Pick, other: Pick) -> bool:
    """Two picks from the same records or values differ, as "one chat" and "another" do."""
    is_alike = (
        one.source == other.source if one.source else one.values == other.values and len(one.values) > 2
    )
    return one is not other and is_alike and not (one.sampler or other.sampler)


def _is_a_name(title: object) -> bool:
    return (
        isinstance(title, str)
        and 0 < len(title.strip()) == len(title) <= MAX_TITLE_LENGTH
        and not {*title} & {*"]\n"}
    )


def _factors(rows: list[Row]) -> list[list[Row]]:
    """Each parameter that goes with every value of the others, by itself."""
    groups: list[list[Row]] = []
    for name in list(rows[0]):
        own = _distinct([{name: row[name]} for row in rows])
        others = _distinct([{key: value for key, value in row.items() if key != name} for row in rows])
        if len(own) * len(others) == len(rows):
            groups, rows = [*groups, own], others
    return [*groups, rows]


def _distinct(rows: list[Row]) -> list[Row]:
    return list({repr(row): row for row in rows}.values())
