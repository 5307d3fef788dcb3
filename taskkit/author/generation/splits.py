"""A training split and a test split of the generated tasks, in MobileGym's format."""

from __future__ import annotations

import re
from collections.abc import Collection
from pathlib import Path

from pydantic import BaseModel, Field

from taskkit.base.errors import TaskkitError
from taskkit.base.files import write_atomic
from taskkit.lint.goal_overlap import benchmark_of, check_listed_ids, generated
from taskkit.lint.project import Project
from taskkit.lint.splits import all_splits, is_as_written, split_text
from taskkit.workspace.conventions import conventions_of
from taskkit.workspace.layout import Layout
from taskkit.workspace.ledger import Entry

DEFAULT_NAME = "generated"


class Overlap(BaseModel):
    task: str
    goal: str
    matches: list[str] = Field(description="The hand-written test tasks with that goal.")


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


def write_splits(
    layout: Layout, name: str = DEFAULT_NAME, url: str | None = None, suites: Collection[str] = ()
) -> Splits:
    """Write `<name>_train.txt` and `<name>_test.txt`, for `suites` and those that the pair already has."""
    check_split_name(name)
    conventions, project = conventions_of(layout), Project(layout)
    check_listed_ids(project)
    entries = dict(sorted(project.shared(generated).items()))
    own = _members(project, name, suites)
    failing = {task: entry.failure for task, entry in entries.items() if entry.failure}
    entries = {task: entry for task, entry in entries.items() if task not in failing}
    benchmark = benchmark_of(project)
    overlaps = [
        Overlap(task=task, goal=goal.key, matches=matches)
        for task, entry in entries.items()
        for goal in entry.compositions
        if (matches := benchmark.matches(goal))
    ]
    train_file, test_file = (conventions.splits_folder / f"{name}_{side}.txt" for side in ("train", "test"))
    kept = [file for file in (train_file, test_file) if file.exists() and not is_as_written(file)]
    ids = {task.casefold(): task for task in entries}
    listed = {
        split.file: {ids.get(entry.id.casefold(), entry.id) for entry in split.entries}
        for split in project.shared(all_splits)
        if split.file in kept or (split.is_held_out and not is_as_written(split.file))
    }
    # What a kept file lists stands, and the other file gives way to it.
    trained = listed.pop(train_file, set())
    taught = {goal.key for task in trained & entries.keys() for goal in entries[task].compositions}
    for_testing = {task for task, entry in entries.items() if entry.side == "test"}
    test = [
        task for task in sorted(for_testing) if taught.isdisjoint(g.key for g in entries[task].compositions)
    ]
    tested = for_testing.union(*listed.values())
    reasons = _reasons_against_training(entries, tested, overlaps)
    reasons |= dict.fromkeys(for_testing - set(test), f"{train_file.name} lists a task with one of its goals")
    train = [task for task in entries if task not in tested and task not in reasons]

    train, test = ([task for task in side if task in own] for side in (train, test))

    command = None
    for file, tasks in ((test_file, test), (train_file, train)):
        if file not in kept:
            _write(file, tasks)
        if tasks:
            loaded = sorted({task.partition(".")[0] for task in tasks})
            command = conventions.split_command(file.stem, loaded, url)
    return Splits(
        train_file=layout.relative(train_file) if train_file.exists() else None,
        test_file=layout.relative(test_file) if test_file.exists() else None,
        train=train,
        test=test,
        overlaps=[overlap for overlap in overlaps if overlap.task in own],
        held_out=[
            HeldOut(task=task, reason=reason)
            for task, reason in sorted((reasons | failing).items())
            if task in own
        ],
        kept=list(map(layout.relative, kept)),
        runner_command=command,
    )


def _members(project: Project, name: str, suites: Collection[str]) -> set[str]:
    """The generated tasks that a pair is about. The default pair also takes those of no other."""
    entries = project.shared(generated)
    groups = {task: task if entry.promoted_to else task.partition(".")[0] for task, entry in entries.items()}
    here, elsewhere = set(suites), set[str]()
    for split in project.shared(all_splits):
        pair, _, side = split.name.rpartition("_")
        is_own = pair == name.casefold()
        if side in ("train", "test") and (is_own or is_as_written(split.file)):
            (here if is_own else elsewhere).update(groups[e.id] for e in split.entries if e.id in groups)
    return {
        task
        for task, group in groups.items()
        if group in here or (name == DEFAULT_NAME and group not in elsewhere)
    }


def _reasons_against_training(
    entries: dict[str, Entry], tested: set[str], overlaps: list[Overlap]
) -> dict[str, str]:
    twins = {
        goal.key: task for task in sorted(tested & entries.keys()) for goal in entries[task].compositions
    }
    twins |= {overlap.goal: overlap.matches[0] for overlap in overlaps}
    return {
        task: f"the test task {twins[goal.key]} has its goal `{goal.key}`"
        for task, entry in entries.items()
        for goal in entry.compositions
        if task not in tested and goal.key in twins
    }


def _write(file: Path, tasks: list[str]) -> None:
    if tasks:
        write_atomic(file, split_text(tasks), overwrite=True)
    else:
        file.unlink(missing_ok=True)
