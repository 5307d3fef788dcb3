"""A faulty task, as the worker gets it that seeks edits for it."""

from __future__ import annotations

import inspect
from contextlib import suppress
from dataclasses import dataclass
from typing import Any

from taskkit.proof.report import TaskProof
from taskkit.workspace.catalog import TaskRef


@dataclass(frozen=True)
class Patient:
    task: TaskRef
    proof: TaskProof
    package: str
    """From which edited code imports its helpers."""

    @property
    def place(self) -> tuple[str, str]:
        """Its file, and its class."""
        return self.proof.file, self.task.name


def own_judge(task: Any) -> str | None:
    """`Class.check_goals`, unless the task inherits it."""
    return f"{type(task).__name__}.check_goals" if "check_goals" in vars(type(task)) else None


def source_of(task: Any) -> str:
    with suppress(OSError, TypeError):
        return inspect.getsource(type(task))
    return ""
