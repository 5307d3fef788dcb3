"""A suite's `generated.json`: what `generate` wrote there, which tells its own files from edited ones."""

from __future__ import annotations

import hashlib
from pathlib import Path
from typing import Literal

from pydantic import BaseModel, ConfigDict, Field

from taskkit.base.files import read_text, write_atomic
from taskkit.base.jsonfile import read_model
from taskkit.base.levels import Difficulty
from taskkit.workspace.conventions import conventions_of
from taskkit.workspace.layout import Layout

LEDGER_NAME = "generated.json"

Side = Literal["train", "test"]


class _Strict(BaseModel):
    model_config = ConfigDict(extra="forbid")


class GoalMark(_Strict):
    """What makes one goal of a task the same as a goal of another."""

    app: str
    effect: Literal["visit", "read", "set", "create", "delete"]
    paths: list[str] = Field(
        description="What is judged, from the root of the state; for a visit, the route."
    )
    actions: list[str] = Field(default=[], description="The ids of the actions that do it.")

    @property
    def key(self) -> str:
        return f"{self.app} {self.effect} {' '.join(self.paths)}"


class Entry(_Strict):
    """One written task."""

    family: str
    apps: list[str]
    difficulty: Difficulty
    agent_actions: int
    goals: list[GoalMark]
    screens: dict[str, list[str]] = Field(default={}, description="Those that its solution passes, by app.")
    side: Side
    judge: str = Field(description="The same for two tasks that have the same judge.")
    digest: str = Field(description="Of the file as it was written.")
    proven_on: str = Field(
        default="", description="A digest of the apps and the simulator at its last proof."
    )
    failure: str | None = Field(
        default=None, description="Why its last proof failed. It is then in no split."
    )


class Ledger(_Strict):
    version: Literal[1] = 1
    tasks: dict[str, Entry] = Field(default={}, description="By class name.")
    helpers: str = Field(default="", description="The digest of the suite's shared code as it was written.")


def read_ledger(suite_folder: Path) -> Ledger:
    file = suite_folder / LEDGER_NAME
    return read_model(file, Ledger) if file.exists() else Ledger()


def write_ledger(suite_folder: Path, ledger: Ledger) -> None:
    ordered = ledger.model_copy(update={"tasks": dict(sorted(ledger.tasks.items()))})
    write_atomic(suite_folder / LEDGER_NAME, ordered.model_dump_json(indent=1) + "\n", overwrite=True)


def generated_tasks(layout: Layout) -> dict[str, Entry]:
    """The entries of every suite by task id, less those whose file is gone."""
    root = conventions_of(layout).task_roots[-1].folder
    return {
        f"{file.parent.name}.{name}": entry
        for file in sorted(root.glob(f"*/{LEDGER_NAME}"))
        for name, entry in read_ledger(file.parent).tasks.items()
        if (file.parent / "defs" / f"{name}.py").is_file()
    }


def digest_of_text(text: str) -> str:
    """Line ends do not count, since git may change them."""
    return hashlib.sha256(text.replace("\r\n", "\n").encode()).hexdigest()[:16]


def is_unedited(file: Path, digest: str) -> bool:
    return digest_of_text(read_text(file)) == digest
