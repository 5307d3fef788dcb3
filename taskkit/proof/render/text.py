"""What there is to say about one task, as plain lines."""

from __future__ import annotations

from collections.abc import Iterator, Sequence

from taskkit.appmodel.crawl.record import StateChange
from taskkit.base.plurals import counted
from taskkit.proof.render.findings import Finding, findings_of
from taskkit.proof.render.phrases import (
    answers_text,
    cause_text,
    lacks_data_text,
    shortened,
    sides_of,
    step_text,
)
from taskkit.proof.report import Counterexample, TaskProof

MAX_CHANGES = 8
MAX_VALUE = 80
MAX_SENTENCE = 1000
_LINES_AT_EACH_END = 12
_LABEL_WIDTH = 13

Row = tuple[str, Sequence[str | None]]


def proof_lines(proof: TaskProof) -> Iterator[str]:
    """Nothing, for a task that its own solution proves without a warning."""
    failures = findings_of(proof, "failed", "flaky")
    if proof.verdict in ("unproven", "error") and proof.reason:
        yield from reason_lines(proof.reason)
    if proof.proof_required:
        yield f"this fails the run: {proof.proof_required}"
    if proof.lacks_data and proof.verdict != "proven":
        yield lacks_data_text(proof)
    if failures:
        yield f"in {proof.file}"
    if proof.solution == "derived":
        steps = " → ".join(map(step_text, proof.derived_path or ()))
        yield f"derived solution: {steps or 'the steps depend on the seed'}"
    if proof.tried and proof.tried.not_tried and not failures:
        yield f"not tried: {'; '.join(proof.tried.not_tried)}"
    for finding in (*failures, *findings_of(proof, "warned")):
        headline, *details = reason_lines(finding.reason or "")
        yield f"{finding.title}: {headline}" if headline else finding.title
        evidence = _evidence(finding) if finding.kind != "warned" else ()
        yield from _labelled([("details", details), *evidence])


def reason_lines(reason: str) -> list[str]:
    """A long reason loses its middle, because the remedy comes last."""
    lines = [shortened(line, MAX_SENTENCE) for line in reason.split("\n")]
    if len(lines) > 2 * _LINES_AT_EACH_END + 1:
        middle = slice(_LINES_AT_EACH_END, -_LINES_AT_EACH_END)
        lines[middle] = [f"… ({counted(len(lines[middle]), 'more line')})"]
    return lines


def _evidence(finding: Finding) -> Iterator[Row]:
    result = finding.example
    if finding.instruction:
        seed = f" (seed {result.seed})" * (len(finding.seeds) > 1)
        yield "instruction", [shortened(finding.instruction, MAX_SENTENCE) + seed]
    if example := result.counterexample:
        yield "steps", _steps(example)
        yield "direct edits", [shortened(edit, 3 * MAX_VALUE) for edit in example.edits]
        yield "answers", [answers_text(example, MAX_VALUE)]
        yield "state diff", _changes(example.diff)
    yield "screenshot", [result.screenshot]
    yield "cause", [cause_text(result.cause) if result.cause else None]
    yield "reproduce", [result.reproduce]


def _steps(example: Counterexample) -> list[str]:
    width = len(str(len(example.steps)))
    lines = [
        f"{index + 1:>{width}}. {shortened(step_text(step), 2 * MAX_VALUE)}"
        + "  ← broke here" * (index == example.broke_at)
        for index, step in enumerate(example.steps)
    ]
    return lines or ["none"]


def _changes(diff: Sequence[StateChange]) -> list[str]:
    lines = [f"{change.path}: {' → '.join(sides_of(change, MAX_VALUE))}" for change in diff[:MAX_CHANGES]]
    if rest := len(diff) - len(lines):
        lines.append(f"… and {counted(rest, 'more change')}, which the JSON report has")
    return lines


def _labelled(rows: Sequence[Row]) -> Iterator[str]:
    for label, values in rows:
        lines = (line for value in values if value for line in value.split("\n"))
        for index, line in enumerate(lines):
            yield f"  {'' if index else label:<{_LABEL_WIDTH}} {line}"
