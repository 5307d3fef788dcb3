from collections.abc import Iterator

from taskkit.lint.rule import Problem, rule
from taskkit.lint.rules.judges._examples import clock_task
from taskkit.lint.rules.state._start import has_opposite, solved_draws
from taskkit.lint.tasks.model import Task
from taskkit.lint.tasks.state_paths import problem_at, written_paths
from taskkit.lint.tasks.state_setup import setup_of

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
    criteria, waivers = task.attribute("criteria"), task.attribute("waivers")
    solved, every = solved_draws(task)
    if criteria and solved and not (waivers and waivers.get("idle")):
        key = criteria.keys[0]
        values = ", ".join(f"{name} is {value!r}" for name, value in sorted(solved[0].items()))
        when = f" when {values} ({len(solved)} of {len(every)} draws)" if len(solved) < len(every) else ""
        message = f"{key.data!r} already holds at the start{when}, so doing nothing passes"
        yield problem_at(task, "criteria", key, str(key.data), message, _remedy(task))


def _remedy(task: Task) -> str:
    paths = written_paths(task, "criteria")
    if not paths:
        return "Ask for another page than the one that the app opens on."
    if task.spec:
        return 'Give it another value in "start".'
    if not setup_of(task).inverts and "[" not in paths[0].text and has_opposite(paths[0]):
        return "Add `async def _post_sample(self, env): await self._invert_criteria(env)`."
    return "Set another start value with env.set_state in _post_sample; _invert_criteria cannot."
