"""What `fix` did."""

from __future__ import annotations

from typing import Literal

from pydantic import BaseModel

from taskkit.proof.report import Verdict


class Unmended(BaseModel):
    probe: str
    finding: str
    remedy: str


class Repair(BaseModel):
    id: str
    before: Verdict
    after: Verdict
    edits: list[str] = []
    """In words."""
    left: list[Unmended] = []


class SharedRepair(BaseModel):
    """An edit of code that several tasks use. The scores of all of them may change."""

    edit: str
    file: str
    tasks: list[str]
    not_replayed: list[str] = []
    """Those that have no solution, so that no right run was tried on the edit."""


class FixedFile(BaseModel):
    file: str
    diff: str
    written: bool = False
    not_written: str | None = None


class Repairs(BaseModel):
    version: Literal[1] = 1
    tasks: list[Repair] = []
    """Those that were faulty, or whose solution did not look."""
    shared: list[SharedRepair] = []
    files: list[FixedFile] = []
