"""A suite's `generated.json`: what `generate` wrote there, which tells its own files from edited ones."""

from __future__ import annotations

import hashlib
import re
from collections.abc import Callable, Sequence
from contextlib import AbstractContextManager
from dataclasses import dataclass
from pathlib import Path
from typing import Literal, Self

from pydantic import BaseModel, ConfigDict, Field, model_validator

from taskkit.base.files import in_any_case, read_text, write_atomic
from taskkit.base.jsonfile import read_model
from taskkit.base.levels import Difficulty
from taskkit.base.locks import turn_at
from taskkit.base.names import words
from taskkit.workspace.conventions import conventions_of
from taskkit.workspace.layout import Layout

Side = Literal["train", "test"]

_OMITTED_IF_UNSET = ("promoted_to", "pattern", "instances", "best_guess")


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


@dataclass(frozen=True)
class Composition:
    """Goals that only together are what a task asks. Training and test tasks share none."""

    goals: tuple[GoalMark, ...]
    pattern: str = ""

    @property
    def key(self) -> str:
        return " + ".join([*filter(None, [self.pattern]), *sorted({goal.key for goal in self.goals})])


def compositions_of(goals: Sequence[GoalMark], pattern: str = "") -> list[Composition]:
    """Where something is read and something done, one depends on the other. Other goals stand alone."""
    if pattern or len({goal.effect == "read" for goal in goals}) > 1:
        return [Composition((*goals,), pattern)]
    return [Composition((goal,)) for goal in goals]


class Entry(_Strict):
    """One written task."""

    family: str
    apps: list[str]
    difficulty: Difficulty
    agent_actions: int
    goals: list[GoalMark]
    pattern: str = Field(default="", description="The parts that it is made of, if it is of a pattern.")
    instances: int | None = Field(default=None, description="How many of 60 seeds gave different instances.")
    best_guess: float | None = Field(
        default=None, description="The share of those that one fixed guess passes."
    )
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
    promoted_to: str | None = Field(
        default=None, description="Its id in the hand-written suite that `promote` moved it to."
    )

    @property
    def compositions(self) -> list[Composition]:
        return compositions_of(self.goals, self.pattern)


class Ledger(_Strict):
    version: Literal[1] = 1
    tasks: dict[str, Entry] = Field(default={}, description="By class name.")
    helpers: str = Field(default="", description="The digest of the suite's shared code as it was written.")

    @model_validator(mode="after")
    def _with_todays_judges(self) -> Self:
        """A release may tell judges apart otherwise than the one that wrote the file."""
        for name, entry in self.tasks.items():
            entry.judge = judge_of(name, entry.goals, entry.pattern)
        return self


def judge_of(name: str, goals: Sequence[GoalMark], pattern: str = "") -> str:
    """The same for two tasks that ask for the same, whatever their order, their way and their parameters.

    Where there is one goal, the class's name tells to mark from to unmark, and one form from another.
    """
    if pattern:
        return digest_of_text(Composition((*goals,), pattern).key)
    own = words(name.removeprefix("SearchAnd").rstrip("0123456789"))
    detail = next((own[at:] for at, word in enumerate(own) if word in ("with", "without", "matches")), [])
    return digest_of_text(
        "\0".join([*sorted(goal.key for goal in goals), *[*own[:1], *detail] * (len(goals) == 1)])
    )


def ledger_file(suite_folder: Path) -> Path:
    return in_any_case(suite_folder / "generated.json")


def read_ledger(suite_folder: Path) -> Ledger:
    file = ledger_file(suite_folder)
    return read_model(file, Ledger) if file.exists() else Ledger()


def write_ledger(suite_folder: Path, ledger: Ledger) -> None:
    write_atomic(ledger_file(suite_folder), ledger_text(ledger), overwrite=True)


def turn_at_ledgers(layout: Layout, note: Callable[[str], None] | None) -> AbstractContextManager[None]:
    """For a run that changes ledgers, and the splits that follow from all of them."""
    return turn_at(layout.cache_dir / "ledgers.lock", note, "another generate or promote in this workspace")


def ledger_text(ledger: Ledger) -> str:
    ordered = ledger.model_copy(update={"tasks": dict(sorted(ledger.tasks.items()))})
    unset = {
        name: {key for key in _OMITTED_IF_UNSET if getattr(entry, key) in (None, "")}
        for name, entry in ledger.tasks.items()
    }
    return ordered.model_dump_json(indent=1, exclude={"tasks": unset}) + "\n"


def ledger_files(layout: Layout) -> list[Path]:
    suites = conventions_of(layout).task_roots[-1].folder.glob("*/")
    return sorted(filter(Path.is_file, map(ledger_file, suites)))


def generated_tasks(layout: Layout) -> dict[str, Entry]:
    """The entries of every suite by task id, less those whose task is gone. A promoted one has its new id."""
    hand_written = conventions_of(layout).task_roots[0].folder
    found = {}
    for file in ledger_files(layout):
        for name, entry in read_ledger(file.parent).tasks.items():
            if entry.promoted_to and _is_defined(hand_written, entry.promoted_to):
                found[entry.promoted_to] = entry
            elif (file.parent / "defs" / f"{name}.py").is_file():
                found[f"{file.parent.name}.{name}"] = entry.model_copy(update={"promoted_to": None})
    return found


def _is_defined(root: Path, task_id: str) -> bool:
    """By its text, so that a syntax error in the suite does not make the task count as deleted."""
    suite, _, name = task_id.partition(".")
    files = (
        root / suite / "defs" / f"{name}.py",
        root / suite / "tasks.py",
        *(root / suite).glob("defs/*.py"),
    )
    texts = (file.read_text("utf-8-sig", errors="replace") for file in files if file.is_file())
    return any(re.search(rf"^class\s+{re.escape(name)}\b", text, re.MULTILINE) for text in texts)


def digest_of_text(text: str) -> str:
    """Line ends do not count, since git may change them."""
    return hashlib.sha256(text.replace("\r\n", "\n").encode()).hexdigest()[:16]


def is_unedited(file: Path, digest: str) -> bool:
    return digest_of_text(read_text(file)) == digest
