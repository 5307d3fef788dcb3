"""Deriving a task's solution on every seed that a proof will try."""

from __future__ import annotations

from collections.abc import Collection, Iterable, Iterator, Sequence
from contextlib import suppress
from dataclasses import dataclass, replace
from functools import reduce
from typing import Any

from taskkit.phone.bridge import PhoneError
from taskkit.phone.crashes import raising_on_second_crash
from taskkit.phone.steps import InvalidStep, Step
from taskkit.proof.bench import Bench, open_bench
from taskkit.proof.case import Case
from taskkit.proof.constructed_goal import construct_goal
from taskkit.proof.episode import open_episode
from taskkit.proof.evidence import unseen_evidence
from taskkit.proof.findings import Finding
from taskkit.proof.instance import BrokenTask, Instance
from taskkit.proof.rehearsal import NeedsPage, rehearse
from taskkit.proof.runs import follow
from taskkit.proof.seeds import Draws
from taskkit.proof.solution import Solution, Unsolved
from taskkit.proof.solver.instances import InstanceSolver, NothingToDo
from taskkit.proof.solver.parameters import Path, filled, generalised, gives, literal
from taskkit.proof.solver.questions import unmet_deeds
from taskkit.proof.solver.script import Script, SpecialCase
from taskkit.proof.sources import Source
from taskkit.runtime.values import distinct
from taskkit.state.edits import Address
from taskkit.workspace.catalog import TaskRef
from taskkit.workspace.missing_data import missing_data_files
from taskkit.workspace.session import Session

PATIENCE = 48
_MOST_FURTHER_VISITS = 6


@dataclass(frozen=True)
class Solved:
    instance: Instance
    steps: list[Step]
    path: Path
    script: Script | None = None
    looks_further: bool = False
    """Steps that passed were found to be blind here, and got more visits."""


