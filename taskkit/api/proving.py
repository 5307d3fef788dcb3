"""`validate`."""

from __future__ import annotations

from collections.abc import Callable, Sequence
from pathlib import Path

from taskkit.base.errors import TaskkitError, unknown_name
from taskkit.pool.pool import Pool
from taskkit.pool.work import WorkerSetup
from taskkit.pool.worker import DEFAULT_TIME_LIMIT
from taskkit.proof.plan import ProofPlan
from taskkit.proof.prove import prove
from taskkit.proof.report import DEFAULT_SEEDS, PROBES, TaskProof, Validation
from taskkit.workspace.catalog import TaskRef
from taskkit.workspace.conventions import conventions_of
from taskkit.workspace.layout import find_layout
from taskkit.workspace.selectors import select_tasks


def validate(
    *selectors: str | Path,
    seeds: int | Sequence[int] = DEFAULT_SEEDS,
    probes: Sequence[str] = (),
    workspace: Path | str | None = None,
    url: str | None = None,
    time_limit: float = DEFAULT_TIME_LIMIT,
    allow_hosts: Sequence[str] = (),
    on_proof: Callable[[TaskProof], None] | None = None,
    jobs: int | None = None,
    scheduler: str | None = None,
    browser: bool = True,
) -> Validation:
    """Replay tasks in a browser and probe their judges; every task, if no selector is given.

    `seeds` is how many to try, from 0, or the seeds themselves. `on_proof` gets each result as it comes.
    """
    layout = find_layout(workspace)
    chosen_seeds = seed_list(seeds)
    for name in probes:
        if name not in PROBES:
            raise unknown_name("probe", name, PROBES)
    selected = select_tasks(layout, [str(selector) for selector in selectors])
    if not selected:
        raise TaskkitError(
            "the workspace has no task",
            file=conventions_of(layout).task_roots[0].folder,
            remedy="Write one with `taskkit new-task APP`, or name another workspace with -C.",
        )
    chosen_probes = tuple(name for name in PROBES if name in probes or not probes)
    plan = ProofPlan(tuple(chosen_seeds), isinstance(seeds, int), chosen_probes, browser)
    pool = Pool(WorkerSetup(layout, url, time_limit, tuple(allow_hosts), browser), jobs, scheduler)
    proofs: dict[TaskRef, TaskProof] = {}

    def finish(task: TaskRef, result: TaskProof | TaskkitError | str) -> None:
        if not isinstance(result, TaskProof):
            result = TaskProof(
                id=task.id, file=layout.relative(task.file), verdict="error", error=str(result)
            )
        proofs[task] = result
        if on_proof:
            on_proof(result)

    for task in selected:
        if task.problem:
            finish(task, task.problem)
    runnable = [task for task in selected if not task.problem]
    with pool.map(prove, runnable, plan) as outcomes:
        for outcome in outcomes:
            finish(runnable[outcome.index], outcome.result)
    return Validation(tasks=[proofs[task] for task in selected])


def seed_list(seeds: int | Sequence[int]) -> Sequence[int]:
    chosen = range(seeds) if isinstance(seeds, int) else list(dict.fromkeys(seeds))
    if not chosen:
        raise TaskkitError("a proof needs at least one seed", remedy="Give --seeds 1 or more.")
    return chosen
