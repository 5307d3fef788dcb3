"""The verdict of each task that is to be exported, as a plain `validate` gives it."""

from __future__ import annotations

import uuid
from collections.abc import Callable, Mapping, Sequence
from contextlib import closing
from dataclasses import dataclass

from taskkit.proof.batch.cache import ProofCache
from taskkit.proof.batch.job import Assignment
from taskkit.proof.batch.run import prove_all
from taskkit.proof.plan import ProofPlan
from taskkit.proof.report import Verdict
from taskkit.proof.solutions_file import Entry
from taskkit.workspace.catalog import TaskRef
from taskkit.workspace.fingerprint import digest_of
from taskkit.workspace.ledger import generated_tasks, is_unedited
from taskkit.workspace.pool.pool import Pool
from taskkit.workspace.pool.progress import Progress


@dataclass(frozen=True)
class Vetted:
    verdict: Verdict
    fault: str | None
    key: str
    """Of all that the task depends on. Where that is not known, it is never the same twice."""
    guess: str | None
    """What its solution acts on without having seen it."""


def vet(
    pool: Pool,
    tasks: Sequence[TaskRef],
    written: Mapping[str, Entry],
    on_progress: Callable[[Progress], None] | None,
) -> dict[str, Vetted]:
    assignments = [Assignment(task, ProofPlan(), written.get(task.id)) for task in tasks]
    cache, ledger, vetted = ProofCache(pool.setup), generated_tasks(pool.setup.layout), {}
    with closing(
        prove_all(pool, assignments, use_cache=True, on_progress=on_progress, cache=cache)
    ) as proofs:
        for index, proof in proofs:
            task, entry = tasks[index], ledger.get(proof.id)
            verdict, fault = proof.verdict, proof.reason if proof.fails_the_run else None
            # `generate` may have tried more seeds.
            if not fault and entry and entry.failure and is_unedited(task.file, entry.digest):
                verdict, fault = "faulty", f"its last proof by `generate` failed: {entry.failure}"
            kept = None if task.problem else cache.get(cache.inputs_of(assignments[index]))
            key = digest_of(kept.key, repr(sorted(kept.data.items()))) if kept else uuid.uuid4().hex
            vetted[task.id] = Vetted(
                verdict,
                f"it is faulty: {fault}" if verdict == "faulty" else fault,
                key,
                proof.unseen_evidence,
            )
    return vetted
