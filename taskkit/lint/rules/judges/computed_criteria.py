from collections.abc import Iterator

from taskkit.lint.rule import Problem, rule
from taskkit.lint.rules.judges._examples import clock_task
from taskkit.lint.tasks.model import Task

_PROPERTY = """
    @property
    def criteria(self):
        return {"settings.risingVolume": True}
"""


@rule(
    "TK412",
    "computed-criteria",
    "convention",
    Task,
    bad=clock_task("CriteriaTask", "Turn on rising volume.", _PROPERTY),
    good=clock_task("CriteriaTask", "Turn on rising volume.", 'criteria = {"settings.risingVolume": True}'),
)
def check(task: Task) -> Iterator[Problem]:
    """`criteria` is a property, not a class variable.

    Placeholders do the same job, and leave the goal readable to people and tools.
    """
    if task.base == "CriteriaTask" and (method := task.method("criteria")):
        remedy = 'Write criteria = {"items[name={name}].key": "{value}"}.'
        yield method.problem(None, "criteria", "criteria is computed by a method", remedy)
