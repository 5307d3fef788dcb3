"""A task's results on many seeds, gathered into what a reader needs to see once."""

from __future__ import annotations

from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass
from typing import Literal

from taskkit.proof.render.phrases import seeds_text
from taskkit.proof.report import ProbeResult, TaskProof

Kind = Literal["failed", "flaky", "warned", "passed", "skipped"]
NOTED: tuple[Kind, ...] = ("failed", "flaky", "warned")
"""The kinds that call for a look."""

# The gravest first.
_KINDS: dict[Kind, Callable[[ProbeResult], bool]] = {
    "failed": lambda result: result.status == "failed" and not result.flaky,
    "flaky": lambda result: result.flaky,
    "warned": lambda result: bool(result.warning),
    "passed": lambda result: result.status == "passed",
    "skipped": lambda result: result.status == "skipped",
}
_VERBS = {"flaky": "is flaky", "warned": "warns", "skipped": "was skipped"}


@dataclass(frozen=True)
class Finding:
    """What one probe came to on some seeds. `example` is the result that tells most about it."""

    kind: Kind
    seeds: tuple[int, ...]
    example: ProbeResult
    instruction: str | None

    @property
    def probe(self) -> str:
        return self.example.name

    @property
    def title(self) -> str:
        return f"{self.probe} {_VERBS.get(self.kind, self.kind)} on {seeds_text(self.seeds)}"

    @property
    def reason(self) -> str | None:
        if self.kind == "warned":
            return self.example.warning
        if self.kind == "flaky":
            return self.example.reason or self.example.warning or "it failed once, and then did not"
        return self.example.reason


def findings_of(proof: TaskProof, *kinds: Kind) -> list[Finding]:
    """For each kind (by default all, the gravest first), a finding for each probe that came to it."""
    findings = []
    for kind in kinds or _KINDS:
        by_probe: dict[str, list[ProbeResult]] = {}
        for result in filter(_KINDS[kind], proof.probes):
            by_probe.setdefault(result.name, []).append(result)
        for results in by_probe.values():
            example = next((result for result in results if result.counterexample), results[0])
            seeds = tuple(result.seed for result in results)
            findings.append(Finding(kind, seeds, example, _instruction(proof, example)))
    return findings


def gravest_by_probe(findings: Sequence[Finding]) -> dict[str, Finding]:
    return {finding.probe: finding for finding in reversed(findings)}


def _instruction(proof: TaskProof, result: ProbeResult) -> str | None:
    if result.counterexample:
        return result.counterexample.instruction
    return next((sample.instruction for sample in proof.samples if sample.seed == result.seed), None)


def probes_by_reason(findings: Iterable[Finding]) -> dict[str, list[str]]:
    probes: dict[str, list[str]] = {}
    for finding in findings:
        probes.setdefault(finding.reason or "no reason given", []).append(finding.probe)
    return probes
