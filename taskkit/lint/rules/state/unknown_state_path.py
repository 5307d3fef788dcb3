from collections.abc import Iterator

from taskkit.lint.rule import Problem, rule
from taskkit.lint.rules.judges._examples import clock_task
from taskkit.lint.tasks.model import Task
from taskkit.lint.tasks.state_paths import written_paths
from taskkit.lint.tasks.state_setup import setup_of

_KINDS = {"parameters": "source", "criteria": "criterion", "answer": "answer"}


@rule(
    "TK421",
    "unknown-state-path",
    "error",
    Task,
    bad=clock_task("CriteriaTask", "Turn on rising volume.", 'criteria = {"settings.raisingVolume": True}'),
    good=clock_task("CriteriaTask", "Turn on rising volume.", 'criteria = {"settings.risingVolume": True}'),
)
def check(task: Task) -> Iterator[Problem]:
    """The path of a `source`, a criterion or an answer has a key that the state cannot have.

    It reads as nothing: the parameter never varies, or the goal is never met. A key counts as real if the
    app's defaults have it, its source names it, or a set-up hook may write it.
    """
    for path in written_paths(task, "parameters", "criteria", "answer"):
        task.project.counts["state paths"] += 1
        missing = path.trace.missing
        if missing and not setup_of(task).may_write(missing.key):
            kind = _KINDS[path.attribute]
            message = f"the {kind} {path.text!r} leads nowhere: {missing.parent} has no {missing.key!r}"
            yield path.problem(message, missing.advice)
        elif missing or not path.trace.known:
            task.project.unknown["state paths"] += 1
