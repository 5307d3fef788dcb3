from collections.abc import Iterator

from taskkit.lint.rule import Problem, rule
from taskkit.lint.rules.judges._examples import checkout_task
from taskkit.lint.rules.state._allowing import unmatched_pick
from taskkit.lint.tasks.model import Task
from taskkit.lint.tasks.state_paths import written_paths
from taskkit.state.paths import AnyItem

_TASK = """
    criteria = {{"grid": True}}
    expected_changes = ["notes[{}].pinned"]
"""


@rule(
    "TK427",
    "any-item-never-matches",
    "error",
    Task,
    bad=checkout_task("CriteriaTask", "Show notes as a grid.", _TASK.format("")),
    good=checkout_task("CriteriaTask", "Show notes as a grid.", _TASK.format("id=n1")),
)
def check(task: Task) -> Iterator[Problem]:
    """A task allows changes under `[]`, in a list whose items have ids.

    In MobileGym `[]` matches positions only, and such a list is diffed by id. The path excuses nothing.
    """
    for path in (
        written_paths(task, "expected_changes", "always_ignore") if task.library == "bench_env" else ()
    ):
        is_own = path.attribute == "expected_changes" or path.value.file == task.file
        if is_own and (pick := unmatched_pick(path.trace.picks, AnyItem)):
            message = f"{path.text!r} never matches, because {pick.parent} is diffed by {pick.identity}"
            yield path.problem(
                message, f'Pick the item with [{pick.identity}=...], or allow "{pick.parent}".'
            )
