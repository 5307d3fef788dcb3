"""What a worker does for one task of a run."""

from __future__ import annotations

from dataclasses import dataclass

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

    def key_parts(self) -> list[str]:
        """What sets its proof apart in the cache, besides the content of the task and of the workspace."""
        return [self.task.id, repr(self.plan), self.written.digest if self.written else ""]

    async def carry_out(self, session: Session) -> TaskProof:
        return await prove(session, self.task, self.plan, self.written_solution(session))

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
