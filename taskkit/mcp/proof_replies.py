"""Proofs and drafts in brief."""

from __future__ import annotations

from collections import Counter
from typing import Any

from pydantic import BaseModel, Field

from taskkit.api.inspection.offers import WrittenStep
from taskkit.api.inspection.outline import abridged_change
from taskkit.api.inspection.pagination import Page, page_of
from taskkit.appmodel.crawl.record import StateChange
from taskkit.author.report import NewTask, NewTasks, Skipped
from taskkit.base.files import read_text
from taskkit.proof.render.findings import NOTED, Finding, findings_of
from taskkit.proof.render.phrases import cause_text, lacks_data_text, shortened
from taskkit.proof.render.text import MAX_CHANGES, reason_lines
from taskkit.proof.report import TaskProof, Tried, Validation, Verdict
from taskkit.workspace.layout import Layout

_CODE_CHARACTERS = 4_000
_SKIPPED_CHARACTERS = 2_000
_GRAVEST_FIRST = ("faulty", "error", "unproven", "proven")


class Problem(BaseModel):
    """What a probe found, with its counterexample: a wrong run that passed, or a right one that did not."""

    probe: str
    kind: str = Field(description="failed, flaky or warned.")
    seeds: list[int]
    reason: str
    seed: int = Field(description="Of the counterexample. open_phone on the task and this seed shows it.")
    instruction: str | None = None
    steps: list[WrittenStep] = []
    broke_at: int | None = Field(default=None, description="The index of the step that could not be taken.")
    edits: list[str] = Field(default=[], description="What was then done to the state directly.")
    answers: list[Any] = []
    submitted: bool = True
    changes: list[StateChange] = []
    more_changes: int = 0
    screenshot: str | None = None
    cause: str | None = Field(default=None, description="Shared code that is the place to mend it.")


class BriefProof(BaseModel):
    id: str
    file: str
    verdict: Verdict
    reason: str | None = Field(default=None, description="Why it is not proven, if no probe failed.")
    instruction: str | None = Field(default=None, description="Of its first seed.")
    problems: list[Problem] = []
    tried: Tried | None = Field(default=None, description="The runs that the verdict rests on.")
    derived_path: list[WrittenStep] | None = Field(default=None, description="For its `optimal_paths`.")


class Proofs(Page[BriefProof]):
    """The gravest come first."""

    verdicts: dict[str, int]


class Draft(BriefProof):
    rejected: bool = Field(default=False, description="It failed its proof, and was not put in the suite.")
    code: str | None = None


class Drafts(BaseModel):
    tasks: list[Draft]
    skipped: list[Skipped] = Field(default=[], description="What was tried and left out, and why.")
    more_skipped: int = 0


def brief_validation(validation: Validation, offset: int) -> Proofs:
    proofs = sorted(
        validation.tasks,
        key=lambda proof: (_GRAVEST_FIRST.index(proof.verdict), not findings_of(proof, *NOTED)),
    )
    page = page_of(list(map(_brief, proofs)), offset)
    return Proofs(**vars(page), verdicts=Counter(proof.verdict for proof in proofs))


def brief_drafts(layout: Layout, result: NewTasks) -> Drafts:
    tasks = [_draft(layout, task) for task in result.tasks]
    skipped = page_of(result.skipped, characters=_SKIPPED_CHARACTERS).items
    return Drafts(tasks=tasks, skipped=skipped, more_skipped=len(result.skipped) - len(skipped))


def _draft(layout: Layout, task: NewTask) -> Draft:
    proof = TaskProof(
        id=task.id, file=task.file, verdict=task.verdict, probes=task.probes, samples=task.samples
    )
    brief = _brief(proof)
    is_told = task.verdict == "faulty" and any(each.status == "failed" for each in task.probes)
    brief.reason = None if is_told or not task.reason else _short(task.reason)
    code = None if task.rejected else shortened(read_text(layout.root / task.file), _CODE_CHARACTERS)
    return Draft(**vars(brief), rejected=task.rejected, code=code)


def _brief(proof: TaskProof) -> BriefProof:
    reasons = [proof.reason if proof.verdict != "faulty" else None]
    reasons += [f"this fails the run: {proof.proof_required}"] if proof.proof_required else []
    reasons += [lacks_data_text(proof)] if proof.lacks_data and proof.verdict != "proven" else []
    return BriefProof(
        id=proof.id,
        file=proof.file,
        verdict=proof.verdict,
        tried=proof.tried,
        reason=_short("\n".join(filter(None, reasons))) or None,
        instruction=proof.samples[0].instruction if proof.samples else None,
        problems=list(map(_problem, findings_of(proof, *NOTED))),
        derived_path=proof.derived_path,
    )


def _short(reason: str) -> str:
    return "\n".join(reason_lines(reason))


def _problem(finding: Finding) -> Problem:
    result, example = finding.example, finding.example.counterexample
    problem = Problem(
        probe=finding.probe,
        kind=finding.kind,
        seeds=list(finding.seeds),
        reason=_short(finding.reason or ""),
        seed=result.seed,
        screenshot=result.screenshot,
        cause=cause_text(result.cause) if result.cause else None,
    )
    if example is None:
        return problem
    return problem.model_copy(
        update={
            **example.model_dump(exclude={"diff"}),
            "changes": list(map(abridged_change, example.diff[:MAX_CHANGES])),
            "more_changes": len(example.diff[MAX_CHANGES:]),
        }
    )
