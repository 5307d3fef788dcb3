"""Builds the programs of examples/mobilegym, and has the benchmark's own judge rule on each one's solution.

python -m benchmarks.programs CHECKOUT [NAME...]
"""

from __future__ import annotations

import argparse
import runpy
import tempfile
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
from taskkit.workspace.pool.worker import Worker
from taskkit.workspace.session import Session

EXAMPLES = Path(__file__).parents[1] / "examples" / "mobilegym"
SEEDS = (0, 1, 2)


def counterparts() -> dict[str, Any]:
    return runpy.run_path(str(EXAMPLES / "counterparts.py"))


async def ruling(session: Session, original: TaskRef, built: TaskRef, seed: int) -> str | None:
    """Why the benchmark's task, on its own start state, refuses the program's steps and answers."""
    async with open_episode(session, original, seed) as episode:
        own, start = session.task_class(built), episode.baseline
        doer = counterparts()["doer_of"](own, episode.task, start.state)
        run = await follow(
            episode, Solution("own", generator=lambda _, look: doer.solution(look)), answer=Answer()
        )
        if run.replay.failure:
            return run.replay.failure.message.partition("\n")[0]
        seen = SimpleNamespace(init_obs=start, last_obs=run.end, answer=None)
        answers = doer.get_expected_response(seen) if own.answer_fields else []
        judgement = await judge_with(episode, run.end, Answer(answers))
    return None if judgement.passed else str(judgement.failed_checks or judgement.warnings)[:400]


def check(workspace: Path, task_id: str) -> tuple[str, str | None]:
    """The verdict on the program's own task, and the benchmark's objection to its solution."""
    name, layout = task_id.partition(".")[2], find_layout(workspace)
    tasks = [each for each in Catalog(layout).tasks() if each.name == name]
    verdict = "built"
    if len(tasks) == 1:
        try:
            (task,) = taskkit.task_from_program(
                EXAMPLES / "programs" / f"{name}.task", workspace=workspace
            ).tasks
        except TaskkitError as error:
            return "error", str(error)
        if task.rejected:
            return task.verdict, task.reason
        verdict, tasks = task.verdict, [each for each in Catalog(layout).tasks() if each.name == name]
    original, built = sorted(tasks, key=lambda each: each.id != task_id)
    with Worker(layout) as worker:
        try:
            return verdict, next(
                filter(None, (worker.run(ruling, original, built, seed) for seed in SEEDS)), None
            )
        except TaskkitError as error:
            return verdict, str(error)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("checkout", type=Path)
    parser.add_argument("names", nargs="*")
    parser.add_argument("--workspace", type=Path, help="A copy of the checkout to write into, and to keep.")
    options = parser.parse_args()
    with tempfile.TemporaryDirectory() as folder:
        workspace = options.workspace or scratch_checkout(options.checkout, Path(folder))
        for task_id in counterparts()["COUNTERPARTS"]:
            if not options.names or task_id.partition(".")[2] in options.names:
                verdict, objection = check(workspace, task_id)
                print(f"{task_id}: {verdict}, {objection or 'passes the benchmark'}", flush=True)


if __name__ == "__main__":
    from benchmarks import programs  # so that a worker can import the job

    programs.main()
