"""The calls of one operation that would meet checks. The judge is asked about their forecasts."""

from __future__ import annotations

from collections.abc import Callable, Iterator, Mapping, Sequence
from contextlib import suppress
from dataclasses import dataclass, field, replace
from heapq import heappop, heappush
from itertools import islice
from typing import Any

from taskkit.appmodel.calls import Call, choices_of, fill, id_of
from taskkit.appmodel.format import AppModel, Operation
from taskkit.appmodel.world import World
from taskkit.base.errors import TaskkitError
from taskkit.base.templates import placeholder
from taskkit.phone.steps import Step
from taskkit.proof.solver.arguments import Offers
from taskkit.proof.solver.forecast import State, forecast
from taskkit.proof.solver.models import way_to_first_page
from taskkit.proof.solver.progress import Check

MAX_FORECASTS = 500
_UNFORESEEN = 4
_MOST_RECORDS = 40
_FEW_ARGUMENTS = 3


@dataclass(frozen=True)
class Proposal:
    """One call, or the same for several records."""

    model: AppModel
    calls: Sequence[Call]
    meets: Sequence[str]
    """The checks. None are known where there is no forecast."""
    is_foreseen: bool = True
    is_arbitrary: bool = False

    @property
    def name(self) -> str:
        return f"{self.model.app}.{self.calls[0].operation.name}"

    @property
    def rewrites_a_record(self) -> bool:
        """That may pass for making a new one, or for finding the right one."""
        call = self.calls[0]
        has_a_record = any(each.type == "record" for each in call.operation.arguments)
        texts = (each.name for each in call.operation.arguments if each.type == "text")
        is_new = any(call.given[name] != _held(call, name) for name in texts if name in call.given)
        return has_a_record and call.operation.effects[0].kind == "set" and is_new

    @property
    def deletes(self) -> bool:
        return is_a_deletion(self.calls[0].operation)

    def steps(self, *, searches: bool = False) -> list[Step]:
        """From wherever the phone is."""
        opening, back = way_to_first_page(self.model)
        calls = (replace(each, searches=searches) for each in self.calls)
        return [opening, *(step for call in calls for step in (back, *call.steps()))]


def is_a_deletion(operation: Operation) -> bool:
    return operation.effects[0].kind in ("delete", "remove")


def _held(call: Call, name: str) -> Any:
    """What is stored now in the place that an argument sets."""
    own = (each for each in call.operation.effects if each.kind == "set" and each.value == placeholder(name))
    return next((call.world.read(fill(each.path, call.values)) for each in own), None)


