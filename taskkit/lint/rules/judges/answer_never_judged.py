from collections.abc import Iterator

from taskkit.lint.rule import Problem, rule
from taskkit.lint.rules.judges._examples import clock_task
from taskkit.lint.rules.judges._judge import defers_to_library, has_answer, judge_uses
from taskkit.lint.tasks.model import Task
from taskkit.lint.tasks.reads import reads_of
from taskkit.lint.tasks.state_paths import line_of

_TASK = """
    def get_answer(self, input):
        return len(input.apps_init["clock"]["alarms"])
"""


@rule(
    "TK409",
    "answer-never-judged",
    "warning",
    Task,
    bad=clock_task("BaseTask", "How many alarms are there?", _TASK),
    good=clock_task("AnswerTask", "How many alarms are there?", _TASK),
)
def check(task: Task) -> Iterator[Problem]:
    """A task has a `get_answer` that nothing calls, or an `answer` that nothing reads.

    Only the judges of `AnswerTask` and `CriteriaTask` use them. Elsewhere they decide nothing.
    """
    if task.spec or not has_answer(task) or (task.base != "BaseTask" and defers_to_library(task)):
        return
    name = "get_answer" if task.method("get_answer") else "answer"
    others = [method for method in task.methods.values() if method.name != name]
    reads = reads_of(task, *others)
    if (
        task.is_opaque
        or reads.escapes
        or not reads.attributes.isdisjoint({name, "get_answer", "super.get_answer"})
    ):
        return
    if task.base != "BaseTask" and judge_uses(task, "get_expected_response"):
        return
    if task.method("check_goals"):
        truth = "self.get_answer(input)" if name == "get_answer" or task.base != "BaseTask" else "self.answer"
        remedy = f"Add build_answer_checks({truth}, input.answer) to check_goals, or delete {name}."
    else:
        remedy = "Derive the task from AnswerTask."
    verb = "calls" if name == "get_answer" else "reads"
    yield Problem(name, f"nothing {verb} {name}", remedy, line_of(task, name))
