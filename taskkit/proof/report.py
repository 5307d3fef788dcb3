"""What a proof found."""

from __future__ import annotations

from typing import Any, Literal

from pydantic import BaseModel

Status = Literal["passed", "failed", "skipped"]
Verdict = Literal["proven", "faulty", "unproven", "error"]

PROBES = ("solution", "idle", "wrong-answer")
DEFAULT_SEEDS = 5


class ReplayedStep(BaseModel):
    id: str
    params: dict[str, Any] = {}
    text: str = ""
    """The words on the control."""
    point: tuple[int, int] | None = None
    box: tuple[float, float, float, float] | None = None
    route: str | None = None
    gestures: list[dict[str, Any]] = []
    """What an agent would do for this step, in MobileGym's actions."""


class ProbeResult(BaseModel):
    name: str
    status: Status
    seed: int
    reason: str | None = None
    """Why it failed or was skipped."""
    warning: str | None = None
    screenshot: str | None = None


class Sample(BaseModel):
    """One instance of a task, and what replaying its solution took."""

    seed: int
    instruction: str
    params: dict[str, Any]
    steps: list[ReplayedStep] = []
    answers: list[Any] = []
    sheet_steps: list[ReplayedStep] = []


class TaskProof(BaseModel):
    id: str
    file: str
    verdict: Verdict
    probes: list[ProbeResult] = []
    samples: list[Sample] = []
    error: str | None = None

    @property
    def reason(self) -> str | None:
        """In a sentence, why the task is not proven."""
        if self.verdict == "proven" or self.error:
            return self.error
        failed = next((probe for probe in self.probes if probe.status == "failed"), None)
        if failed:
            return f"{failed.name} failed on seed {failed.seed}: {failed.reason}"
        reasons = (probe.reason for probe in self.probes if probe.name == "solution" and probe.reason)
        return next(reasons, "the solution was not replayed")


class Validation(BaseModel):
    """The result of `validate`."""

    version: Literal[1] = 1
    tasks: list[TaskProof]


def verdict_of(probes: list[ProbeResult]) -> Verdict:
    if any(probe.status == "failed" for probe in probes):
        return "faulty"
    solved = [probe.status == "passed" for probe in probes if probe.name == "solution"]
    return "proven" if solved and all(solved) else "unproven"
