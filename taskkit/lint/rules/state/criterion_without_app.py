from collections.abc import Iterator

from taskkit.lint.rule import Problem, rule
from taskkit.lint.rules.judges._examples import checkout_task
from taskkit.lint.rules.state._allowing import is_allowed
from taskkit.lint.tasks.model import Task
from taskkit.lint.tasks.state_paths import written_paths

_ASK = "Show notes as a grid."


@rule(
    "TK425",
    "criterion-without-app",
    "warning",
    Task,
    bad=checkout_task("CriteriaTask", _ASK, 'criteria = {"grid": True}', "mail"),
    good=checkout_task("CriteriaTask", _ASK, 'criteria = {"notes:grid": True}', "mail"),
)
def check(task: Task) -> Iterator[Problem]:
    """A task on several apps has a criteria key that names no app.

    MobileGym judges it in the first app, but does not allow it to change there. A right episode is unclean.
    """
    if task.library != "bench_env" or len(task.apps or ()) < 2:
        return
    for path in written_paths(task, "criteria"):
        if (
            ":" not in path.text
            and not path.text.startswith(("apps.", "os."))
            and path.goal
            and (not path.trace.missing and not is_allowed(path))
        ):
            message = f"{path.text!r} names no app, so meeting it counts as a side effect"
            yield path.problem(message, f'Write "{task.app}:{path.text}".')
