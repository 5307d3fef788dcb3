"""Which calls of the apps' operations would meet a task's checks. It asks the judge about forecasts."""

from __future__ import annotations

from collections.abc import Iterator, Mapping, Sequence
from contextlib import suppress
from dataclasses import dataclass, field, replace
from functools import cache, cached_property, lru_cache
from heapq import heappop, heappush
from itertools import filterfalse, islice
from typing import Any

from taskkit.appmodel.calls import Call, choices_of, fill, id_of, names_in
from taskkit.appmodel.format import AppModel, Operation, OperationStep
from taskkit.appmodel.store import ModelFile
from taskkit.appmodel.world import World
from taskkit.base.errors import TaskkitError
from taskkit.base.templates import placeholder
from taskkit.phone.steps import Step
from taskkit.proof.effects import creates_a_record
from taskkit.proof.instance import Instance
from taskkit.proof.solver.arguments import Offers
from taskkit.proof.solver.clues import Check
from taskkit.proof.solver.forecast import SERIAL, State, forecast
from taskkit.proof.solver.recipes import Recipe
from taskkit.proof.solver.terms import fit, terms_of
from taskkit.proof.sources import watched
from taskkit.proof.true_answer import is_answer_check
from taskkit.runtime.values import Clock
from taskkit.state.edits import Address, scalars
from taskkit.workspace.apps import App
from taskkit.workspace.session import Session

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
        return _deletes(self.calls[0].operation)

    def steps(self, *, searches: bool = False) -> list[Step]:
        """From wherever the phone is."""
        home = [Step("system.open", {"app": self.model.app}), first_page(self.model)]
        calls = (replace(each, searches=searches) for each in self.calls)
        return [home[0], *(step for call in calls for step in (home[1], *call.steps()))]


def _deletes(operation: Operation) -> bool:
    return operation.effects[0].kind in ("delete", "remove")


def _held(call: Call, name: str) -> Any:
    """What is stored now in the place that an argument sets."""
    own = (each for each in call.operation.effects if each.kind == "set" and each.value == placeholder(name))
    return next((call.world.read(fill(each.path, call.values)) for each in own), None)


def first_page(model: AppModel) -> Step:
    page = model.first_page
    return Step("system.back", {"page": page.route} | ({"tab": page.tab} if page.tab else {}))


def models_for(instance: Instance) -> list[AppModel]:
    session = instance.session
    apps = (session.apps[app] for app in instance.task.apps if app in session.apps)
    return [model for app in apps if (model := _model_of(session, app))]


@lru_cache(maxsize=32)
def _model_of(session: Session, app: App) -> AppModel | None:
    return ModelFile.of(session.layout, app).model


