"""What `promote` did."""

from __future__ import annotations

from typing import Literal

from pydantic import BaseModel

from taskkit.author.promotion.endings import Kind
from taskkit.author.promotion.offline import Outcome
from taskkit.lint.report import Finding
from taskkit.proof.report import TaskProof


class ChangedFile(BaseModel):
    file: str
    change: Literal["created", "edited", "deleted"]
    diff: str


class WrittenCase(BaseModel):
    name: str
    kind: Kind
    outcome: Outcome
    story: str


class Promotion(BaseModel):
    version: Literal[1] = 1
    status: Literal["promoted", "dry-run", "refused"]
    old_id: str
    id: str
    file: str
    proof: TaskProof
    """Under the new id."""
    reason: str | None = None
    """Why it was refused."""
    test_file: str | None = None
    cases: list[WrittenCase] = []
    files: list[ChangedFile] = []
    tests_passed: int | None = None
    """Of the new tests and those of the suite. None if pytest is not installed."""
    findings: list[Finding] = []
    """What lint says of the task under the profile `mobilegym`."""
    notes: list[str] = []
