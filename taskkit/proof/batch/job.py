"""What a worker does for one task of a run."""

from __future__ import annotations

from dataclasses import dataclass, replace
from typing import ClassVar

from taskkit.proof.kept_solutions import kept_solution
from taskkit.proof.plan import ProofPlan
from taskkit.proof.prove import prove
from taskkit.proof.report import TaskProof
from taskkit.proof.solution import Solution
from taskkit.proof.solutions_file import Entry, load_solution
from taskkit.workspace.catalog import TaskRef
from taskkit.workspace.pool.reads import Read, reads_so_far
from taskkit.workspace.session import Session


@dataclass(frozen=True)
class Assignment:
    """All that is asked about one task."""

    task: TaskRef
    plan: ProofPlan
    written: Entry | None = None
    """Its solution in a solutions file, which takes the place of its own."""

    uses_kept: ClassVar[bool] = True

    def key_parts(self) -> list[str]:
        """What sets its proof apart in the cache, besides the content of the task and of the workspace."""
        return [self.task.id, repr(self.plan), self.written.digest if self.written else ""]

    async def carry_out(self, session: Session) -> TaskProof:
        written = self.written_solution(session)
        if written or not (_loads(session, self.task) and (kept := kept_solution(session.layout, self.task))):
            return await prove(session, self.task, self.plan, written)
        proof = await self.proof_by(session, kept, None, has_another=bool(self.task.solutions))
        # The task may have been mended since, so that its own solution serves and the kept one does not.
        is_outdated = proof.verdict == "unproven" and self.task.solutions
        return await prove(session, self.task, self.plan, None) if is_outdated else proof

    async def proof_by(
        self, session: Session, derived: Solution, written: Solution | None, *, has_another: bool
    ) -> TaskProof:
        """A stale solution is the task's fault, however well a derived one does."""
        proof = await prove(session, self.task, self.plan, derived)
        if has_another and "solution" in self.plan.probes:
            as_written = await prove(session, self.task, replace(self.plan, probes=("solution",)), written)
            failed = {probe.seed: probe for probe in as_written.probes if probe.status == "failed"}
            proof.probes = [failed.get(p.seed, p) if p.name == "solution" else p for p in proof.probes]
            proof.verdict = "faulty" if failed else proof.verdict
        return proof

    def written_solution(self, session: Session) -> Solution | None:
        if self.written and _loads(session, self.task):
            return load_solution(self.written.file, self.task.id)
        return None


@dataclass(frozen=True)
class Done:
    proof: TaskProof
    reads: frozenset[Read]


async def carry_out(session: Session, assignment: Assignment) -> Done:
    return Done(await assignment.carry_out(session), reads_so_far())


def _loads(session: Session, task: TaskRef) -> bool:
    try:
        session.task_class(task)
    except (Exception, SystemExit):  # the proof will say why
        return False
    return True
