from __future__ import annotations

from collections.abc import Iterator

from taskkit.base.levels import BUDGETS
from taskkit.lint.rule import Problem, rule
from taskkit.lint.tasks.examples import task_example
from taskkit.lint.tasks.model import Task
from taskkit.lint.tasks.taxonomy import shortest_solution

_FOR_THE_SHEET = 15


@rule(
    "TK336",
    "over-budget",
    "error",
    Task,
    bad=task_example("""
        difficulty = "L1"
        optimal_paths = [["tab.timer", "tab.alarms"] * 9]
        """),
    good=task_example("""
        difficulty = "L3"
        optimal_paths = [["tab.timer", "tab.alarms"] * 9]
        """),
)
def check(task: Task) -> Iterator[Problem]:
    """A shortest solution that has more steps than the task allows.

    Every agent is cut off before it can finish. Saying that it is done takes a step too.
    """
    solution = shortest_solution(task)
    budget = _budget(task)
    if solution and budget and (needed := len(solution.children) + 1) > budget:
        enough = next((steps for steps in BUDGETS.values() if steps >= needed), None)
        yield solution.problem(
            "optimal_paths",
            f"the shortest solution takes {needed} steps with COMPLETE, but the budget is {budget}",
            f"Raise the difficulty, or write max_steps = {enough}." if enough else "Split the task.",
        )


def _budget(task: Task) -> int | None:
    steps, level, fields = map(task.attribute, ("max_steps", "difficulty", "answer_fields"))
    if steps and steps.data is not None:
        budget = steps.data if steps.data in list(BUDGETS.values()) else None
    elif level:
        budget = BUDGETS.get(level.text or "")
    else:
        # A spec without a difficulty gets the one that fits its solution.
        budget = BUDGETS["L4" if task.spec else "L1"]
    return budget and budget + (_FOR_THE_SHEET if fields and fields.data else 0)
