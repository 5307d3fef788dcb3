from __future__ import annotations

from collections.abc import Iterator

from taskkit.lint.rule import Problem, rule
from taskkit.lint.tasks.examples import task_example
from taskkit.lint.tasks.host_calls import host_calls
from taskkit.lint.tasks.model import TaskCode


@rule(
    "TK352",
    "host-clock-in-default",
    "convention",
    TaskCode,
    bad=task_example(
        'parameters = {"hour": {"source": "apps.clock.alarms[hour]", "default": lambda: time.gmtime()[3]}}',
        above="import time",
    ),
    good=task_example('parameters = {"hour": {"source": "apps.clock.alarms[hour]", "default": 7}}'),
)
def check(code: TaskCode) -> Iterator[Problem]:
    """A default that reads the host's clock, though sampling replaces it.

    It matters only where sampling is skipped, as in offline tests, which then depend on the day.
    """
    for call in host_calls(code, in_replaced_defaults=True):
        if call.is_clock:
            yield call.problem(
                f"a default reads the host's clock through {call.name}()", "Write a fixed default."
            )
