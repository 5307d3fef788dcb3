from __future__ import annotations

from collections.abc import Iterator

from taskkit.lint.rule import Problem, rule
from taskkit.lint.tasks.examples import task_example
from taskkit.lint.tasks.host_calls import host_calls
from taskkit.lint.tasks.model import TaskCode


@rule(
    "TK312",
    "unseeded-chance",
    "error",
    TaskCode,
    bad=task_example(
        'parameters = {"size": {"sampler": lambda state, rng: random.choice("SML")}}', above="import random"
    ),
    good=task_example('parameters = {"size": {"sampler": lambda state, rng: rng.choice("SML")}}'),
)
def check(code: TaskCode) -> Iterator[Problem]:
    """Chance that does not come from the task's seed.

    The same seed then gives another episode in each run, and no result can be reproduced.
    """
    for call in host_calls(code, in_replaced_defaults=False):
        if call.is_chance:
            yield call.problem(
                f"{call.name}() does not follow the task's seed",
                "Draw from the `rng` that a sampler is given, or from random.Random(self._seed).",
            )
