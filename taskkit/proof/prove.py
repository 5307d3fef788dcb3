"""Proving one task: its probes on several seeds, and the verdict that follows."""

from __future__ import annotations

from taskkit.phone.bridge import PhoneError
from taskkit.proof.examiner import Examiner
from taskkit.proof.instance import BrokenTask
from taskkit.proof.plan import ProofPlan
from taskkit.proof.rehearsal import NeedsPage
from taskkit.proof.report import PROBES, ProbeResult, TaskProof, verdict_of
from taskkit.proof.solution import Solution
from taskkit.workspace.catalog import TaskRef
from taskkit.workspace.missing_data import missing_data_files
from taskkit.workspace.session import Session


async def prove(
    session: Session, task: TaskRef, plan: ProofPlan, solution: Solution | None = None
) -> TaskProof:
    """With a `solution`, that is replayed in place of the task's own."""
    try:
        return await _prove(session, task, plan, solution, is_last_try=False)
    except PhoneError:  # the browser's fault until it happens twice
        await session.discard_phone()
        return await _prove(session, task, plan, solution, is_last_try=True)


async def _prove(
    session: Session, task: TaskRef, plan: ProofPlan, solution: Solution | None, *, is_last_try: bool
) -> TaskProof:
    layout = session.layout
    proof = TaskProof(id=task.id, file=layout.relative(task.file), verdict="error")
    apps = [session.apps[app] for app in task.apps if app in session.apps]
    proof.lacks_data = [layout.relative(file) for app in apps for file in missing_data_files(app)]
    session.stills.forget()
    try:
        await Examiner(session, task, plan, solution, proof).examine()
    except NeedsPage as error:
        seed = plan.seeds[0]
        proof.probes = [
            ProbeResult(name=n, status="skipped", seed=seed, reason=error.message) for n in plan.probes
        ]
    except BrokenTask as error:
        proof.error = str(error)
    except PhoneError as error:
        if not is_last_try:
            raise
        await session.discard_phone()
        proof.error = str(error)
    order = {sample.seed: position for position, sample in enumerate(proof.samples)}
    proof.probes.sort(key=lambda probe: (order.get(probe.seed, len(order)), PROBES.index(probe.name)))
    _decide(proof)
    return proof


def _decide(proof: TaskProof) -> None:
    """A fault that was shown stands, even if something broke later."""
    proof.verdict = verdict_of(proof.probes)
    if proof.verdict == "faulty":
        return
    if flaky := next((probe for probe in proof.probes if probe.flaky), None):
        proof.error = proof.error or f"{flaky.name} on seed {flaky.seed} is {flaky.reason}"
    if proof.error:
        proof.verdict = "error"
