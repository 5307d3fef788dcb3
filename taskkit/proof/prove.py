"""Proving one task: its probes on several seeds, and the verdict that follows."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import replace
from pathlib import Path

from taskkit.phone.bridge import PhoneError
from taskkit.phone.records import Replay
from taskkit.phone.steps import InvalidStep
from taskkit.pool.worker import Worker, WorkerLost
from taskkit.proof.episode import BrokenTask, Episode, open_episode
from taskkit.proof.plan import ProofPlan
from taskkit.proof.probes import Finding, probe_idle, probe_solution, probe_wrong_answer
from taskkit.proof.report import PROBES, ProbeResult, ReplayedStep, Sample, TaskProof, verdict_of
from taskkit.proof.solution import Solution
from taskkit.proof.solving import attempt
from taskkit.workspace.catalog import TaskRef
from taskkit.workspace.layout import Layout
from taskkit.workspace.session import Session


def prove_in(
    worker: Worker, layout: Layout, task: TaskRef, seeds: Sequence[int], probes: Sequence[str] = PROBES
) -> TaskProof:
    """Prove a task in a worker. One that hangs or ends the worker is an `error`."""
    problem = task.problem
    if problem is None:
        try:
            return worker.run(prove, task, ProofPlan(tuple(seeds), probes=tuple(probes)))
        except WorkerLost as error:
            problem = str(error)
    return TaskProof(id=task.id, file=layout.relative(task.file), verdict="error", error=problem)


async def prove(
    session: Session, task: TaskRef, plan: ProofPlan, solution: Solution | None = None
) -> TaskProof:
    seeds, probes = plan.seeds, [name for name in plan.probes if name in PROBES[:3]]
    proof = TaskProof(id=task.id, file=session.layout.relative(task.file), verdict="error")
    try:
        for seed in seeds:
            try:
                sample, findings = await _probe_seed(session, task, seed, probes)
            except PhoneError:  # the browser's fault until it happens twice
                await session.discard_phone()
                sample, findings = await _probe_seed(session, task, seed, probes)
            proof.samples.append(sample)
            proof.probes += [_result(session, name, seed, findings[name]) for name in probes]
    except (BrokenTask, PhoneError) as error:
        if isinstance(error, PhoneError):
            await session.discard_phone()
        proof.error = str(error)
    else:
        proof.verdict = verdict_of(proof.probes)
    return proof


async def _probe_seed(
    session: Session, task: TaskRef, seed: int, probes: Sequence[str]
) -> tuple[Sample, dict[str, Finding]]:
    findings: dict[str, Finding] = {}
    async with open_episode(session, task, seed) as episode:
        sample = Sample(seed=seed, instruction=episode.instruction, params=episode.params)
        waived = _waivers(episode)
        wanted = [name for name in probes if name not in waived]
        if "idle" in wanted:
            findings["idle"] = await probe_idle(episode)
    if {"solution", "wrong-answer"} & {*wanted}:
        # A second instance, because a judge may keep something from its first call.
        async with open_episode(session, task, seed) as episode:
            findings |= await _probe_solved(episode, sample, _screenshot_path(session, task, seed))
    return sample, findings | waived


async def _probe_solved(episode: Episode, sample: Sample, screenshot: Path) -> dict[str, Finding]:
    try:
        outcome = await attempt(episode, screenshot)
    except InvalidStep as error:
        return {
            "solution": Finding("failed", str(error)),
            "wrong-answer": Finding("skipped", "the solution could not be replayed"),
        }
    sample.steps, sample.sheet_steps = _steps(outcome.replay), _steps(outcome.sheet)
    sample.answers = list(outcome.entries)
    solution = probe_solution(episode, outcome)
    if solution.status == "failed" and solution.screenshot is None:
        await episode.phone.screenshot(screenshot)
        solution = replace(solution, screenshot=screenshot)
    return {"solution": solution, "wrong-answer": await probe_wrong_answer(episode, outcome)}


def _waivers(episode: Episode) -> dict[str, Finding]:
    waivers = getattr(episode.task, "waivers", None) or {}
    if not isinstance(waivers, dict) or not all(
        isinstance(why, str) and why.strip() for why in waivers.values()
    ):
        raise BrokenTask(
            "a waiver needs its reason",
            file=episode.session.layout.relative(episode.ref.file),
            line=episode.ref.line,
            remedy='Write waivers = {"idle": "why this probe does not apply"}.',
        )
    return {name: Finding("skipped", f"waived: {why}") for name, why in waivers.items()}


def _screenshot_path(session: Session, task: TaskRef, seed: int) -> Path:
    return session.layout.cache_dir / "screenshots" / f"{task.id}-seed{seed}.png"


def _result(session: Session, name: str, seed: int, finding: Finding) -> ProbeResult:
    return ProbeResult(
        name=name,
        status=finding.status,
        seed=seed,
        reason=finding.reason,
        warning=finding.warning,
        screenshot=session.layout.relative(finding.screenshot) if finding.screenshot else None,
    )


def _steps(replay: Replay | None) -> list[ReplayedStep]:
    return [
        ReplayedStep(
            id=record.step.id,
            params=dict(record.step.params),
            text=record.text,
            point=record.point,
            box=record.box,
            route=record.route.get("path"),
            gestures=record.gestures,
        )
        for record in (replay.steps if replay else ())
    ]
