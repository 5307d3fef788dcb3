"""What a worker does for a faulty task: it finds the edits that could mend each finding, the best first."""

from __future__ import annotations

import re
from collections.abc import AsyncIterator, Iterator, Sequence
from contextlib import suppress
from dataclasses import dataclass
from functools import cached_property
from typing import Any

from taskkit.base.templates import constant
from taskkit.phone.steps import InvalidStep, Step, parse_step
from taskkit.proof.case import Case
from taskkit.proof.effects import deeds_among
from taskkit.proof.episode import open_episode
from taskkit.proof.hints import examples_in, hints_of
from taskkit.proof.instance import BrokenTask, Instance
from taskkit.proof.kept_solutions import usual_solution
from taskkit.proof.plan import ProofPlan
from taskkit.proof.probes.hedged_answer import words_of_cases
from taskkit.proof.recordings import Recordings, key_of_solution
from taskkit.proof.rehearsal import NeedsPage, rehearse
from taskkit.proof.repair.allow_lists import (
    as_written,
    entries_for,
)
from taskkit.proof.repair.edits import (
    Allow,
    Edit,
    FlipIfMet,
    NarrowTolerance,
    RefuseGuesses,
    RefuseGuessesInMatcher,
    RefuseOtherCases,
    RefuseSwaps,
    ReplaceHint,
    Retag,
    SetSolution,
    StartUnmet,
)  # fmt: skip
from taskkit.proof.repair.narrowing import Narrowing
from taskkit.proof.repair.patient import Patient, own_judge, source_of
from taskkit.proof.repair.retagging import likeliest_tag, retagged
from taskkit.proof.report import ProbeResult, Sample
from taskkit.proof.runs import Run, follow, take
from taskkit.proof.seeds import Draws, choose_seeds
from taskkit.proof.solution import Unsolved
from taskkit.state.allow import unexcused
from taskkit.workspace.catalog import TaskRef
from taskkit.workspace.session import Session

_MOST_SEEDS = 12
# Their edits need no right run.
_OF_TEXTS = ("hint-answer", "hedged-answer", "wrong-answer")


async def diagnose(session: Session, patient: Patient) -> dict[str, list[Edit]]:
    """By the name of the probe."""
    proof, found = patient.proof, dict[str, list[Edit]]()
    failures = [each for each in proof.probes if each.status == "failed"]
    runs = await _right_runs(session, patient) if any(each.name not in _OF_TEXTS for each in failures) else []
    draws = (await choose_seeds(session, patient.task, ProofPlan((0,), probes=("solution",)))).draws
    doctor = _Doctor(session, patient, runs, draws)
    for result in (each for each in failures if each.name not in found):
        async with open_episode(session, patient.task, result.seed) as instance:
            pass
        found[result.name] = [each async for each in doctor.edits(result, instance)]
    return found


async def _right_runs(session: Session, patient: Patient) -> list[Run]:
    if patient.proof.has_fault("sweep"):
        return []
    runs = []
    samples = {each.instruction: each for each in patient.proof.samples}.values()
    for sample in sorted(samples, key=lambda each: not each.steps)[:_MOST_SEEDS]:
        with suppress(InvalidStep, Unsolved, BrokenTask):
            run = await _right_run(session, patient.task, sample)
            runs += [run] if run.judgement and run.judgement.success else []
    return runs


async def _right_run(session: Session, task: TaskRef, sample: Sample) -> Run:
    with suppress(NeedsPage):
        rehearsed = await rehearse(session, task, sample.seed)
        solution = usual_solution(session.layout, task, rehearsed.task)
        if solution and (run := await Recordings(rehearsed).of_solution(solution)):
            return run
    async with open_episode(session, task, sample.seed) as episode:
        if not (solution := usual_solution(session.layout, task, episode.task)):
            return await take(episode, [Step(each.id, each.params) for each in sample.steps])
        run = await follow(episode, solution)
    Recordings(episode).keep(key_of_solution(), run)
    return run