class Derivation:
    """`own_paths` are those that the task has. They may walk to the right page, or be right in part."""

    def __init__(self, session: Session, task: TaskRef, own_paths: Sequence[Any] = ()) -> None:
        self._session = session
        self._task = task
        self._own_paths = own_paths
        apps = [session.apps[app] for app in task.apps if app in session.apps]
        self._lacks_data = any(map(missing_data_files, apps))
        self._has_given_up = False
        self.solved: list[Solved] = []
        self.seeds: list[int] = []
        """Those that were solved."""
        self.setbacks: dict[int, str] = {}
        self.trials = 0
        self.blind: list[Solved] = []
        """Steps that meet the judge without having looked. They prove nothing, but can be probed."""
        self.findings: dict[str, tuple[Instance, Finding]] = {}
        """What the search came upon, by the probe that it belongs to."""
        self._usual: tuple[Script, list[Solved]] | None = None
        """The way for most seeds, and the instances that it misses."""

    async def solve(self, seeds: Sequence[int]) -> None:
        """Once a search has failed, the other seeds get only the paths that are known."""
        for seed in seeds:
            if seed in self.seeds or seed in self.setbacks or (self._has_given_up and not self.solved):
                continue
            try:
                await self._solve_twice(seed)
                self.seeds.append(seed)
            except (Unsolved, BrokenTask, PhoneError) as setback:
                self.setbacks[seed] = str(setback)
                self._has_given_up |= not isinstance(setback, NothingToDo)

    async def look_further(self, seeds: Collection[int]) -> bool:
        """Adds visits for what `answer-visible` finds unseen on these seeds. Whether it finds no more."""
        for at, each in enumerate(self.solved):
            if each.instance.seed in seeds:
                if (seeing := await self._seeing_all(each)) is None:
                    return False
                self.solved[at] = seeing
        return True

    async def _seeing_all(self, solved: Solved) -> Solved | None:
        instance, visited = solved.instance, set[Address]()
        while source := await self._unseen_by(solved):
            if source.address in visited or len(visited) >= _MOST_FURTHER_VISITS:
                return None
            visited.add(source.address)
            async with open_bench(self._session, self._task, instance.seed) as bench:
                visit = await InstanceSolver(bench, PATIENCE).visit_before(solved.steps, source)
                self.trials += bench.trials
            if not visit:
                return None
            steps, script = [*visit, *solved.steps], solved.script
            script = script and replace(script, visits=[generalised(visit, instance.params), *script.visits])
            solved = Solved(instance, steps, generalised(steps, instance.params), script, looks_further=True)
        return solved

    async def _unseen_by(self, solved: Solved) -> Source | None:
        async with open_episode(self._session, self._task, solved.instance.seed) as episode:
            solution = Solution("derived", [literal(solved.steps)])
            case = Case(episode, solution, Draws(), browser=True)
            case.run = await follow(episode, solution)
        return await unseen_evidence(case, case.solved) if case.solved else None

    async def unify(self) -> None:
        """Finds the one way that serves the most seeds. A later seed may have needed a longer one."""
        self._usual = (Script([], [], self.path), []) if self.path else None
        if not self.solved or (self.path and not self._has_found_out):
            return
        ways: list[tuple[Script, list[Solved]]] = []
        scripts = [each.script.by_names(each.instance) for each in self.solved if each.script]
        last = Script([], [], self.solved[-1].path).by_names(self.solved[-1].instance)
        for script in [reduce(Script.joined, scripts), last] if scripts else [last]:
            if not script.is_a_path and all(missed for _, missed in ways):
                ways.append((script, [each for each in self.solved if not await self._serves(script, each)]))
        for path in distinct([self.solved[-1].path, self._commonest_path]):
            if all(missed for _, missed in ways):
                missed = [each for each in self.solved if not await self._leads(path, each)]
                ways.append((Script([], [], path), missed))
                if not missed:
                    self.solved = [
                        replace(each, steps=filled(path, each.instance.params), path=path, script=None)
                        for each in self.solved
                    ]
        self._usual = min(ways, key=lambda way: len(way[1]))

    @property
    def _commonest_path(self) -> Path:
        paths = [each.path for each in self.solved]
        return max(paths, key=paths.count)

    async def _serves(self, script: Script, solved: Solved) -> bool:
        async with open_episode(self._session, self._task, solved.instance.seed) as episode:
            try:
                return (await follow(episode, Solution("derived", generator=script.steps))).passed
            except (InvalidStep, BrokenTask, Unsolved):
                return False

    async def _leads(self, path: Path, solved: Solved) -> bool:
        """Whether the path solves that instance too."""
        params = solved.instance.params
        if gives(path, params, solved.steps):
            return True
        if solved.looks_further and len(path) < len(solved.steps):
            return False
        async with open_bench(self._session, self._task, solved.instance.seed) as bench:
            serves = await InstanceSolver(bench, 0).is_solved_by(filled(path, params))
            self.trials += bench.trials
        return serves

    @property
    def path(self) -> Path | None:
        """One that serves every seed."""
        paths = [each.path for each in self.solved] + [literal(each.steps) for each in self.solved[:1]]
        serving = (
            p for p in paths if all(gives(p, each.instance.params, each.steps) for each in self.solved)
        )
        return None if self.setbacks else next(serving, None)

    def count_as_solved(self, seeds: Iterable[int]) -> None:
        """A proof has replayed the solution on these."""
        self.seeds = list(dict.fromkeys([*self.seeds, *seeds]))

    @property
    def _has_found_out(self) -> bool:
        """Whether an operation takes a value from the judge, which another seed may not share."""
        return any(each.script and each.script.takes_from_the_judge for each in self.solved)

    @property
    def solution(self) -> Solution:
        script = self._script(self.blind)
        if script.is_a_path:
            return Solution("derived", [script.ending])
        return Solution("derived", generator=script.steps)

    def lines(self) -> Iterator[str]:
        """The solution as the body of a function of `task` and `look`."""
        return self._script([]).lines()

    def _script(self, further: Sequence[Solved]) -> Script:
        """Without a way that is known to serve others, each instance gets its own steps."""
        usual, missed = self._usual or (Script([], [], []), self.solved)
        known = [*self.solved, *further]
        special = [_special_case(each, known) for each in (*missed, *further)]
        return replace(usual, special_cases=distinct(special))

    async def _solve_twice(self, seed: int) -> None:
        trials = self.trials

        async def attempt() -> None:
            self.trials = trials
            await self._solve_seed(seed)

        await raising_on_second_crash(attempt, self._session.discard_phone)

    async def _solve_seed(self, seed: int) -> None:
        if self._lacks_data and len(self._task.apps) > 1:
            raise Unsolved("it was not tried, since it takes several apps and one lacks its data")
        rehearsed = None
        with suppress(NeedsPage):
            rehearsed = await rehearse(self._session, self._task, seed)
            if twin := next((each for each in self.solved if rehearsed.is_same(each.instance)), None):
                self.solved.append(replace(twin, instance=rehearsed))
                return
        async with open_bench(self._session, self._task, seed) as bench:
            try:
                self.solved.append(await self._solved_on(bench, is_slow=rehearsed is None))
            finally:
                self.trials += bench.trials

    async def _solved_on(self, bench: Bench, *, is_slow: bool) -> Solved:
        instance = bench.instance
        solver = InstanceSolver(bench, await _patience(instance, self._lacks_data, is_slow))
        known = distinct([each.path for each in self.solved])
        for path in known[:1] + known[1:][-1:]:
            if (steps := filled(path, instance.params)) and await solver.is_solved_by(steps):
                return Solved(
                    instance, steps, path, next(each.script for each in self.solved if each.path == path)
                )
        if self._has_given_up:
            raise Unsolved("the steps of the other seeds do not serve it")
        leads = known[-1:] or self._own_paths[:1]
        try:
            steps = await solver.solve([filled(path, instance.params) for path in leads])
        except Unsolved:
            self.blind += [Solved(instance, solver.deed, literal(solver.deed))] if solver.deed else []
            if solver.planned.punished and not solver.deed:
                self.findings.setdefault("other-route", (instance, solver.planned.punished))
            raise
        finally:
            if solver.planned.stand_in:
                self.findings.setdefault("wrong-target", (instance, solver.planned.stand_in))
        return Solved(instance, steps, generalised(steps, instance.params), solver.script)


def _special_case(solved: Solved, known: Sequence[Solved]) -> SpecialCase:
    def plain_values(each: Solved) -> dict[str, Any]:
        params = each.instance.fresh_task().params.items()
        return {name: value for name, value in params if isinstance(value, str | int | float)}

    own = plain_values(solved)
    is_told_apart = own and all(each.steps == solved.steps for each in known if plain_values(each) == own)
    return SpecialCase(own, None if is_told_apart else solved.instance.task._seed, literal(solved.steps))


async def _patience(instance: Instance, *slim_chances: bool) -> int:
    """Halved for each sign that the search is futile, unless it only asks or its checks name their paths."""
    unmet = await unmet_deeds(instance, instance.baseline)
    if not unmet or (await construct_goal(instance)).edits:
        return PATIENCE
    return PATIENCE >> sum([*slim_chances, len(instance.task.apps) > 2])
