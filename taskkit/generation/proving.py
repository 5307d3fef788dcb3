"""Proving drafts and written tasks on the pool. A verdict is kept until something behind it changes."""

from __future__ import annotations

from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass
from pathlib import Path

from pydantic import BaseModel

from taskkit.author.staging import Draft, Suite
from taskkit.crawl.journal import Journal
from taskkit.pool.pool import Pool
from taskkit.pool.progress import Meter, Progress
from taskkit.proof.plan import ProofPlan
from taskkit.proof.prove import prove
from taskkit.proof.report import Verdict
from taskkit.workspace.fingerprint import Contents, digest_of
from taskkit.workspace.session import Session

_PROVING_CODE = ("proof", "workspace", "phone", "sdk", "state", "runtime")


@dataclass(frozen=True)
class Trial:
    suite: str
    draft: Draft
    world: str
    """A digest of its apps and the simulator."""
    is_edited: bool = False
    """If so, it may read anything, and no earlier verdict stands for it."""


class Ruling(BaseModel):
    verdict: Verdict
    reason: str | None = None
    agent_actions: int = 0
    """The most that any replayed solution needed, without the AnswerSheet."""
    seconds: float = 0


class Prover:
    def __init__(
        self, pool: Pool, seeds: Sequence[int], on_progress: Callable[[Progress], None] | None
    ) -> None:
        self._pool = pool
        self._plan = ProofPlan(tuple(seeds))
        self._on_progress = on_progress
        self._journal = Journal(pool.setup.layout.cache_dir / "generate")
        package, contents = Path(__file__).parents[1], Contents()
        self._code = digest_of(*(contents.of_tree(package / name) for name in _PROVING_CODE), str(self._plan))

    def rulings(self, trials: Sequence[Trial]) -> Iterator[tuple[int, Ruling]]:
        """Each with the position of its trial, as they come."""
        keys = [self._key(trial) for trial in trials]
        unedited = [at for at, trial in enumerate(trials) if not trial.is_edited]
        known = {at: ruling for at in unedited if (ruling := self._journal.get(keys[at], Ruling))}
        waiting = [at for at in range(len(trials)) if at not in known]
        meter = Meter(len(trials), len(waiting), self._on_progress if waiting else None)
        meter.advance(len(known))
        yield from known.items()
        with self._pool.map(_prove, [trials[at] for at in waiting], self._plan) as outcomes:
            for outcome in outcomes:
                at, result = waiting[outcome.index], outcome.result
                ruling = result if isinstance(result, Ruling) else Ruling(verdict="error", reason=str(result))
                ruling.seconds = round(outcome.seconds, 2)
                if ruling.verdict != "error":
                    self._journal.put(keys[at], ruling)
                meter.advance(costly=True, seconds=outcome.seconds)
                yield at, ruling

    def _key(self, trial: Trial) -> str:
        draft = trial.draft
        return digest_of(
            self._code, trial.world, trial.suite, draft.name, draft.source, *draft.beside.values()
        )


async def _prove(session: Session, trial: Trial, plan: ProofPlan) -> Ruling:
    suite = Suite(session.layout, trial.suite)
    session.report(f"proving {trial.suite}.{trial.draft.name}")
    with suite.staged(trial.draft) as staged:
        proof = await prove(session, staged, plan)
    reason = proof.reason and proof.reason.replace(proof.file, f"{trial.draft.name}.py")
    counts = (sum(len(step.gestures) for step in sample.steps) for sample in proof.samples)
    return Ruling(verdict=proof.verdict, reason=reason, agent_actions=max(counts, default=0))
