from __future__ import annotations

from collections.abc import Iterator

from taskkit.lint.rule import Problem, rule
from taskkit.lint.tasks.examples import task_example
from taskkit.lint.tasks.model import Task
from taskkit.lint.tasks.taxonomy import CHOICES


@rule(
    "TK334",
    "scope-mismatch",
    "warning",
    Task,
    bad=task_example("""
        apps = ["clock"]
        scope = "S2"
        """),
    good=task_example("""
        apps = ["clock"]
        scope = "S1"
        """),
)
def check(task: Task) -> Iterator[Problem]:
    """A `scope` that disagrees with the number of apps.

    S1 is one app, S2 two and S3 more. Results by scope count the task in the wrong group.
    """
    scope = task.attribute("scope")
    if task.apps is None or (scope is None and task.spec):
        return
    stated = scope.data if scope else "S1"
    meant = f"S{min(max(len(task.apps), 1), 3)}"
    if stated in CHOICES["scope"] and stated != meant:
        message = f"the scope is {stated}{'' if scope else ' by default'}, but `apps` lists {len(task.apps)}"
        yield (scope or task).problem(stated, message, f'Write scope = "{meant}", or correct `apps`.')
