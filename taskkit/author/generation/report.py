"""What `generate` did."""

from __future__ import annotations

from typing import Literal

from pydantic import BaseModel

from taskkit.author.generation.coverage import Coverage
from taskkit.author.generation.splits import Splits
from taskkit.base.levels import Difficulty
from taskkit.program.operators import Operator
from taskkit.proof.report import Verdict
from taskkit.workspace.ledger import Side

Status = Literal["written", "unchanged", "edited", "promoted"]


class GeneratedTask(BaseModel):
    id: str
    file: str
    family: str
    apps: list[str]
    actions: list[str]
    verdict: Verdict
    status: Status
    """An `edited` file is the user's own by now. It is proven as it is, and never replaced.

    A `promoted` task is in a hand-written suite, and has the verdict that it had when it was moved.
    """
    reason: str | None = None
    difficulty: Difficulty
    agent_actions: int
    side: Side
    operators: list[Operator] = []
    instances: int | None = None
    """How many of 60 seeds give different ones."""
    best_guess: float | None = None
    """The share of those seeds that one fixed guess passes. None if nothing has to be found out."""


class Skipped(BaseModel):
    subject: str
    """A task that was dropped, an action or an app."""
    reason: str
    app: str | None = None


class Outgrown(BaseModel):
    """A task that no longer holds, since its app has changed."""

    id: str
    file: str
    reason: str
    replaced: bool = False


class Generated(BaseModel):
    version: Literal[1] = 1
    tasks: list[GeneratedTask] = []
    skipped: list[Skipped] = []
    outgrown: list[Outgrown] = []
    splits: Splits | None = None
    coverage: Coverage | None = None