class Planner:
    def __init__(self, instance: Instance, params: Mapping[str, Any] | None = None) -> None:
        self._instance = instance
        self._params = params
        self._worlds = cache(self._first_world)
        self._last: tuple[object, list[Proposal]] = (None, [])

    @cached_property
    def models(self) -> list[AppModel]:
        return models_for(self._instance)

    def unmet(self, state: State) -> dict[str, Check] | None:
        """By their fields. None if the judge breaks on that state."""
        checks = self._checks(state)
        return checks and {name: each for name, each in checks.items() if not each.get("passed")}

    def held(self, state: State) -> set[str]:
        """The checks that no call may lose. A call may bring further ones about."""
        return {name for name, each in (self._checks(state) or {}).items() if each.get("passed")}

    def _checks(self, state: State) -> dict[str, Check] | None:
        instance = self._instance
        task, end = instance.fresh_task(self._params), replace(instance.baseline, state=state)
        try:
            checks = instance.session.adapter.goal_checks(task, instance.baseline, end)
        except Exception:  # the state may be of our own making
            return None
        # Of two with one field, the unmet one counts.
        deeds = sorted(filterfalse(is_answer_check, checks), key=lambda each: not each.get("passed"))
        return {str(each.get("field")): each for each in deeds}

    def proposals(
        self, state: State, only: str = "", known: Mapping[str, Any] | None = None
    ) -> list[Proposal]:
        """Those that meet most first, and those without a forecast last. `only` names one operation."""
        asked = (only, known, state["apps"], state["os"].get("providers"))
        if self._last[0] != asked:  # planning and the search ask in turn
            self._last = asked, self._proposals(state, only, known or {})
        return self._last[1]

    def _proposals(self, state: State, only: str, known: Mapping[str, Any]) -> list[Proposal]:
        found = list[Proposal]()
        for trial in self._trials(state, only, known):
            with suppress(TaskkitError):  # it has no records to choose from
                found += trial.proposals()
        checks = [*(self.unmet(state) or {})]

        def urgency(each: Proposal) -> tuple[int, ...]:
            # The checks mostly stand in the order of the deeds.
            first = min(map(checks.index, each.meets), default=len(checks) + (not each.is_foreseen))
            is_a_guess = not (each.meets or any(own.collection for own in each.calls[0].operation.arguments))
            return (
                each.rewrites_a_record,
                not each.meets,
                each.deletes,
                first,
                -len(each.meets),
                is_a_guess,
                len(each.steps()),
            )

        return sorted(found, key=urgency)

    def recipes(self, state: State) -> Iterator[Recipe]:
        """Of the operations that would meet a check, and of those that change what an unmet one is about."""
        proposals = [each for each in self.proposals(state) if each.meets and not each.rewrites_a_record]
        yield from (Recipe(each.calls[0].steps(), is_exact=True) for each in proposals if not each.deletes)
        for trial in self._trials(state, "", {}):
            about = dict.fromkeys(terms_of(" ".join(trial.unmet)), 1.0)
            is_apt = fit(terms_of(trial.operation.name), about) and not _deletes(trial.operation)
            with suppress(TaskkitError):
                yield from (Recipe(each.steps()) for each in islice(trial.calls(), bool(is_apt)))

    def lists_named(self, state: State) -> list[str]:
        """Where the records are that the task names, if the judge reads them or an operation takes them."""
        trials, read = [*self._trials(state, "", {})], self._places_read(state)
        meeting = {each.calls[0].operation.name for each in self.proposals(state) if each.meets}
        taken = {
            a.collection
            for each in trials
            if each.operation.name in meeting
            for a in each.operation.arguments
        }
        lists = (
            own.path
            for trial in trials
            for own in sorted(trial.model.collections, key=lambda each: each.name not in taken)
            if own.name in taken or any(place.startswith(f"{own.path}.") for place in read)
            if any(map(trial.offers.mentions, trial.world.records(own)))
        )
        return list(dict.fromkeys(lists))

    def _trials(self, state: State, only: str, known: Mapping[str, Any]) -> Iterator[_Trial]:
        if not (self.models and (unmet := self.unmet(state))):
            return
        task = self._instance.fresh_task(self._params)
        offers = Offers(
            task.params, str(task.description), [*unmet.values()], Clock(state), self._results(state)
        )
        read, held = self._places_read(state), self.held(state)
        for model in self.models:
            world = replace(self._worlds(model.app), state=state)
            for own in (each for each in model.operations if each.tried and each.effects):
                if only == f"{model.app}.{own.name}" if only else _touches(own, read):
                    operation = own.but(start={}, search_steps=own.search_steps or _lent_search(model, own))
                    yield _Trial(self, model, operation, world, offers, {*unmet}, held, known)

    def meeting(
        self, state: State, check: str, operation: str, known: Mapping[str, Any], *, searches: bool
    ) -> list[Step]:
        """There are no steps if the check holds, or is not asked for on this instance."""
        if check not in (self.unmet(state) or {}):
            return []
        proposals = self.proposals(state, operation, known)
        return proposals[0].steps(searches=searches) if proposals else []

    def _results(self, state: State) -> list[str]:
        """The numbers of the records that are new, such as a meeting's."""
        changes = self._instance.changes(replace(self._instance.baseline, state=state))
        values = (value for each in changes if creates_a_record(each) for _, value in scalars(each.after))
        return [*dict.fromkeys(each for each in values if isinstance(each, str) and SERIAL.fullmatch(each))]

    def _first_world(self, app: str) -> World:
        session = self._instance.session
        return World.of(session.layout, session.apps[app], self._instance.baseline.state)

    def _places_read(self, state: State) -> list[str]:
        reads: dict[Address, None] = {}
        roots: list[Address] = [*(("apps", each.app) for each in self.models), ("os",)]
        self.unmet(watched(replace(self._instance.baseline, state=state), roots, reads).state)
        return list(dict.fromkeys(".".join(map(str, address[:4])) + "." for address in reads))