@dataclass(frozen=True)
class Trial:
    """One operation, tried on one state."""

    unmet_in: Callable[[State], dict[str, Check] | None]
    model: AppModel
    operation: Operation
    world: World
    offers: Offers
    unmet: set[str]
    held: set[str]
    known: Mapping[str, Any]
    _forecasts: dict[str, dict[str, Check] | None] = field(default_factory=dict)

    def proposals(self) -> list[Proposal]:
        unforeseen = list[Proposal]()
        best = better = self._best_near(None, unforeseen)
        # A long form has too many combinations, so those around the best one are tried in turn.
        while better and self._outcome(better.calls[0])[1] and len(self.operation.arguments) > _FEW_ARGUMENTS:
            better = self._best_near(better, [])
            best = better or best
        found = [replace(best, calls=[self._plainest(best.calls[0])])] if best else [*self._for_several()]
        if found and self._is_arbitrary(found[0]):
            # Giving any record the right name may show that the judge goes by names alone.
            return [replace(each, is_arbitrary=True) for each in found if each.rewrites_a_record]
        return found if best else [*found, *unforeseen] or [*self._preparing()]

    def _is_arbitrary(self, proposal: Proposal) -> bool:
        """Whether another record would do as well as one that nothing names. The task may mean neither."""
        argument = next((each for each in self.operation.arguments if each.type == "record"), None)
        if self.offers.leaves_a_choice or not argument or argument.name in self.known:
            return False
        records = choices_of(self.operation, argument, {}, self.world)
        unnamed = [id_of(each) for each in records if not self.offers.mentions(each)][:_MOST_RECORDS]
        calls = {each.given.get(argument.name): each for each in proposal.calls}
        if (own := next((each for each in calls if each in unnamed), None)) is None:
            return False
        if len(calls) > 1 and self.offers.are_counted(proposal.meets):
            return True
        others = [call for each, call in calls.items() if each != own]
        rivals = (
            self._call({**calls[own].given, argument.name: each}) for each in unnamed if each not in calls
        )
        return any(self._met([*others, each]) == proposal.meets for each in rivals)

    def _best_near(self, known: Proposal | None, unforeseen: list[Proposal]) -> Proposal | None:
        """One that meets more than `known`. Calls without a forecast are added to `unforeseen`."""
        best = known
        for call in islice(self.calls(known.calls[0] if known else None), MAX_FORECASTS):
            if (met := self._met([call])) is None:
                if len(unforeseen) == _UNFORESEEN:
                    break
                unforeseen.append(Proposal(self.model, [call], (), is_foreseen=False))
            elif met and (not best or self._outcome(call) > self._outcome(best.calls[0])):
                best = Proposal(self.model, [call], met)
                if self._outcome(call) == (len(self.unmet), 0):
                    break
        return None if best is known else best

    def _outcome(self, call: Call) -> tuple[int, int]:
        """The more the better: how many checks it meets, and how few it leaves or brings about."""
        left = self._left([call])
        return (0, -1) if left is None else (len(self.unmet - left.keys()), -len(left))

    def _preparing(self) -> Iterator[Proposal]:
        """One check may want several things, such as a meeting and then its number in a message."""
        if self.operation.effects[0].kind != "create":
            return
        calls = [*islice(self.calls(), _UNFORESEEN)]
        needed = [each.name for each in self.operation.arguments if not each.optional]
        bare = [self._call({name: call.given[name] for name in needed}) for call in calls[:1]]
        for call in (*bare, *calls):
            if self._left([call]) not in (None, self._left([])):
                yield Proposal(self.model, [call], ())
                return

    def _met(self, calls: Sequence[Call]) -> list[str] | None:
        """Nothing is, if a check that held is lost."""
        if (left := self._left(calls)) is None:
            return None
        return sorted(self.unmet - left.keys()) if self.held.isdisjoint(left) else []

    def _left(self, calls: Sequence[Call]) -> dict[str, Check] | None:
        """The checks that they leave unmet. None if there is no forecast, or the judge breaks on it."""
        if (key := repr([each.given for each in calls])) not in self._forecasts:
            state: State | None = self.world.state
            for call in calls:
                state = state and forecast(call, state)
            self._forecasts[key] = None if state is None else self.unmet_in(state)
        return self._forecasts[key]

    def calls(self, near: Call | None = None) -> Iterator[Call]:
        """The likeliest first, or those most like `near`."""
        arguments = self.operation.arguments
        if any(each.inside for each in arguments):
            return
        choices = [[self.known[a.name]] if a.name in self.known else self._choices(a.name) for a in arguments]
        if near:
            taken = (near.given.get(each.name) for each in arguments)
            choices = [
                [first, *(e for e in own if e != first)] for first, own in zip(taken, choices, strict=True)
            ]
        for values in _likeliest_first(choices):
            with suppress(TaskkitError):
                yield self._call({each.name: value for each, value in zip(arguments, values, strict=True)})

    def _call(self, given: Mapping[str, Any]) -> Call:
        return Call.of(self.operation, given, self.world)

    def _choices(self, name: str) -> list[Any]:
        argument = self.operation.argument(name)
        if argument.type != "record":
            return self.offers.of(argument)
        records = choices_of(self.operation, argument, {}, self.world)
        named = self.offers.named(records)
        others = [] if named and self.operation.effects[0].kind == "create" else records[:_MOST_RECORDS]
        return list(dict.fromkeys(map(id_of, [*named, *self.offers.looked_up(records), *others])))

    def _plainest(self, call: Call) -> Call:
        """Without the arguments and the words that the checks do not need."""
        outcome = self._outcome(call)
        for argument in (each for each in self.operation.arguments if each.name not in self.known):
            value = call.given.get(argument.name)
            if value is None:
                continue
            without = {**call.given, argument.name: None}
            if argument.optional and self._outcome(self._call(without)) == outcome:
                call = self._call(without)
            elif (
                (held := _held(call, argument.name)) is not None
                and argument.type == "text"
                and self._outcome(unchanged := self._call({**call.given, argument.name: held})) == outcome
            ):
                call = unchanged
            elif argument.type == "text" and not self.offers.is_dictated(value):
                gap = "\n" if "\n" in value else " "
                for word in value.split(gap):
                    rest = gap.join(each for each in call.given[argument.name].split(gap) if each != word)
                    if (
                        rest
                        and self._outcome(shorter := self._call({**call.given, argument.name: rest}))
                        == outcome
                    ):
                        call = shorter
        return call

    def _for_several(self) -> Iterator[Proposal]:
        needed = [each for each in self.operation.arguments if not each.optional]
        kinds = [each.type for each in needed]
        if kinds not in (["record"], ["record", "switch"], ["record", "record"]) or needed[-1].inside:
            return
        records = choices_of(self.operation, needed[0], {}, self.world)
        others = [{each.name: value} for each in needed[1:] for value in self._choices(each.name)[:2]]
        for group in (each for each in self.offers.groups(records) if 1 < len(each) <= _MOST_RECORDS):
            for other in others if needed[1:] else [{}]:
                calls = [self._call({needed[0].name: id_of(each), **other}) for each in group]
                calls = [each for each in calls if not each.is_done()]
                if calls and (met := self._met(calls)):
                    for call in [*calls]:
                        rest = [each for each in calls if each is not call]
                        calls = rest if rest and self._met(rest) == met else calls
                    yield Proposal(self.model, calls, met)
                    return


def _likeliest_first(choices: Sequence[Sequence[Any]]) -> Iterator[list[Any]]:
    """Each combination by the sum of its positions, after those that change only one value of the first."""
    waiting, seen = [(0, 0, (0,) * len(choices))] if all(choices) else [], set()
    while waiting:
        _, rank, places = heappop(waiting)
        yield [own[at] for own, at in zip(choices, places, strict=True)]
        for turn, at in enumerate(places):
            later = (*places[:turn], at + 1, *places[turn + 1 :])
            if at + 1 < len(choices[turn]) and later not in seen:
                seen.add(later)
                heappush(waiting, (min(sum(map(bool, later)), 2), rank + 1, later))