@dataclass(frozen=True)
class _Doctor:
    session: Session
    patient: Patient
    runs: Sequence[Run]
    draws: Draws

    @cached_property
    def are_all(self) -> bool:
        """Whether the runs draw every value of every parameter."""
        drawn = [
            own.seed for own in self.draws.distinct if any(own.is_same(run.episode) for run in self.runs)
        ]
        return bool(self.runs) and not (self.draws.unbounded or self.draws.with_other_values(drawn))

    async def edits(self, result: ProbeResult, instance: Instance) -> AsyncIterator[Edit]:
        task, edits = instance.task, list[Edit]()
        match result.name:
            case "idle" if "_post_sample" not in vars(type(task)):
                edits = [*self._unmet_starts(task)]
            case "hint-answer":
                hints = dict.fromkeys(hint for own in hints_of(instance) for hint in own)
                edits = [
                    ReplaceHint(*self.patient.place, h, _harmless(h))
                    for h in hints
                    if h in (result.reason or "")
                ]
            case "hedged-answer" if result.fault == "both-cases" and (judge := own_judge(task)):
                phrases = await words_of_cases(instance, self.draws.distinct)
                edits = [RefuseOtherCases(self.patient.proof.file, judge, self.patient.package, phrases)]
            case "wrong-answer" if result.fault == "swap" and (judge := own_judge(task)):
                edits = [RefuseSwaps(self.patient.proof.file, judge, self.patient.package)]
            case "hedged-answer" | "wrong-answer":
                edits = [*self._against_guesses(result, instance)]
                if result.name == "wrong-answer" and "tolerance" in source_of(task):
                    edits.insert(0, NarrowTolerance(*self.patient.place))
            case "side-effect" | "wrong-target":
                wrong = await self._run_of(result, instance)
                edits = await Narrowing(
                    self.patient, instance, result, self.runs, self.are_all, wrong
                ).edits()
            case "solution" | "other-route" | "answer-visible" | "prefix":
                edits = [each async for each in self._widening(result, instance)]
                if result.name == "solution":
                    edits += [*self._retagging(task), *await self._renaming(result, task)]
                if result.name != "other-route" and (path := self.patient.proof.derived_path):
                    edits.append(SetSolution(*self.patient.place, path))
        for edit in edits:
            yield edit

    def _unmet_starts(self, task: Any) -> Iterator[Edit]:
        if hasattr(task, "_invert_criteria"):
            yield StartUnmet(*self.patient.place)
        deeds = (each for run in self.runs for each in deeds_among(run.episode, run.episode.changes(run.end)))
        flips = (each for each in deeds if isinstance(each.before, bool) and isinstance(each.after, bool))
        if switches := [*dict.fromkeys(each.path for each in flips if "[" not in each.path)]:
            yield FlipIfMet(*self.patient.place, self.patient.package, switches)

    def _retagging(self, task: Any) -> Iterator[Edit]:
        apps = [self.session.apps[each] for each in task.apps if each in self.session.apps]
        steps = [step for path in getattr(task, "optimal_paths", None) or () for step in path]
        if carried := retagged(steps, apps):
            yield Retag(
                *self.patient.place, [pair for pair in zip(steps, carried, strict=True) if pair[0] != pair[1]]
            )

    async def _renaming(self, result: ProbeResult, task: Any) -> list[Edit]:
        """A step that no control has becomes the control on its page whose tag is most like it."""
        example, paths = result.counterexample, getattr(task, "optimal_paths", None)
        if not (example and paths) or example.broke_at is None or example.broke_at >= len(paths[0]):
            return []
        *way, stale = [parse_step(each, {}) for each in constant(example.steps)][: example.broke_at + 1]
        async with open_episode(self.session, self.patient.task, result.seed) as episode:
            await episode.phone.replay(way)
            offered = [each.step for each in (await episode.phone.survey()).open_controls if each.step]
        new = likeliest_tag(stale, offered)
        return [Retag(*self.patient.place, [(paths[0][example.broke_at], new)])] if new else []

    def _against_guesses(self, result: ProbeResult, instance: Instance) -> Iterator[Edit]:
        if (cause := result.cause) and cause.kind == "helper" and cause.argument:
            yield RefuseGuessesInMatcher(cause.file, cause.name, self.patient.package, [cause.argument])
        if judge := own_judge(instance.task):
            yield RefuseGuesses(self.patient.proof.file, judge, self.patient.package)

    async def _run_of(self, result: ProbeResult, instance: Instance) -> Run | None:
        """The counterexample, if it is steps alone and they can be taken."""
        if (example := result.counterexample) is None or example.broke_at is not None or example.edits:
            return None
        case = Case(instance, None, self.draws, browser=True, keeps_runs=True)
        run = await case.take([parse_step(each, {}) for each in constant(example.steps)])
        return run if run and run.judgement else None

    async def _widening(self, result: ProbeResult, instance: Instance) -> AsyncIterator[Edit]:
        """For a right run that meets the goal, and is refused for what else it changes."""
        run = await self._run_of(result, instance)
        if run and run.judgement and run.judgement.success and not run.judgement.clean:
            runs = [run, *(each for each in self.runs if each.episode.seed != result.seed)]
            left = [
                (r.episode, unexcused(r.episode.changes(r.end), r.episode.allowed_changes(r.end)))
                for r in runs
            ]
            entries = entries_for([own for own in left if own[1]], are_all=self.are_all)
            new = [as_written(each, instance.task.apps) for each in entries]
            yield Allow(*self.patient.place, None, new, [*map(str, instance.task.expected_changes or ())])


def _harmless(hint: str) -> str:
    """An example keeps its form and loses its digits. One without any says only how to answer."""
    examples = examples_in(hint) or [hint]
    if all(re.search("[0-9]", each) for each in examples):
        return re.sub("[0-9]", "X", hint)
    return "As the app shows it" if hint.isascii() else "按页面显示的原文填写"
