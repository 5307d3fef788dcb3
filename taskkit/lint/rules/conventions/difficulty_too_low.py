from __future__ import annotations

from collections.abc import Iterator

from taskkit.base.levels import difficulty_of
from taskkit.lint.rule import Problem, rule
from taskkit.lint.tasks.examples import task_example
from taskkit.lint.tasks.model import Task
from taskkit.lint.tasks.taxonomy import CHOICES, shortest_solution


@rule(
    "TK362",
    "difficulty-too-low",
    "convention",
    Task,
    bad=task_example("""
        difficulty = "L1"
        optimal_paths = [["tab.timer", "tab.alarms"] * 4]
        """),
    good=task_example("""
        difficulty = "L2"
        optimal_paths = [["tab.timer", "tab.alarms"] * 4]
        """),
)
def check(task: Task) -> Iterator[Problem]:
    """A difficulty below the level of the task's shortest solution.

    L1 is up to 4 steps, L2 up to 10 and L3 up to 20. A higher level is accepted, since a written solution may
    only lead to the page where the work starts. A longer task may stay at L3 if it sets `max_steps`.
    """
    level, solution = task.attribute("difficulty"), shortest_solution(task)
    if level and solution and level.data in CHOICES["difficulty"]:
        steps = len(solution.children)
        meant = min(difficulty_of(steps), "L3") if task.attribute("max_steps") else difficulty_of(steps)
        if level.data < meant:
            message = f"the difficulty is {level.data}, but the shortest solution has {steps} steps"
            yield level.problem(level.data, message, f'Write "{meant}".')
