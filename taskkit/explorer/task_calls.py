"""The calls of the list of tasks and of one task."""

from __future__ import annotations

from collections.abc import Callable, Sequence
from typing import Annotated, Any
from urllib.parse import quote

from pydantic import Field

from taskkit.api.fix import propose_fix
from taskkit.api.inspection.visual import filmstrip
from taskkit.api.inspection.visual.task_status import TaskStatus, cached_proofs, source_of, statuses_of
from taskkit.api.validate import validate
from taskkit.base.errors import TaskkitError
from taskkit.base.plurals import counted
from taskkit.explorer.jobs import Job
from taskkit.explorer.server_state import ServerState
from taskkit.phone.steps import Step
from taskkit.proof.render.screenshots import Screenshots
from taskkit.proof.repair.report import Repairs
from taskkit.proof.report import Sample, TaskProof
from taskkit.proof.true_answer import Answer
from taskkit.workspace.catalog import TaskRef

MAX_SAMPLES = 50

Seed = Annotated[int, Field(ge=0, lt=2**53)]


def tasks(server: ServerState, with_proofs: bool = False) -> list[dict[str, Any]]:
    """To look for each task's proof takes seconds, so the page asks twice."""
    every = server.tasks()
    found = _standings(server, every) if with_proofs else statuses_of(server.layout, every)
    return [status.model_dump(exclude={"proof"}) for status in found]


def _standings(server: ServerState, tasks: Sequence[TaskRef]) -> list[TaskStatus]:
    edition = server.edition()
    proofs = cached_proofs(server.layout, server.url, tasks)
    proofs |= {
        task: proof for task, (proven_on, proof) in server.proofs.copy().items() if proven_on == edition
    }
    return [
        status.judged(proofs[status.id], "validate") if status.id in proofs else status
        for status in statuses_of(server.layout, tasks)
    ]


def task(server: ServerState, task: str) -> dict[str, Any]:
    ref = server.task(task)
    [status] = _standings(server, [ref])
    return status.model_dump() | {"code": source_of(ref), "pictures": pictures_of(server, status.proof)}


def pictures_of(server: ServerState, proof: TaskProof | None) -> dict[str, str | None]:
    """The screenshots of its counterexamples, by their names in the proof."""
    screenshots = Screenshots(server.layout.root)
    names = [probe.screenshot for probe in proof.probes if probe.counterexample] if proof else []
    return {name: screenshots.data_url(name) for name in names if name}


def prove(server: ServerState, tasks: Annotated[list[str], Field(min_length=1)], solve: bool = False) -> int:
    known = {each.id for each in server.tasks()}
    ids = [task_id if task_id in known else server.task(task_id).id for task_id in dict.fromkeys(tasks)]

    def work(job: Job) -> None:
        edition, done = server.edition(), []

        def keep(proof: TaskProof) -> None:
            job.show(None)
            server.proofs[proof.id] = (edition, proof)
            done.append(proof.id)
            job.report(f"task {len(done)}/{len(ids)} {proof.id}: {proof.verdict}")

        validate(*ids, solve=solve, workspace=server.layout.root, url=server.url, on_proof=keep)

    title, link = f"Prove {counted(len(ids), 'task')}", "#/tasks"
    if len(ids) == 1:
        title, link = f"Prove {ids[0]}", f"#/task/{quote(ids[0], safe='')}"
    return server.jobs.start(title, "proving", work, link).id


def find_fix(server: ServerState, task: str) -> int:
    ref = _loadable(server, task)

    def work(_: Job) -> Repairs:
        server.proposals[ref.id] = propose_fix([ref.id], server.layout, server.url)
        return server.proposals[ref.id].repairs

    return server.jobs.start(f"Fix {ref.id}", "proving", work, f"#/task/{quote(ref.id, safe='')}").id


def apply_fix(server: ServerState, task: str) -> Repairs:
    """The very edits that were shown."""
    if task not in server.proposals:
        raise TaskkitError("no edit was proposed for this task", remedy="Press Fix first.")
    return server.proposals.pop(task).written()


def samples(
    server: ServerState, task: str, seeds: Annotated[list[Seed], Field(max_length=MAX_SAMPLES)]
) -> int:
    ref = _loadable(server, task)

    def work(job: Job) -> list[Sample]:
        server.viewer.renew_if_edited(ref.apps)
        drawn: list[Sample] = []
        for seed in seeds:
            job.show(list(drawn))
            drawn.append(server.viewer.run(filmstrip.sample, ref, seed))
        return drawn

    return server.jobs.start(f"Sample {task}", "looking", work).id


def film(server: ServerState, task: str, seed: Seed, probe: str | None = None) -> int:
    """The solution on a seed, or the counterexample of a probe."""
    ref = _loadable(server, task)
    steps, answer = _counterexample(server, ref, probe) if probe else (None, None)

    def work(job: Job) -> filmstrip.Film:
        server.viewer.renew_if_edited(ref.apps)
        with server.viewer.reporting_to(job.report):
            return server.viewer.run(filmstrip.film, ref, seed, steps, answer)

    return server.jobs.start(f"Replay {task}", "looking", work).id


def _counterexample(server: ServerState, ref: TaskRef, probe: str) -> tuple[list[Step], Answer]:
    [status] = _standings(server, [ref])
    probes = status.proof.probes if status.proof else []
    example = next(
        (each.counterexample for each in probes if each.name == probe and each.counterexample), None
    )
    if example is None:
        raise TaskkitError(
            f"{probe} has no counterexample for the task as it is now", remedy="Prove it again."
        )
    steps = [Step(step) if isinstance(step, str) else Step(**step) for step in example.steps]
    return steps, Answer(example.answers, submitted=example.submitted)


def _loadable(server: ServerState, task_id: str) -> TaskRef:
    ref = server.task(task_id)
    if ref.problem:
        raise TaskkitError(ref.problem)
    return ref


CALLS: list[Callable[..., object]] = [tasks, task, prove, find_fix, apply_fix, samples, film]
