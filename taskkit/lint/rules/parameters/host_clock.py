from __future__ import annotations

from collections.abc import Iterator

from taskkit.lint.rule import Problem, rule
from taskkit.lint.tasks.examples import task_example
from taskkit.lint.tasks.host_calls import host_calls
from taskkit.lint.tasks.model import TaskCode


@rule(
    "TK311",
    "host-clock",
    "error",
    TaskCode,
    bad=task_example(
        """
        def get_answer(self, input):
            return date.today().year
        """,
        "AnswerTask",
        above="from datetime import date",
    ),
    good=task_example(
        """
        def get_answer(self, input):
            return date.fromtimestamp(input.os["time"]["timestamp"] / 1000).year
        """,
        "AnswerTask",
        above="from datetime import date",
    ),
)
def check(code: TaskCode) -> Iterator[Problem]:
    """A judge, a set-up or a sampler that reads the clock of the machine it runs on.

    The phone has a time of its own, so the verdict changes with the day and the time zone of the run.
    """
    for call in host_calls(code, in_replaced_defaults=False):
        if call.is_clock:
            yield call.problem(
                f"{call.name}() reads the host's clock, not the phone's",
                "Take the time from `os.time` in the state (in MobileGym: sim_today or sim_datetime).",
            )
