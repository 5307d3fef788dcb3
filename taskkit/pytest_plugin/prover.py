"""Proving tasks one at a time, as pytest asks for them, on a worker that stays."""

from __future__ import annotations

from collections.abc import Generator, Sequence
from dataclasses import dataclass, field
from functools import cached_property

from taskkit.base.errors import TaskkitError
from taskkit.proof.batch.cache import ProofCache
from taskkit.proof.batch.demands import Demands
from taskkit.proof.batch.job import Assignment
from taskkit.proof.batch.reproduce import add_commands, options_of
from taskkit.proof.batch.run import prove_all
from taskkit.proof.plan import ProofPlan
from taskkit.proof.report import TaskProof
from taskkit.workspace.builds import check_built_for
from taskkit.workspace.catalog import TaskRef
from taskkit.workspace.pool.pool import Pool
from taskkit.workspace.pool.work import Call, Lane, Outcome, Result, WorkerSetup


@dataclass(frozen=True)
class _KeptPool(Pool):
    lanes: list[Lane] = field(default_factory=list)

    def _run(self, calls: Sequence[Call[Result]]) -> Generator[Outcome[Result]]:
        for call in calls:
            if not self.lanes:
                self.lanes.append(Lane(self.setup))
            yield self.lanes[0].do(call)


class Prover:
    def __init__(self, setup: WorkerSetup, plan: ProofPlan, *, use_cache: bool) -> None:
        self.options = list(options_of(setup))
        """What `validate` must be told to run a task as this does."""
        self._pool = _KeptPool(setup)
        self._plan = plan
        self._demands = Demands(setup.layout)
        self._use_cache = use_cache
        self._obstacle: TaskkitError | None = None

    def prove(self, task: TaskRef) -> TaskProof:
        """Raises what no task is to blame for. That is not tried again."""
        if self._obstacle:
            raise self._obstacle
        check_built_for(self._pool.setup.layout, [task], self._pool.setup.url)
        assignments = [Assignment(task, self._plan)]
        try:
            ((_, proof),) = prove_all(
                self._pool, assignments, use_cache=self._use_cache, on_progress=None, cache=self._cache
            )
        except TaskkitError as error:
            self._obstacle = error
            raise
        except BaseException:  # a timeout or Ctrl-C left the worker in the middle of a proof
            for lane in self._pool.lanes:
                lane.worker.abort()
            self.close()
            raise
        self._demands.apply_to(proof, assignments[0])
        add_commands(proof, task, self._pool.setup.layout, self.options)
        return proof

    def close(self) -> None:
        while self._pool.lanes:
            self._pool.lanes.pop().worker.stop()

    @cached_property
    def _cache(self) -> ProofCache:
        return ProofCache(self._pool.setup)
