from collections.abc import Iterator

from taskkit.lint.rule import Problem, rule
from taskkit.lint.rules.judges._examples import clock_task
from taskkit.lint.rules.judges._judge import has_answer
from taskkit.lint.tasks.model import Task
from taskkit.lint.tasks.state_paths import line_of


@rule(
    "TK402",
    "criteria-task-without-criteria",
    "warning",
    Task,
    bad=clock_task("CriteriaTask", "Turn on rising volume.", "criteria = {}"),
    good=clock_task("CriteriaTask", "Turn on rising volume.", 'criteria = {"settings.risingVolume": True}'),
)
def check(task: Task) -> Iterator[Problem]:
    """A `CriteriaTask` has no criteria.

    Either its goal is missing, or it has the wrong base class, which changes how answers are judged.
    """
    criteria = task.attribute("criteria")
    if task.base != "CriteriaTask" or task.spec or task.is_opaque or (criteria and criteria.data != {}):
        return
    if task.method("check_goals"):
        remedy = "Derive the task from BaseTask, since check_goals does the judging."
    elif has_answer(task):
        remedy = "Derive the task from AnswerTask, since only its answer is judged."
    else:
        remedy = 'Write its goal: criteria = {"path.in.state": value}.'
    yield Problem(
        "criteria", f"{task.name} is a CriteriaTask with no criteria", remedy, line_of(task, "criteria")
    )
