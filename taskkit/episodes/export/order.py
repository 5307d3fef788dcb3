"""What an export is asked for, and what comes of one instance."""

from __future__ import annotations

from dataclasses import dataclass, field
from typing import Any, Literal

from pydantic import BaseModel, Field

Kind = Literal["demos", "grounding", "tasks"]
Row = dict[str, Any]

VERSION = 1


@dataclass(frozen=True)
class Order:
    kind: Kind
    scale: int = 1
    wrong_turns: float = 0.0
    observation: Literal["screenshot", "elements"] = "screenshot"


@dataclass
class Part:
    """The rows of one task on one seed, and their screenshots by the names that the rows use."""

    rows: list[Row] = field(default_factory=list)
    images: dict[str, bytes] = field(default_factory=dict)


class Left(BaseModel):
    task: str
    seed: int
    reason: str
    is_error: bool = Field(description="False if the task is only faulty, held out or unsolved.")


class SplitFile(BaseModel):
    file: str
    rows: int
    instances: int


class Export(BaseModel):
    version: Literal[1] = 1
    kind: Kind
    folder: str
    splits: dict[str, SplitFile]
    resumed: int = Field(description="Instances that an earlier run had made.")
    skipped: list[Left] = []
    notes: list[str] = []
