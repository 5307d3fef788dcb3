from __future__ import annotations

from collections.abc import Iterator

from taskkit.lint.rule import Problem, rule
from taskkit.lint.tasks.examples import task_example
from taskkit.lint.tasks.model import TaskFile


@rule(
    "TK358",
    "module-helper",
    "convention",
    TaskFile,
    bad=task_example(
        'answer = (".alarms", count)', "AnswerTask", above="def count(alarms): return len(alarms)"
    ),
    good=task_example('answer = (".alarms", len)', "AnswerTask"),
)
def check(file: TaskFile) -> Iterator[Problem]:
    """A function at the top of a file of tasks.

    Each task should stand alone. Shared code belongs in the suite's app.py, or in utils.py.
    """
    for function in file.functions if not file.is_support else ():
        if function.owner is None:
            message = f"the helper {function.name} is defined in a file of tasks"
            yield function.problem(None, function.name, message, "Move it to app.py, or to utils.py.")
