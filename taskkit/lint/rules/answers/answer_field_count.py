from collections.abc import Iterator

from taskkit.lint.rule import Problem, rule
from taskkit.lint.rules.answers._sheet import fields_of, is_judged_per_field
from taskkit.lint.rules.judges._examples import clock_task
from taskkit.lint.rules.judges._judge import returned
from taskkit.lint.tasks.model import Task
from taskkit.lint.tasks.state_draws import is_scalar
from taskkit.lint.tasks.state_paths import answer_slots, line_of, path_in, written_paths

_TASK = """
    answer = {{"label": ".alarms[id=a1].label", "repeat": ".alarms[id=a1].repeat"}}
    answer_fields = [{{"type": "text", "label": "Label"}}{}]
"""
_ASK = "What is my first alarm called, and when does it repeat?"


@rule(
    "TK455",
    "answer-field-count",
    "error",
    Task,
    bad=clock_task("AnswerTask", _ASK, _TASK.format("")),
    good=clock_task("AnswerTask", _ASK, _TASK.format(', {"type": "text", "label": "Repeat"}')),
)
def check(task: Task) -> Iterator[Problem]:
    """The answer has more or fewer values than there are answer fields.

    They are paired by position, so every episode ends in a judge error. A repeatable field takes one
    value, which is a list.
    """
    fields = fields_of(task)
    if task.spec or not fields or not is_judged_per_field(task):
        return
    if not all(isinstance(field.data, dict) for field in fields):
        return
    for name, line, count in _counts(task):
        if count != len(fields):
            message = f"{name} gives {count} value(s) for the {len(fields)} field(s) of answer_fields"
            remedy = "Give one value for each field, in order. That of a repeatable field is a list."
            yield Problem("answer_fields", message, remedy, line)
            return


def _counts(task: Task) -> Iterator[tuple[str, int, int]]:
    """What gives the values, on which line, and how many."""
    for name, kinds in (("get_expected_response", (list, tuple)), ("get_answer", (dict,))):
        if method := task.method(name):
            for result in returned(method) if task.base != "BaseTask" or name != "get_answer" else ():
                value = task.resolve(result, method)
                line = result.lineno if method.file == task.file else task.line
                if isinstance(value.data, kinds) and value.complete:
                    yield name, line, len(value.children)
                elif is_scalar(value.data):
                    yield name, line, 1
            return
    answer = task.attribute("answer")
    if answer and answer_slots(task):
        line = line_of(task, "answer_fields")
        if isinstance(answer.data, dict) and answer.complete:
            yield "answer", line, len(answer.children)
        elif is_scalar(answer.data) and (path_in(answer) is None or _leads_to_scalars(task)):
            yield "answer", line, 1


def _leads_to_scalars(task: Task) -> bool:
    values = [value for path in written_paths(task, "answer") for value in path.trace.values]
    return bool(values) and not any(isinstance(value, dict) for value in values)
