from collections.abc import Iterator

from taskkit.lint.rule import Problem, rule
from taskkit.lint.rules.judges._examples import checkout_task
from taskkit.lint.tasks.model import Task
from taskkit.lint.tasks.state_paths import written_paths
from taskkit.state.paths import Filter, lookup

_ASK = "Which note is not pinned?"


@rule(
    "TK435",
    "filter-never-matches",
    "error",
    Task,
    bad=checkout_task("AnswerTask", _ASK, 'answer = ".notes[pinned=false].title"'),
    good=checkout_task("AnswerTask", _ASK, 'answer = ".notes[pinned=False].title"'),
)
def check(task: Task) -> Iterator[Problem]:
    """A filter spells a boolean as JSON does.

    MobileGym compares Python's spelling, `True` or `False`, so the filter picks no item.
    """
    for path in written_paths(task) if task.library == "bench_env" else ():
        for pick in path.trace.picks:
            match pick.segment:
                case Filter(field, "true" | "false" as text):
                    if any(isinstance(lookup(item, field), bool) for item in pick.items):
                        yield path.problem(
                            f"[{field}={text}] in {path.text!r} picks nothing",
                            f"Write [{field}={text.title()}].",
                        )
