from collections.abc import Iterator

from taskkit.lint.rule import Problem, rule
from taskkit.lint.rules.judges._examples import checkout_task
from taskkit.lint.rules.state._start import has_opposite, solved_draws
from taskkit.lint.tasks.model import Task
from taskkit.lint.tasks.state_paths import written_paths
from taskkit.lint.tasks.state_setup import setup_of

_TASK = """
    criteria = {{"{}": True}}

    async def _post_sample(self, env):
        await self._invert_criteria(env)
"""


@rule(
    "TK434",
    "criterion-not-inverted",
    "warning",
    Task,
    bad=checkout_task("CriteriaTask", "Show notes as a grid.", _TASK.format("apps.notes.grid")),
    good=checkout_task("CriteriaTask", "Show notes as a grid.", _TASK.format("grid")),
)
def check(task: Task) -> Iterator[Problem]:
    """A task relies on `_invert_criteria` for a key that it does not invert.

    Paths with brackets are skipped. MobileGym also writes the opposite of an `os.` or `apps.` key into the
    first app, under that name. The task may start with its goal met.
    """
    if task.spec or not setup_of(task).inverts or solved_draws(task)[0]:
        return
    for path in written_paths(task, "criteria"):
        goal = path.goal.data if path.goal else None
        if not has_opposite(path):
            continue
        if "[" in path.text:
            if not path.may_be_set_up and (not isinstance(goal, bool) or goal in path.trace.values):
                message = f"_invert_criteria skips {path.text!r}, because it has brackets"
                yield path.problem(message, "Set its start value with env.set_state in _post_sample.")
        elif task.library == "bench_env" and path.text.startswith(("apps.", "os.")):
            remedy = "Set its start value with env.set_state, in place of _invert_criteria."
            if path.text.startswith("apps."):
                remedy = 'Write "{}".'.format(path.text.removeprefix("apps.").replace(".", ":", 1))
            yield path.problem(f"_invert_criteria writes {path.text!r} into the wrong place", remedy)
