from __future__ import annotations

from collections.abc import Iterator

from taskkit.appmodel.traces import is_trace
from taskkit.lint.laxness import holds_records
from taskkit.lint.rule import Problem, rule
from taskkit.lint.rules.judges._examples import clock_task
from taskkit.lint.tasks.model import Task
from taskkit.lint.tasks.state_paths import written_paths
from taskkit.state.paths import render

_TASK = """
    criteria = {{"settings.risingVolume": True}}
    CHANGES = ["{}"]
    expected_changes = CHANGES
"""


@rule(
    "TK437",
    "lax-shared-allow-list",
    "warning",
    Task,
    bad=clock_task("CriteriaTask", "Add an alarm, and turn on rising volume.", _TASK.format("alarms")),
    good=clock_task("CriteriaTask", "Add an alarm, and turn on rising volume.", _TASK.format("alarms[+1]")),
)
def check(task: Task) -> Iterator[Problem]:
    """A task takes its allow-list from a constant that covers a whole list of records.

    The job then passes with any other record of that list changed or deleted. `taskkit fix` narrows it.
    """
    whole = task.attribute("expected_changes")
    for path in written_paths(task, "expected_changes") if whole else ():
        is_shared = path.value.named or (whole and whole.named) or path.value.file != task.file
        if is_shared and holds_records(path.trace.values) and not is_trace(render(path.segments)):
            remedy = f'Allow "{path.text}[+1]" for a new record, or the one record that the task is about.'
            yield path.problem(
                f"the shared entry {path.text!r} excuses any change to any of its records", remedy
            )
