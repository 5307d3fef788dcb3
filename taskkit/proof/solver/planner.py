"""Which calls of the apps' operations would meet a task's checks."""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Iterator, Mapping, Sequence
from contextlib import suppress
from dataclasses import replace
from functools import cache, cached_property
from itertools import filterfalse, islice
from typing import Any

from taskkit.appmodel.calls import names_in
from taskkit.appmodel.format import AppModel, Operation, OperationStep
from taskkit.appmodel.world import Record, World
from taskkit.base.errors import TaskkitError
from taskkit.phone.steps import Step
from taskkit.proof.effects import creates_a_record
from taskkit.proof.instance import Instance
from taskkit.proof.solver.arguments import Offers
from taskkit.proof.solver.forecast import SERIAL, State
from taskkit.proof.solver.models import models_for
from taskkit.proof.solver.progress import Check
from taskkit.proof.solver.proposals import Proposal, Trial, is_a_deletion
from taskkit.proof.solver.recipes import Recipe
from taskkit.proof.solver.terms import terms_of
from taskkit.proof.sources import watched
from taskkit.proof.true_answer import is_answer_check
from taskkit.runtime.values import Clock
from taskkit.state.edits import Address, locate, rewritten, scalars, value_at
from taskkit.state.paths import parse

_MOST_LOOKED_UP = 2


class Planner:
    def __init__(self, instance: Instance, params: Mapping[str, Any] | None = None) -> None:
        lenient = getattr(type(instance.task).check_goals, "lenient", None)
        self._instance = instance.with_methods({"check_goals": lenient}) if lenient else instance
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
        """In the order in which to try them. `only` names one operation."""
        asked = (only, known, state["apps"], {**state["os"], "time": None})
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
            about = terms_of(" ".join(each.rpartition(".")[2] for each in trial.unmet))
            shared = (term for term in terms_of(trial.operation.name) & about if not term.startswith("#"))
            is_apt = any(shared) and not is_a_deletion(trial.operation)
            with suppress(TaskkitError):
                yield from (Recipe(each.steps()) for each in islice(trial.calls(), bool(is_apt)))

    def idle_actions(self, state: State) -> frozenset[str]:
        """The tags that only change settings, and none that an unmet check is about."""
        unmet = self.unmet(state) or {}
        known = defaultdict[str, list[bool]](list)
        for model in self.models:
            for own in (each for each in model.operations if each.verified and each.effects):
                is_idle = not own.also_changes and all(
                    each.kind == "set" and "{" not in each.path and self._ignore(unmet, each.path, state)
                    for each in own.effects
                )
                for action in own.actions:
                    known[action].append(is_idle)
        return frozenset(action for action, own in known.items() if all(own))

    def _ignore(self, unmet: Mapping[str, Check], path: str, state: State) -> bool:
        """Whether those checks stay as they are with something else at that path."""
        if (address := locate(state, parse(path))) is None:
            return False
        held = value_at(state, address)
        after = self.unmet(rewritten(state, address, not held if isinstance(held, bool) else None)) or {}
        return all(after.get(name) == check for name, check in unmet.items())

    def lists_named(self, state: State) -> list[str]:
        """Where the records are that the task names, if the judge reads them or an operation takes them."""
        trials, read = [*self._trials(state, "", {})], _places_among(self._reads(state))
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

    def _trials(self, state: State, only: str, known: Mapping[str, Any]) -> Iterator[Trial]:
        if not (self.models and (unmet := self.unmet(state))):
            return
        task = self._instance.fresh_task(self._params)
        at_first = [*(self.unmet(self._instance.baseline.state) or {}).values()]
        reads = self._reads(state)
        offers = Offers(
            task.params,
            str(task.description),
            [*unmet.values()],
            Clock(state),
            self._results(state),
            at_first,
            _looked_up(state, reads),
        )
        read, held = _places_among(reads), self.held(state)
        for model in self.models:
            world = replace(self._worlds(model.app), state=state)
            for own in (each for each in model.operations if each.tried and each.effects):
                if only == f"{model.app}.{own.name}" if only else _touches(own, read):
                    operation = own.but(start={}, search_steps=own.search_steps or _lent_search(model, own))
                    yield Trial(self.unmet, model, operation, world, offers, {*unmet}, held, known)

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

    def looked_up(self, state: State) -> list[Record]:
        return _looked_up(state, self._reads(state))

    def _reads(self, state: State) -> list[Address]:
        reads: dict[Address, None] = {}
        roots: list[Address] = [*(("apps", app) for app in self._instance.task.apps), ("os",)]
        self.unmet(watched(replace(self._instance.baseline, state=state), roots, reads).state)
        return [*reads]


def _looked_up(state: State, reads: Sequence[Address]) -> list[Record]:
    """To find one record, a judge reads the same fields of many, and then further fields of that one."""
    lists = defaultdict[Address, defaultdict[Address, set[object]]](lambda: defaultdict(set))
    for address in reads:
        if len(address) > 2 and isinstance(address[-2], int):
            lists[address[:-2]][address[:-1]].add(address[-1])
    found = list[Record]()
    for read in lists.values():
        least = min(read.values(), key=len)
        own = [value_at(state, record) for record, fields in read.items() if fields > least]
        found += own if len(own) <= min(_MOST_LOOKED_UP, len(read) // 2) else []
    return found


def _places_among(reads: Sequence[Address]) -> list[str]:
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
