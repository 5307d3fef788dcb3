"""`validate`."""

from __future__ import annotations

from collections.abc import Callable, Sequence
from pathlib import Path

from taskkit.base.errors import TaskkitError, unknown_name
from taskkit.pool.worker import DEFAULT_TIME_LIMIT, Worker
from taskkit.proof.prove import prove_in
from taskkit.proof.report import DEFAULT_SEEDS, PROBES, TaskProof, Validation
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
    chosen_probes = [name for name in PROBES if name in probes or not probes]
    proofs = []
    with Worker(layout, url=url, time_limit=time_limit, allow_hosts=allow_hosts) as worker:
        for task in selected:
            proofs.append(prove_in(worker, layout, task, chosen_seeds, chosen_probes))
            if on_proof:
                on_proof(proofs[-1])
    return Validation(tasks=proofs)


def seed_list(seeds: int | Sequence[int]) -> Sequence[int]:
    chosen = range(seeds) if isinstance(seeds, int) else list(dict.fromkeys(seeds))
    if not chosen:
        raise TaskkitError("a proof needs at least one seed", remedy="Give --seeds 1 or more.")
    return chosen
