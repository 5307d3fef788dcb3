from collections.abc import Iterator

from taskkit.lint.rule import Problem, rule
from taskkit.lint.rules.judges._examples import checkout_task
from taskkit.lint.tasks.model import Task

_TASK = """
    def get_answer(self, input):
        from bench_env.task.common_tasks import date_match_labels

        return date_match_labels(input.apps_init["notes"]["notes"][0]["date"]{})
"""


@rule(
    "TK464",
    "date-without-phone-clock",
    "convention",
    Task,
    bad=checkout_task("AnswerTask", "When did I write my note?", _TASK.format("")),
    good=checkout_task("AnswerTask", "When did I write my note?", _TASK.format(", input.os")),
)
def check(task: Task) -> Iterator[Problem]:
    """`date_match_labels` is not given the phone's state.

    It cannot tell which day is today, so a right answer such as "tomorrow" is refused.
    """
    name = "date_match_labels"
    for method in task.methods.values():
        for call in method.calls:
            if getattr(call.func, "id", None) == name and len(call.args) + len(call.keywords) == 1:
                yield method.problem(
                    call, name, f"{name} is called without input.os", f"Write {name}(date, input.os)."
                )
