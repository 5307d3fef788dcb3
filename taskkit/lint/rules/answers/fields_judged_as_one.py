from collections.abc import Iterator

from taskkit.lint.rule import Problem, rule
from taskkit.lint.rules.answers._sheet import fields_of, is_judged_per_field
from taskkit.lint.rules.judges._examples import checkout_task
from taskkit.lint.tasks.model import Task
from taskkit.lint.tasks.state_paths import line_of

_TASK = """
    answer = {"title": ".notes[id=n1].title", "id": ".notes[title=Tea].id"}
    answer_fields = [{"type": "text", "label": "Title"}, {"type": "text", "label": "Id"}]
"""
_ASK = "Give the title and the id of my note."


@rule(
    "TK462",
    "fields-judged-as-one",
    "convention",
    Task,
    bad=checkout_task("CriteriaTask", _ASK, _TASK),
    good=checkout_task("AnswerTask", _ASK, _TASK),
)
def check(task: Task) -> Iterator[Problem]:
    """Several answer fields of one type are judged as a single text.

    With a custom `check_goals`, or in a `CriteriaTask`, MobileGym joins the entries. Swapped values pass.
    """
    if task.library != "bench_env" or task.is_opaque or is_judged_per_field(task):
        return
    types = [kind.text for field in fields_of(task) if (kind := field.get("type")) and kind.text]
    if repeated := [kind for kind in types if types.count(kind) > 1]:
        message = (
            f"the {types.count(repeated[0])} {repeated[0]} fields of answer_fields are judged as one text"
        )
        remedy = "Make it an AnswerTask with no check_goals, so that each field is compared by itself."
        yield Problem("answer_fields", message, remedy, line_of(task, "answer_fields"))