def _lent_search(model: AppModel, operation: Operation) -> list[OperationStep]:
    """Another operation that begins by opening the same record may know how to search for it."""
    for other in (each for each in model.operations if each.steps[:1] == operation.steps[:1]):
        if other.search_steps[-len(other.steps) :] == other.steps and names_in(other.steps[0].params):
            return [*other.search_steps[: -len(other.steps)], *operation.steps]
    return []


def _touches(operation: Operation, read: Sequence[str]) -> bool:
    """A judge that copies the state before it reads tells nothing."""
    homes = (".".join(each.path.partition("[")[0].split(".")[:3]) + "." for each in operation.effects)
    return not read or any(place.startswith(home) for home in homes for place in read)


@dataclass(frozen=True)
class _Trial:
    planner: Planner
    model: AppModel
    operation: Operation
    world: World
    offers: Offers
    unmet: set[str]
    held: set[str]
    known: Mapping[str, Any]
    _outcomes: dict[str, tuple[int, int]] = field(default_factory=dict)

    def proposals(self) -> list[Proposal]:
        unforeseen = list[Proposal]()
        best = better = self._best_near(None, unforeseen)
        # A long form has too many combinations, so those around the best one are tried in turn.
        while better and self._outcome(better.calls[0])[1] and len(self.operation.arguments) > _FEW_ARGUMENTS:
            better = self._best_near(better, [])
            best = better or best
        found = [replace(best, calls=[self._plainest(best.calls[0])])] if best else [*self._for_several()]
        if found and self._is_arbitrary(found[0]):
            return []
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
        if (key := repr(call.given)) not in self._outcomes:
            state = forecast(call, self.world.state)
            left = state and self.planner.unmet(state)
            self._outcomes[key] = (0, -1) if left is None else (len(self.unmet - left.keys()), -len(left))
        return self._outcomes[key]

    def _preparing(self) -> Iterator[Proposal]:
        """One check may want several things, such as a meeting and then its number in a message."""
        before, calls = self.planner.unmet(self.world.state), [*islice(self.calls(), _UNFORESEEN)]
        needed = [each.name for each in self.operation.arguments if not each.optional]
        bare = [self._call({name: call.given[name] for name in needed}) for call in calls[:1]]
        for call in [*bare, *calls] if self.operation.effects[0].kind == "create" else ():
            if (state := forecast(call, self.world.state)) and self.planner.unmet(state) not in (
                None,
                before,
            ):
                yield Proposal(self.model, [call], ())
                return

    def _met(self, calls: Sequence[Call]) -> list[str] | None:
        """Nothing is, if a check that held is lost."""
        state: State | None = self.world.state
        for call in calls:
            state = state and forecast(call, state)
        if state is None or (left := self.planner.unmet(state)) is None:
            return None
        return sorted(self.unmet - left.keys()) if self.held.isdisjoint(left) else []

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
        return list(dict.fromkeys(map(id_of, [*named, *others])))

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
                for word in value.split(" "):
                    rest = " ".join(each for each in call.given[argument.name].split(" ") if each != word)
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
