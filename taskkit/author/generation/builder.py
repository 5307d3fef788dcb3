"""Building programs and proving written tasks on the pool. A ruling is kept until its inputs change."""

from __future__ import annotations

from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass

from pydantic import BaseModel

from taskkit.appmodel.crawl.journal import Journal
from taskkit.author.drafts import Order
from taskkit.author.programs import ProgramOrder, compiler_digest, try_program
from taskkit.author.suite import Draft, Suite
from taskkit.base.errors import TaskkitError
from taskkit.base.files import read_text
from taskkit.base.resources import PACKAGE
from taskkit.phone.phone import PhoneError
from taskkit.program.guessing import Variety
from taskkit.proof.plan import ProofPlan
from taskkit.proof.prove import prove
from taskkit.proof.report import TaskProof, Verdict
from taskkit.workspace.fingerprint import Contents, digest_of
from taskkit.workspace.pool.pool import Pool
from taskkit.workspace.pool.progress import Meter, Progress
from taskkit.workspace.session import Session

_PROVING_CODE = ("proof", "workspace", "phone", "sdk", "state")


@dataclass(frozen=True)
class Job:
    suite: str
    task: ProgramOrder | Draft
    """A program to build, or a class to prove as it is."""
    world: str
    """A digest of its apps, the simulator and the suite's runtime."""
    is_edited: bool = False
    """If so, it may read anything, and no earlier verdict stands for it."""


class Ruling(BaseModel):
    verdict: Verdict
    reason: str | None = None
    source: str = ""
    """Of the class that a program gave."""
    agent_actions: int = 0
    variety: Variety | None = None
    screens: dict[str, list[str]] = {}


class Builder:
    def __init__(
        self, pool: Pool, seeds: Sequence[int], on_progress: Callable[[Progress], None] | None
    ) -> None:
        self._pool = pool
        self._seeds = tuple(seeds)
        self._on_progress = on_progress
        self._journal = Journal(pool.setup.layout.cache_dir / "generate")
        trees = (Contents().of_tree(PACKAGE / name) for name in _PROVING_CODE)
        self._code = digest_of(*trees, compiler_digest(), str(self._seeds))

    def rulings(self, jobs: Sequence[Job]) -> Iterator[tuple[int, Ruling]]:
        """Each with the position of its job, as they come."""
        keys = [self._key(job) for job in jobs]
        unedited = [at for at, job in enumerate(jobs) if not job.is_edited]
        known = {at: ruling for at in unedited if (ruling := self._journal.get(keys[at], Ruling))}
        waiting = [at for at in range(len(jobs)) if at not in known]
        meter = Meter(len(jobs), len(waiting), self._on_progress if waiting else None)
        meter.advance(len(known))
        yield from known.items()
        with self._pool.map(
            _rule, [jobs[at] for at in waiting], self._seeds, self._pool.setup.url
        ) as outcomes:
            for outcome in outcomes:
                at, result = waiting[outcome.index], outcome.result
                ruling = result if isinstance(result, Ruling) else Ruling(verdict="error", reason=str(result))
                if ruling.verdict != "error":
                    self._journal.put(keys[at], ruling)
                meter.advance(costly=True, seconds=outcome.seconds)
                yield at, ruling

    def _key(self, job: Job) -> str:
        task = job.task
        if isinstance(task, Draft):
            parts = [task.source]
        else:
            models = (model.model_dump_json() for model in task.models)
            parts = [
                task.text,
                f"{task.language} {task.best_guess}",
                read_text(task.template) if task.template else "",
                *models,
            ]
        return digest_of(self._code, job.world, job.suite, task.name, *parts)


async def _rule(session: Session, job: Job, seeds: tuple[int, ...], url: str | None) -> Ruling:
    if isinstance(job.task, Draft):
        session.report(f"proving {job.suite}.{job.task.name}")
        with Suite(session.layout, job.suite).staged(job.task) as staged:
            return _ruling(await prove(session, staged, ProofPlan(seeds)), job.task.name)
    try:
        built = await try_program(session, job.task, Order(job.suite, seeds, False, url))
    except TaskkitError as error:
        if isinstance(error, PhoneError) or error.file != job.task.file:
            raise
        return Ruling(verdict="unproven", reason=error.message)
    found = {"source": built.draft.source, "screens": built.screens, "variety": built.fitted.variety}
    actions = built.fitted.task_class.findings.agent_actions
    return _ruling(built.proof, job.task.name).model_copy(update={**found, "agent_actions": actions})


def _ruling(proof: TaskProof, name: str) -> Ruling:
    return Ruling(
        verdict=proof.verdict, reason=proof.reason and proof.reason.replace(proof.file, f"{name}.py")
    )
