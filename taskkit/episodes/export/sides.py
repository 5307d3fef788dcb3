"""Which file each task goes into, and which tasks may go into no training file."""

from __future__ import annotations

import re
from dataclasses import dataclass
from functools import cached_property

from taskkit.lint.goal_overlap import check_listed_ids, generated, has_composition, held_out, shared_goal
from taskkit.lint.project import Project
from taskkit.lint.splits import all_splits, is_as_written
from taskkit.lint.tasks.footprint import Footprint, footprint_of
from taskkit.lint.tasks.subjects import tasks_in_file
from taskkit.workspace.catalog import Catalog, TaskRef
from taskkit.workspace.layout import Layout
from taskkit.workspace.ledger import Composition, is_unedited

TRAIN, TEST = "train", "test"


@dataclass(frozen=True)
class _Goals:
    """What a ledger says of a task, and its footprint unless the ledger says all."""

    task: TaskRef
    marks: list[Composition]
    footprint: Footprint | None

    def shared_with(self, other: _Goals) -> str | None:
        for one, another in ((self, other), (other, self)):
            for mark in one.marks:
                is_marked = any(each.key == mark.key for each in another.marks)
                if is_marked or (another.footprint and has_composition(another.footprint, mark)):
                    return f"its goal `{mark.key}`"
        if self.footprint and other.footprint and (goal := shared_goal(self.footprint, other.footprint)):
            return f"its goal `{goal}`"
        is_twin = self.task.apps == other.task.apps and set(self.task.templates) & set(other.task.templates)
        return "its instruction" if is_twin and not (self.marks and other.marks) else None


class Sides:
    def __init__(self, layout: Layout) -> None:
        self._project = project = Project(layout)
        check_listed_ids(project, beyond_tests=True)
        self._ledger = project.shared(generated)
        self._splits = {
            split: {each.id.casefold() for each in split.entries} for split in project.shared(all_splits)
        }
        chosen = (
            ids
            for split, ids in self._splits.items()
            if split.is_for_training and not is_as_written(split.file)
        )
        self._chosen_for_training = set[str]().union(*chosen)

    def side_of(self, task: TaskRef) -> str:
        """A task that any split holds out is never trained on, nor is one that only other splits name."""
        task_id, entry = task.id.casefold(), self._ledger.get(task.id)
        if task_id in self._project.shared(held_out):
            return TEST
        if task_id in self._chosen_for_training:
            return TRAIN
        if entry and entry.side == "test":
            return TEST
        splits = [split for split, ids in self._splits.items() if task_id in ids]
        if not splits or any(split.is_for_training for split in splits):
            return TRAIN
        return re.sub(r"\W", "_", splits[0].name)

    def leak_of(self, task: TaskRef) -> str | None:
        """Why a task that would be trained on must not be."""
        if self.side_of(task) != TRAIN or task.id.casefold() in self._chosen_for_training or not self._tested:
            return None
        goals = self._goals_of(task)
        for tested in self._tested:
            if shared := goals.shared_with(tested):
                remedy = "To train on it, list it in a training split."
                return f"the test task {tested.task.id} has {shared}. {remedy}"
        return None

    @cached_property
    def _tested(self) -> list[_Goals]:
        tasks = Catalog(self._project.layout).tasks()
        return [self._goals_of(task) for task in tasks if self.side_of(task) == TEST]

    def _goals_of(self, task: TaskRef) -> _Goals:
        entry = self._ledger.get(task.id)
        if entry and (entry.promoted_to or is_unedited(task.file, entry.digest)):
            return _Goals(task, entry.compositions, None)
        footprints = map(footprint_of, tasks_in_file(self._project, task.file, task.name))
        return _Goals(task, entry.compositions if entry else [], next(footprints, None))
