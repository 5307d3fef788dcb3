"""What is known of each task without running it: its family, and its latest verdict that still holds."""

from __future__ import annotations

import ast
from collections.abc import Sequence
from contextlib import suppress
from typing import Literal

from pydantic import BaseModel, Field

from taskkit.author.receipts import receipt_of
from taskkit.base.errors import TaskkitError
from taskkit.base.files import read_text
from taskkit.proof.batch.cache import ProofCache
from taskkit.proof.batch.job import Assignment
from taskkit.proof.plan import ProofPlan
from taskkit.proof.report import TaskProof, Verdict
from taskkit.proof.solver.job import with_solving
from taskkit.source.python import parse_python
from taskkit.workspace.catalog import TaskRef
from taskkit.workspace.layout import Layout
from taskkit.workspace.ledger import generated_tasks, is_unedited
from taskkit.workspace.pool.work import WorkerSetup


class TaskStatus(BaseModel):
    id: str
    file: str
    line: int
    apps: list[str]
    templates: list[str]
    family: str | None = None
    verdict: Verdict | None = None
    basis: Literal["validate", "written"] | None = Field(
        default=None, description="`written`: it held when the file was written, and the file is unedited."
    )
    reason: str | None = None
    proof: TaskProof | None = None

    def judged(self, proof: TaskProof, basis: Literal["validate", "written"]) -> TaskStatus:
        found = {"verdict": proof.verdict, "basis": basis, "reason": proof.reason, "proof": proof}
        return self.model_copy(update=found)


def statuses_of(layout: Layout, tasks: Sequence[TaskRef]) -> list[TaskStatus]:
    """From the ledgers and receipts alone, which is quick."""
    ledger = generated_tasks(layout)
    standings = []
    for task in tasks:
        status = TaskStatus(
            id=task.id,
            file=layout.relative(task.file),
            line=task.line,
            apps=list(task.apps),
            templates=list(task.templates),
        )
        if task.problem:
            status.verdict, status.reason = "error", task.problem
        elif entry := ledger.get(task.id):
            status.family = entry.family
            if is_unedited(task.file, entry.digest):
                status.verdict, status.basis = "faulty" if entry.failure else "proven", "written"
                status.reason = entry.failure
        elif receipt := receipt_of(layout, task.id):
            status.family = receipt.family
            if is_unedited(task.file, receipt.digest):
                status = status.judged(receipt.proof, "written")
        standings.append(status)
    return standings


def source_of(task: TaskRef) -> str:
    """The task's file, or its class alone if the file has others."""
    text = read_text(task.file)
    with suppress(TaskkitError):
        classes = [node for node in parse_python(task.file).body if isinstance(node, ast.ClassDef)]
        own = next((node for node in classes if node.name == task.name), None)
        if own and len(classes) > 1:
            return "\n".join(text.split("\n")[own.lineno - 1 : own.end_lineno])
    return text


def cached_proofs(layout: Layout, url: str | None, tasks: Sequence[TaskRef]) -> dict[str, TaskProof]:
    """What a plain `validate` would take from its cache, or else one with `--solve`."""
    if not (layout.cache_dir / "proofs").is_dir():
        return {}
    setup = WorkerSetup(layout, url)
    cache, proofs = ProofCache(setup), dict[str, TaskProof]()
    plain = [Assignment(task, ProofPlan()) for task in tasks if not task.problem]
    has_solved = (layout.cache_dir / "solutions").is_dir()
    for assignment in [*plain, *(with_solving(plain, setup, is_to_store=False) if has_solved else ())]:
        with suppress(TaskkitError):
            if assignment.task.id not in proofs and (hit := cache.get(cache.inputs_of(assignment))):
                proofs[assignment.task.id] = hit.proof
    return proofs
