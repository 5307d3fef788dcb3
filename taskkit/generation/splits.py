"""A training split and a test split of the generated tasks, in MobileGym's format."""

from __future__ import annotations

import re
from pathlib import Path

from pydantic import BaseModel, Field

from taskkit.base.errors import TaskkitError
from taskkit.base.files import read_text, write_atomic
from taskkit.generation.sides import benchmark_of
from taskkit.lint.goal_overlap import BENCHMARK_SPLIT, generated
from taskkit.lint.project import Project
from taskkit.lint.splits import all_splits
from taskkit.workspace.conventions import conventions_of
from taskkit.workspace.layout import Layout
from taskkit.workspace.ledger import Entry, digest_of_text

_HEADER = "# Written by `taskkit generate`, which leaves an edited file alone. Digest: "


class Overlap(BaseModel):
    task: str
    goal: str
    matches: list[str] = Field(description="The hand-written tasks of the split `test` with that goal.")


class HeldOut(BaseModel):
    """A task that is left out, because one of its goals is on the other side or its last proof failed."""

    task: str
    reason: str


class Splits(BaseModel):
    train_file: str | None = Field(description="None if there is no such file.")
    test_file: str | None
    train: list[str] = Field(description="The ids that belong there. A kept file may list others.")
    test: list[str]
    overlaps: list[Overlap]
    held_out: list[HeldOut]
    kept: list[str] = Field(description="The files that somebody else wrote or edited, and were left alone.")
    runner_command: str | None = Field(description="Runs the training split, or else the test split.")


def check_split_name(name: str) -> None:
    if not re.fullmatch(r"\w[\w-]*", name) or {"train", "test"} & set(re.split("[^a-z]+", name.lower())):
        remedy = "Use letters, digits, _ and -, without the words train and test."
        raise TaskkitError(f"{name!r} cannot name a pair of splits", remedy=remedy)


def write_splits(layout: Layout, name: str = "generated", url: str | None = None) -> Splits:
    """Write `<name>_train.txt` and `<name>_test.txt` from the ledgers of all suites."""
    check_split_name(name)
    conventions, project = conventions_of(layout), Project(layout)
    entries = dict(sorted(project.shared(generated).items()))
    failing = {task: entry.failure for task, entry in entries.items() if entry.failure}
    entries = {task: entry for task, entry in entries.items() if task not in failing}
    benchmark = benchmark_of(project)
    overlaps = [
        Overlap(task=task, goal=goal.key, matches=matches)
        for task, entry in entries.items()
        for goal in entry.goals
        if (matches := benchmark.matches(goal))
    ]
    train_file, test_file = (conventions.splits_folder / f"{name}_{side}.txt" for side in ("train", "test"))
    kept = [file for file in (train_file, test_file) if file.exists() and not is_as_written(file)]
    listed = {
        split.file: {entry.id for entry in split.entries}
        for split in project.shared(all_splits)
        if split.file in kept or split.name == BENCHMARK_SPLIT
    }
    # What a kept file lists stands, and the other file gives way to it.
    trained = listed.pop(train_file, set())
    taught = {goal.key for task in trained & entries.keys() for goal in entries[task].goals}
    for_testing = {task for task, entry in entries.items() if entry.side == "test"}
    test = [task for task in sorted(for_testing) if taught.isdisjoint(g.key for g in entries[task].goals)]
    tested = for_testing.union(*listed.values())
    reasons = _reasons_against_training(entries, tested, overlaps)
    reasons |= dict.fromkeys(for_testing - set(test), f"{train_file.name} lists a task with one of its goals")
    train = [task for task in entries if task not in tested and task not in reasons]

    command = None
    for file, tasks in ((test_file, test), (train_file, train)):
        if file not in kept:
            _write(file, tasks)
        if tasks:
            suites = sorted({task.partition(".")[0] for task in tasks})
            command = conventions.split_command(file.stem, suites, url)
    return Splits(
        train_file=layout.relative(train_file) if train_file.exists() else None,
        test_file=layout.relative(test_file) if test_file.exists() else None,
        train=train,
        test=test,
        overlaps=overlaps,
        held_out=[HeldOut(task=task, reason=reason) for task, reason in sorted((reasons | failing).items())],
        kept=list(map(layout.relative, kept)),
        runner_command=command,
    )


def _reasons_against_training(
    entries: dict[str, Entry], tested: set[str], overlaps: list[Overlap]
) -> dict[str, str]:
    twins = {goal.key: task for task in sorted(tested & entries.keys()) for goal in entries[task].goals}
    twins |= {overlap.goal: overlap.matches[0] for overlap in overlaps}
    return {
        task: f"the test task {twins[goal.key]} has its goal `{goal.key}`"
        for task, entry in entries.items()
        for goal in entry.goals
        if task not in tested and goal.key in twins
    }


def is_as_written(file: Path) -> bool:
    header, _, body = read_text(file).partition("\n")
    return header.rstrip() == _HEADER + digest_of_text(body)


def split_text(tasks: list[str]) -> str:
    body = "".join(f"{task}\n" for task in tasks)
    return f"{_HEADER}{digest_of_text(body)}\n{body}"


def _write(file: Path, tasks: list[str]) -> None:
    if tasks:
        write_atomic(file, split_text(tasks), overwrite=True)
    else:
        file.unlink(missing_ok=True)
