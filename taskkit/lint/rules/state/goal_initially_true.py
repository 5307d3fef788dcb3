from collections.abc import Iterator
from contextlib import suppress

from taskkit.base.errors import TaskkitError
from taskkit.lint.rule import Problem, rule
from taskkit.lint.rules.judges._examples import clock_task
from taskkit.lint.rules.judges._judge import has_answer
from taskkit.lint.tasks.model import Task
from taskkit.lint.tasks.state_draws import Draw, draws, placeholders
from taskkit.lint.tasks.state_paths import WrittenPath, written_paths
from taskkit.lint.tasks.state_setup import setup_of
from taskkit.sdk.placeholders import fill_value, sole_placeholder
from taskkit.state.values import same

_TASK = 'criteria = {"settings.use24Hours": True}\n'
_HOOK = """
async def _post_sample(self, env):
    await self._invert_criteria(env)
"""


@rule(
    "TK430",
    "goal-initially-true",
    "error",
    Task,
    bad=clock_task("CriteriaTask", "Turn on 24-hour time.", _TASK),
    good=clock_task("CriteriaTask", "Turn on 24-hour time.", _TASK + _HOOK),
)
def check(task: Task) -> Iterator[Problem]:
    """All the criteria of a task hold in the app's defaults, for some draw of its parameters.

    An agent that does nothing passes. `_invert_criteria` prevents that only for booleans and enums, and
    skips every path with brackets.
    """
    criteria, paths = task.attribute("criteria"), written_paths(task, "criteria")
    if not (criteria and criteria.known and paths) or len(paths) != len(criteria.keys):
        return
    waivers = task.attribute("waivers")
    if has_answer(task) or task.attribute("check_goals") or (waivers and waivers.get("idle")):
        return
    if any(path.may_be_set_up or _is_inverted(path) for path in paths):
        return
    names = placeholders(*(value.text for value in criteria.walk() if value.text))
    every = draws(task, names) or []
    if solved := [draw for draw in every if all(_holds(path, draw) for path in paths)]:
        values = ", ".join(f"{name} is {value!r}" for name, value in sorted(solved[0].items()))
        when = f" when {values} ({len(solved)} of {len(every)} draws)" if len(solved) < len(every) else ""
        if setup_of(task).inverts or "[" in paths[0].text:
            remedy = "Set another start value in _post_sample: _invert_criteria does not change this one."
        else:
            remedy = "Start from another value: await self._invert_criteria(env) or env.set_state(...) in _post_sample."
        if task.spec:
            remedy = 'Give another value for it in "start".'
        yield paths[0].problem(
            f"{paths[0].text!r} already holds at the start{when}, so doing nothing passes", remedy
        )


def _is_inverted(path: WrittenPath) -> bool:
    if not setup_of(path.task).inverts or path.goal is None:
        return False
    if path.task.spec:
        return True
    if "[" in path.text or (path.task.library == "bench_env" and path.text.startswith(("apps.", "os."))):
        return False
    return isinstance(path.goal.data, bool) or sole_placeholder(path.goal.data) is not None


def _holds(path: WrittenPath, draw: Draw) -> bool:
    found = path.trace_with(draw)
    if path.goal is None or found.missing:
        return False
    if path.goal.data is None and any(not pick.matches for pick in found.picks):
        return False  # reported as a dangling entity
    with suppress(TaskkitError, ValueError):
        return found.known and bool(found.values) and same(found.values[0], fill_value(path.goal.data, draw))
    return False
