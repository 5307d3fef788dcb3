"""What a seed gives, as plain data that two processes can compare."""

from __future__ import annotations

from dataclasses import dataclass
from typing import Any

from taskkit.proof.effects import effects
from taskkit.proof.instance import BrokenTask, Instance
from taskkit.proof.phrases import listed, shown
from taskkit.proof.rehearsal import rehearse
from taskkit.proof.true_answer import Answer, judge_with, true_answer
from taskkit.workspace.adapters import Snapshot
from taskkit.workspace.catalog import TaskRef
from taskkit.workspace.session import Session

Observation = dict[str, Any]


@dataclass(frozen=True)
class Ending:
    """A finished episode, for each process to judge."""

    seed: int
    start: Snapshot
    end: Snapshot
    answer: Answer


async def observe(session: Session, task: TaskRef, seed: int) -> Observation:
    try:
        return await describe(await rehearse(session, task, seed))
    except BrokenTask as error:
        return {"set-up": error.message}


async def describe(instance: Instance) -> Observation:
    try:
        answer = (await true_answer(instance, instance.baseline)).entries
    except BrokenTask:  # it may exist only once the deed is done
        answer = []
    unordered = [sorted(entry) if isinstance(entry, list) else entry for entry in answer]
    idle = await instance.judge(instance.baseline)
    pristine = Snapshot((await instance.session.stills.pristine()).state, {})
    seeded = effects(instance, instance.baseline, since=pristine)
    return {
        "the instruction": instance.instruction,
        "the parameters": instance.params,
        "the answer": unordered,
        "the start state": sorted(map(" = ".join, seeded.elements())),
        "the checks that hold at the start": sorted(check["passed"] for check in idle.checks),
    }


async def observe_ending(session: Session, task: TaskRef, ending: Ending) -> Observation:
    try:
        instance = await rehearse(session, task, ending.seed)
        instance.baseline = ending.start
        judgement = await judge_with(instance, ending.end, ending.answer)
    except BrokenTask as error:
        return {"the verdict on the solution": error.message}
    return {"the verdict on the solution": "passed" if judgement.passed else "failed"}


def difference(one: Observation, other: Observation) -> str | None:
    """The first thing in which two observations differ, in words."""
    for name in one | other:
        first, second = one.get(name), other.get(name)
        if first == second:
            continue
        if name == "the start state" and first is not None and second is not None:
            return f"{name} differs in {listed(shown(line) for line in sorted({*first} ^ {*second})[:2])}"
        return f"{name} is {shown(second)}, not {shown(first)}"
    return None
