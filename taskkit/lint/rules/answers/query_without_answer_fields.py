from collections.abc import Iterator

from taskkit.lint.rule import Problem, rule
from taskkit.lint.rules.judges._examples import clock_task
from taskkit.lint.tasks.model import Task

_TASK = """
    objective = "query"
    answer = ".settings.snoozeMinutes"
"""
_FIELDS = '    answer_fields = [{"type": "number", "label": "Minutes"}]'


@rule(
    "TK451",
    "query-without-answer-fields",
    "warning",
    Task,
    bad=clock_task("AnswerTask", "How long is a snooze?", _TASK),
    good=clock_task("AnswerTask", "How long is a snooze?", _TASK + _FIELDS),
)
def check(task: Task) -> Iterator[Problem]:
    """A task that asks a question has no `answer_fields`.

    The agent gets no AnswerSheet, and its free reply is searched for the answer, which is less exact.
    """
    objective, fields = task.attribute("objective"), task.attribute("answer_fields")
    asks = (objective and objective.data == "query") or task.base == "AnswerTask"
    if asks and not (task.spec or task.is_opaque) and (fields is None or fields.data in (None, [], {})):
        remedy = 'Write answer_fields = [{"type": "text", "label": "..."}], with a field for each value.'
        yield task.problem("answer_fields", f"{task.name} asks a question, but has no answer_fields", remedy)
