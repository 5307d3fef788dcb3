from collections.abc import Iterator

from taskkit.lint.rule import Problem, rule
from taskkit.lint.rules.judges._examples import clock_task
from taskkit.lint.tasks.model import Task
from taskkit.lint.tasks.state_paths import written_paths
from taskkit.lint.tasks.state_setup import setup_of

_TASK = """
    criteria = {{"settings.risingVolume": True}}
    expected_changes = ["settings.{}"]
"""


@rule(
    "TK422",
    "unknown-expected-change",
    "warning",
    Task,
    bad=clock_task("CriteriaTask", "Turn on rising volume.", _TASK.format("snoozeMins")),
    good=clock_task("CriteriaTask", "Turn on rising volume.", _TASK.format("snoozeMinutes")),
)
def check(task: Task) -> Iterator[Problem]:
    """A path of `expected_changes` has a key that neither the app's defaults nor its source have.

    It excuses nothing, so the change that it was meant for makes a right episode unclean.
    """
    for path in written_paths(task, "expected_changes", "always_ignore"):
        task.project.counts["state paths"] += 1
        missing = path.trace.missing
        if missing and missing.key not in (*setup_of(task).words, "_order", "_relative_order"):
            yield path.problem(
                f"{path.text!r} excuses nothing: {missing.parent} has no {missing.key!r}", missing.advice
            )
        elif missing or not path.trace.known:
            task.project.unknown["state paths"] += 1
