"""What `new-task` did."""

from __future__ import annotations

from typing import Any, Literal

from pydantic import BaseModel

from taskkit.proof.report import ProbeResult, Sample, Verdict


class Mutants(BaseModel):
    """The runs of programs that differ a little from the task's own."""

    refused: list[str] = []
    accepted: list[str] = []


class NewTask(BaseModel):
    id: str
    file: str
    family: str | None
    actions: list[str]
    verdict: Verdict
    rejected: bool = False
    """The draft failed its proof, and `file` lies in the cache's rejected/ folder."""
    reason: str | None = None
    test_file: str | None = None
    runner_command: str | None = None
    probes: list[ProbeResult] = []
    samples: list[Sample] = []
    spec: dict[str, Any] | None = None
    program_file: str | None = None
    mutants: Mutants | None = None


class Skipped(BaseModel):
    subject: str
    reason: str


class NewTasks(BaseModel):
    version: Literal[1] = 1
    tasks: list[NewTask] = []
    skipped: list[Skipped] = []
