"""A derived solution that serves other seeds too: pages to look at, then an operation for each check."""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, field, replace
from itertools import chain, product
from typing import Any

from taskkit.appmodel.calls import WHOLE
from taskkit.base.templates import placeholder
from taskkit.proof.instance import Instance
from taskkit.proof.solution import Unsolved
from taskkit.proof.solver.parameters import Path, template_of
from taskkit.proof.solver.proposals import Proposal
from taskkit.proof.solver.record_ids import by_names, has_lookups, looked_up
from taskkit.source.python_literals import written_out


@dataclass(frozen=True)
class Meeting:
    """An operation that meets a check. The arguments left out follow from what the check expects."""

    check: str
    """A template of its field."""
    operation: str
    arguments: Mapping[str, Any] = field(default_factory=dict)
    """Templates too."""
    searches: bool = False
    is_whole: bool = False
    """It leaves out none."""

    @classmethod
    def of(
        cls, proposal: Proposal, check: str, params: Mapping[str, Any], instruction: str, searches: bool
    ) -> Meeting:
        call, arguments = proposal.calls[0], {}
        names = {str(value): name for name, value in params.items() if isinstance(value, str | int)}
        for name, given in call.given.items() if len(proposal.calls) == 1 else ():
            value = call.values[name]
            spellings = [str(value[WHOLE]), str(given)] if isinstance(value, dict) else [str(given)]
            if parameter := next((names[each] for each in spellings if each in names), None):
                arguments[name] = placeholder(parameter)
            elif (
                isinstance(given, str)
                and given in instruction
                and call.operation.argument(name).type == "text"
            ):
                arguments[name] = template_of(given, params)
        return cls(
            template_of(check, params),
            proposal.name,
            arguments,
            searches,
            arguments.keys() == call.given.keys(),
        )


@dataclass(frozen=True)
class SpecialCase:
    """Values of the parameters that need steps of their own."""

    params: Mapping[str, Any]
    seed: int | None
    """The task's own, where the values do not tell the instance from another."""
    path: Path

    def is_of(self, task: Any) -> bool:
        has_the_values = all(task.params.get(name) == value for name, value in self.params.items())
        return has_the_values and self.seed in (None, task._seed)

    @property
    def condition(self) -> str:
        """`is_of` as code."""
        tests = [f"task.params.get({written_out(k)}) == {written_out(v)}" for k, v in self.params.items()]
        tests += [] if self.seed is None else [f"task._seed == {self.seed!r}"]
        return " and ".join(tests) or "True"


@dataclass(frozen=True)
class Script:
    visits: Sequence[Path]
    meetings: Sequence[Meeting]
    ending: Path
    special_cases: Sequence[SpecialCase] = ()

    @property
    def takes_from_the_judge(self) -> bool:
        return bool(self.visits) or not all(each.is_whole for each in self.meetings)

    @property
    def is_a_path(self) -> bool:
        return not (self.visits or self.meetings or self.special_cases or has_lookups(self.ending))

    def by_names(self, instance: Instance) -> Script:
        """With a lookup for the id of each record that one of its parameters names."""
        visits = [by_names(each, instance) for each in self.visits]
        return replace(self, visits=visits, ending=by_names(self.ending, instance))

    def joined(self, other: Script) -> Script:
        """What another seed needed is added. A meeting does nothing where its check is not asked for."""
        meetings = {(each.check, each.operation): each for each in self.meetings}
        for each in other.meetings:
            own = meetings.setdefault((each.check, each.operation), each)
            shared = {
                name: value for name, value in own.arguments.items() if each.arguments.get(name) == value
            }
            meetings[each.check, each.operation] = Meeting(
                own.check, own.operation, shared, own.searches or each.searches
            )
        # With its own case's text left in, an operation would go ahead in the other case too.
        disputed = {own for pair in product(self.meetings, other.meetings) for own in _disputed(*pair)}
        for key, each in meetings.items():
            kept = {name: own for name, own in each.arguments.items() if (each.check, name) not in disputed}
            meetings[key] = replace(each, arguments=kept, is_whole=each.is_whole and kept == each.arguments)
        visits = [*self.visits, *(each for each in other.visits if each not in self.visits)]
        return Script(visits, [*meetings.values()], max(self.ending, other.ending, key=len))

    def steps(self, task: Any, look: Any) -> Iterator[object]:
        if special := next((each for each in self.special_cases if each.is_of(task)), None):
            yield from special.path
            return
        if not (self.visits or self.meetings or self.ending):
            raise Unsolved
        yield from looked_up([*chain(*self.visits)], look)
        for each in self.meetings:
            yield from look.meet(each.check, each.operation, each.searches, **each.arguments)
        yield from looked_up(self.ending, look)

    def lines(self) -> Iterator[str]:
        """The same as the body of a function of `task` and `look`."""
        conditions = defaultdict[tuple[str, ...], list[str]](list)
        for special in self.special_cases:
            conditions[tuple(yielding(special.path))].append(special.condition)
        for body, own in conditions.items():
            yield f"if {' or '.join(own)}:"
            yield from (f"    {line}" for line in (*body, "return"))
        yield from (line for visit in self.visits for line in yielding(visit))
        for each in self.meetings:
            parts = [*map(written_out, (each.check, each.operation)), *["True"] * each.searches]
            parts += [f"{name}={written_out(value)}" for name, value in each.arguments.items()]
            yield f"yield from look.meet({', '.join(parts)})"
        yield from yielding(self.ending)


def _disputed(one: Meeting, other: Meeting) -> list[tuple[str, str]]:
    """The check with each argument that has two values, if both meet that check in one app."""
    apps = {each.operation.partition(".")[0] for each in (one, other)}
    names = (name for name, own in one.arguments.items() if other.arguments.get(name, own) != own)
    return [(one.check, name) for name in names if one.check == other.check and len(apps) == 1]


def yielding(path: Path) -> Iterator[str]:
    return (f"yield {written_out(step)}" for step in path)
