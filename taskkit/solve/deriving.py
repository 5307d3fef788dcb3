"""Deriving a task's solution on every seed that a proof will try."""

from __future__ import annotations

import json
from collections.abc import Iterable, Sequence
from contextlib import suppress
from dataclasses import dataclass, field
from typing import Any

from taskkit.phone.steps import InvalidStep, Step, parse_step
from taskkit.proof.instance import BrokenTask, Instance
from taskkit.proof.rehearsal import NeedsPage, rehearse
from taskkit.proof.solution import Look, Solution, Unsolved
from taskkit.solve.bench import open_bench
from taskkit.solve.generalising import Path, generalised, literal
from taskkit.solve.instances import InstanceSolver
from taskkit.workspace.catalog import TaskRef
from taskkit.workspace.missing_data import missing_data_files
from taskkit.workspace.session import Session

PATIENCE = 30
MAX_PATHS_TRIED = 2


@dataclass
class Solved:
    instance: Instance
    steps: list[Step]
    path: Path


@dataclass
class Derivation:
    solved: list[Solved] = field(default_factory=list)
    setbacks: dict[int, str] = field(default_factory=dict)
    """For each seed that was given up, what was tried."""
    trials: int = 0

    @property
    def path(self) -> Path | None:
        """One that serves every seed."""
        if self.setbacks:
            return None
        paths = (path for each in self.solved for path in (each.path, literal(each.steps)))
        return next((path for path in paths if all(_gives(path, each) for each in self.solved)), None)

    @property
    def solution(self) -> Solution:
        return Solution("derived", [self.path]) if self.path else Solution("derived", generator=self._steps)

    def _steps(self, task: Any, _: Look) -> Iterable[object]:
        """The same values may need other steps on another seed, so the task's own seed comes first."""
        alike = [each for each in self.solved if each.instance.fresh_task().params == task.params]
        alike.sort(key=lambda each: each.instance.task._seed != task._seed)
        if not alike:
            raise Unsolved
        return literal(alike[0].steps)


async def derive(session: Session, task: TaskRef, seeds: Sequence[int], leads: Sequence[Any] = ()) -> Derivation:
    """`leads` are the task's own paths. The first seed that cannot be solved ends the search."""
    derivation = Derivation()
    apps = [session.apps[app] for app in task.apps if app in session.apps]
    lacks_data = any(map(missing_data_files, apps))
    for seed in seeds:
        try:
            if lacks_data and len(apps) > 1:
                raise Unsolved("one of its apps lacks its data")
            if not await _is_repeated(session, task, seed, derivation):
                await _solve_seed(session, task, seed, leads, derivation, PATIENCE // (2 if lacks_data else 1))
        except (Unsolved, BrokenTask) as setback:
            derivation.setbacks[seed] = str(setback)
            break
    return derivation


async def _is_repeated(session: Session, task: TaskRef, seed: int, derivation: Derivation) -> bool:
    with suppress(NeedsPage):
        rehearsed = await rehearse(session, task, seed)
        return any(rehearsed.is_same(each.instance) for each in derivation.solved)
    return False


async def _solve_seed(
    session: Session, task: TaskRef, seed: int, leads: Sequence[Any], derivation: Derivation, patience: int
) -> None:
    async with open_bench(session, task, seed) as bench:
        instance, solver = bench.instance, InstanceSolver(bench, patience)
        earlier = list({json.dumps(each.path): each.path for each in derivation.solved}.values())
        earlier = earlier[:1] + earlier[1:][1 - MAX_PATHS_TRIED :]
        try:
            for path in earlier:
                if (steps := _filled(path, instance)) and await solver.is_solved_by(steps):
                    derivation.solved.append(Solved(instance, steps, path))
                    return
            steps = await solver.solve([_filled(path, instance) for path in earlier[-1:] or leads[:1]])
            derivation.solved.append(Solved(instance, steps, generalised(steps, instance.params)))
        finally:
            derivation.trials += bench.trials


def _filled(path: object, instance: Instance) -> list[Step]:
    """Without the steps that are badly written."""
    steps = []
    for step in path if isinstance(path, list | tuple) else ():
        with suppress(InvalidStep):
            steps.append(parse_step(step, instance.params))
    return steps


def _gives(path: Path, solved: Solved) -> bool:
    return _as_text(_filled(path, solved.instance)) == _as_text(solved.steps)


def _as_text(steps: Sequence[Step]) -> list[tuple[str, dict[str, str]]]:
    """A step does not tell 7 from "7"."""
    return [(step.id, {key: str(value) for key, value in step.params.items()}) for step in steps]
