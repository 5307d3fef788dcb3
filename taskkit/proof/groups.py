"""Failures that one change would mend."""

from __future__ import annotations

from collections.abc import Iterable

from taskkit.proof.report import Group, TaskProof


def groups_of(tasks: Iterable[TaskProof]) -> list[Group]:
    """The failures that share a probe and a cause, largest group first, whatever the order of `tasks`."""
    groups: dict[tuple[str, str], Group] = {}
    for task in sorted(tasks, key=lambda task: task.id):
        for result in task.probes:
            if result.status == "failed" and result.cause:
                key = (result.name, result.cause.model_dump_json())
                group = groups.setdefault(key, Group(probe=result.name, cause=result.cause, tasks=[]))
                if task.id not in group.tasks[-1:]:
                    group.tasks.append(task.id)
    return sorted(groups.values(), key=lambda group: (-len(group.tasks), group.probe, group.cause.name))
