"""Proving a selection: from the cache where it can be, and on the pool otherwise."""

from __future__ import annotations

from collections.abc import Callable, Generator, Sequence
from dataclasses import replace

from taskkit.base.errors import TaskkitError
from taskkit.pool.pool import Pool
from taskkit.pool.progress import Meter, Progress
from taskkit.proof.batch.cache import Hit, ProofCache
from taskkit.proof.batch.job import Assignment, prove_if_needed
from taskkit.proof.report import TaskProof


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
    to_run = [index for index, hit in hits.items() if not hit.is_certain] + fresh

    def error(index: int, problem: object) -> TaskProof:
        file = pool.setup.layout.relative(tasks[index].file)
        return TaskProof(id=tasks[index].id, file=file, verdict="error", error=str(problem))

    yield from ((index, error(index, task.problem)) for index, task in enumerate(tasks) if task.problem)
    yield from ((index, _cached(hit)) for index, hit in hits.items() if hit.is_certain)
    meter = Meter(len(tasks), len(fresh), on_progress)
    meter.advance(len(tasks) - len(to_run))
    if not fresh:  # to see that a file can be imported takes no browser
        pool = replace(pool, setup=replace(pool.setup, browser=False), jobs=1)
    with pool.map(prove_if_needed, [(assignments[index], index in hits) for index in to_run]) as outcomes:
        for outcome in outcomes:
            index, done = to_run[outcome.index], outcome.result
            if done is None:
                cache.write(hits[index].entry)
                proof = _cached(hits[index])
            elif isinstance(done, TaskkitError):
                proof = error(index, done)
                proof.seconds = round(outcome.seconds, 3)
            else:
                proof = done.proof
                proof.seconds = round(outcome.seconds, 3)
                cache.put(inputs[index], done)
            meter.advance(costly=index not in hits, seconds=outcome.seconds)
            yield index, proof


def _cached(hit: Hit) -> TaskProof:
    return hit.entry.proof.model_copy(update={"cached": True})
