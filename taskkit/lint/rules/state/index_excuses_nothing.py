from collections.abc import Iterator

from taskkit.lint.rule import Problem, rule
from taskkit.lint.rules.judges._examples import checkout_task
from taskkit.lint.rules.state._allowing import is_allowed, unmatched_pick
from taskkit.lint.tasks.model import Task
from taskkit.lint.tasks.state_paths import written_paths
from taskkit.state.paths import Index


@rule(
    "TK426",
    "index-excuses-nothing",
    "warning",
    Task,
    bad=checkout_task("CriteriaTask", "Pin the note Tea.", 'criteria = {"notes[0].pinned": True}'),
    good=checkout_task("CriteriaTask", "Pin the note Tea.", 'criteria = {"notes[id=n1].pinned": True}'),
)
def check(task: Task) -> Iterator[Problem]:
    """A criterion or an expected change picks an item by position, in a list whose items have ids.

    MobileGym reports changes to such a list by id, so the path allows none. A right episode is unclean.
    """
    for path in written_paths(task, "criteria", "expected_changes") if task.library == "bench_env" else ():
        if (pick := unmatched_pick(path.trace.picks, Index)) and not is_allowed(path):
            message = f"{path.text!r} allows no change, because {pick.parent} is diffed by {pick.identity}"
            remedy = f'Pick the item with [{pick.identity}=...], or allow a new one: "{pick.parent}[+1]".'
            yield path.problem(message, remedy)
