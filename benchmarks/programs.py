"""Builds the programs of examples/mobilegym, and has the benchmark's own judge rule on each one's solution.

python -m benchmarks.programs CHECKOUT [NAME...]
"""

from __future__ import annotations

import argparse
import runpy
import tempfile
from collections.abc import Iterator
from concurrent.futures import ThreadPoolExecutor
from functools import partial
from pathlib import Path
from types import SimpleNamespace
from typing import Any

import taskkit
from benchmarks.bench_env_replay import scratch_checkout
from taskkit.base.errors import TaskkitError
from taskkit.proof.episode import open_episode
from taskkit.proof.runs import follow
from taskkit.proof.solution import Solution
from taskkit.proof.true_answer import Answer, judge_with
from taskkit.workspace.catalog import Catalog, TaskRef
from taskkit.workspace.layout import find_layout
from taskkit.workspace.pool.pool import Pool
from taskkit.workspace.pool.work import WorkerSetup
from taskkit.workspace.session import Session

EXAMPLES = Path(__file__).parents[1] / "examples" / "mobilegym"
SEEDS = (0, 1, 2)


def counterparts() -> dict[str, Any]:
    return runpy.run_path(str(EXAMPLES / "counterparts.py"))


def task_ids() -> dict[str, str]:
    """The benchmark's task for each program's name."""
    return {each.partition(".")[2]: each for each in counterparts()["COUNTERPARTS"]}


async def ruling(session: Session, original: TaskRef, built: TaskRef, seed: int) -> str | None:
    """Why the benchmark's task, on its own start state, refuses the program's steps and answers."""
    async with open_episode(session, original, seed) as episode:
        own, start = session.task_class(built), episode.baseline
        doer = counterparts()["doer_of"](own, episode.task, start.state)
        steps = partial(counterparts()["steps_of"], doer)
        run = await follow(episode, Solution("own", generator=lambda _, look: steps(look)), answer=Answer())
        if run.replay.failure:
            return run.replay.failure.message.partition("\n")[0]
        seen = SimpleNamespace(init_obs=start, last_obs=run.end, answer=None)
        answers = doer.get_expected_response(seen) if own.answer_fields else []
        judgement = await judge_with(episode, run.end, Answer(answers))
    return None if judgement.passed else str(judgement.failed_checks or judgement.warnings)[:400]


async def objection_to(session: Session, pair: tuple[TaskRef, TaskRef]) -> str | None:
    for seed in SEEDS:
        if objection := await ruling(session, *pair, seed):
            return objection
    return None


def build(workspace: Path, name: str) -> str:
    """The verdict on the program's own task."""
    if sum(each.name == name for each in Catalog(find_layout(workspace)).tasks()) > 1:
        return "built before"
    try:
        (task,) = taskkit.task_from_program(EXAMPLES / "programs" / f"{name}.task", workspace=workspace).tasks
    except TaskkitError as error:
        return f"error: {error}"
    return f"{task.verdict}: {task.reason}" if task.reason else task.verdict


def objections(workspace: Path, names: list[str], jobs: int) -> Iterator[tuple[str, str | None]]:
    """For each of these programs that is built, the benchmark's task and why its judge refuses the steps."""
    layout = find_layout(workspace)
    tasks = {each.id: each for each in Catalog(layout).tasks()}
    ids = task_ids()
    pairs = [(tasks[ids[t.name]], t) for t in tasks.values() if t.name in names and t.id != ids[t.name]]
    with Pool(WorkerSetup(layout, None), jobs, None, None).map(objection_to, pairs) as outcomes:
        for outcome in outcomes:
            yield pairs[outcome.index][0].id, str(outcome.result) if outcome.result else None


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("checkout", type=Path)
    parser.add_argument("names", nargs="*")
    parser.add_argument("--workspace", type=Path, help="A copy of the checkout to write into, and to keep.")
    parser.add_argument("--jobs", type=int, default=2)
    options = parser.parse_args()
    names = options.names or list(task_ids())
    with tempfile.TemporaryDirectory() as folder, ThreadPoolExecutor(options.jobs) as threads:
        workspace = options.workspace or scratch_checkout(options.checkout, Path(folder))
        for name, verdict in zip(names, threads.map(partial(build, workspace), names), strict=True):
            print(f"{name}: {verdict}", flush=True)
        for task, objection in objections(workspace, names, options.jobs):
            print(f"{task}: {objection or 'passes the benchmark'}", flush=True)


if __name__ == "__main__":
    from benchmarks import programs  # so that a worker can import the job

    programs.main()
