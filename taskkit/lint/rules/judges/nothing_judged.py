from collections.abc import Iterator

from taskkit.lint.rule import Problem, rule
from taskkit.lint.rules.judges._examples import clock_task
from taskkit.lint.rules.judges._judge import has_answer, returns_no_checks
from taskkit.lint.tasks.model import Task


@rule(
    "TK405",
    "nothing-judged",
    "error",
    Task,
    bad=clock_task("AnswerTask", "How long is a snooze?", ""),
    good=clock_task("AnswerTask", "How long is a snooze?", 'answer = ".settings.snoozeMinutes"'),
)
def check(task: Task) -> Iterator[Problem]:
    """A task has no judge: no checks, no criteria and no answer.

    No episode of it can be scored.
    """
    if task.spec or task.is_opaque or any(map(task.attribute, ("is_successful", "evaluate"))):
        return
    if method := task.method("check_goals"):
        if returns_no_checks(method):
            remedy = 'Return a check for each goal: {"field", "expected", "actual", "passed"}.'
            yield method.problem(None, "check_goals", "check_goals returns no checks", remedy)
    elif any(map(task.attribute, ("check_goals", "get_expected_response", "get_answer", "criteria"))):
        return
    elif task.base == "AnswerTask" and not has_answer(task):
        remedy = 'Write answer = ".path.in.state", or define get_answer(self, input).'
        yield task.problem("answer", f"{task.name} is an AnswerTask with no answer", remedy)
    elif task.base == "BaseTask" and not has_answer(task):
        remedy = "Define check_goals(self, input), or derive from CriteriaTask and write criteria."
        yield task.problem("check_goals", f"{task.name} has no check_goals, so nothing is judged", remedy)
