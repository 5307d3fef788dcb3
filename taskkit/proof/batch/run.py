"""Proving a selection: from the cache where it can be, and on the pool otherwise."""

from __future__ import annotations

from collections.abc import Callable, Generator, Sequence

from taskkit.base.errors import TaskkitError
from taskkit.proof.batch.cache import ProofCache
from taskkit.proof.batch.job import Assignment, carry_out
from taskkit.proof.report import TaskProof
from taskkit.workspace.pool.pool import Pool
from taskkit.workspace.pool.progress import Meter, Progress


def prove_all(
    pool: Pool,
    assignments: Sequence[Assignment],
    *,
    use_cache: bool,
    on_progress: Callable[[Progress], None] | None,
    cache: ProofCache | None = None,
) -> Generator[tuple[int, TaskProof]]:
    """Each proof with the index of its assignment, as they come. It is cached before it is yielded.

    Calls that make up one run share a `cache`, so that no file is hashed twice.
    """
    cache = cache or ProofCache(pool.setup)
    tasks = [assignment.task for assignment in assignments]
    inputs = {
        index: cache.inputs_of(assignments[index]) for index, task in enumerate(tasks) if not task.problem
    }
    hits = {index: hit for index in inputs if use_cache and (hit := cache.get(inputs[index]))}
    fresh = [index for index in inputs if index not in hits]

    def error(index: int, problem: object) -> TaskProof:
        file = pool.setup.layout.relative(tasks[index].file)
        return TaskProof(id=tasks[index].id, file=file, verdict="error", error=str(problem))

    yield from ((index, error(index, task.problem)) for index, task in enumerate(tasks) if task.problem)
    yield from ((index, hit.proof.model_copy(update={"cached": True})) for index, hit in hits.items())
    meter = Meter(len(tasks), len(fresh), on_progress)
    meter.advance(len(tasks) - len(fresh))
    with pool.map(carry_out, [assignments[index] for index in fresh]) as outcomes:
        for outcome in outcomes:
            index, done = fresh[outcome.index], outcome.result
            proof = error(index, done) if isinstance(done, TaskkitError) else done.proof
            proof.seconds = round(outcome.seconds, 3)
            if not isinstance(done, TaskkitError):
                cache.put(inputs[index], done)
            meter.advance(costly=True, seconds=outcome.seconds)
            yield index, proof
