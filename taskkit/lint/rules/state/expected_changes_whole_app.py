from collections.abc import Iterator

from taskkit.lint.rule import Problem, rule
from taskkit.lint.rules.judges._examples import clock_task
from taskkit.lint.rules.judges._judge import returned
from taskkit.lint.tasks.model import Task
from taskkit.lint.tasks.state_paths import WrittenPath, written_paths
from taskkit.state.paths import AnyKey, Key, render

_TASK = """
    criteria = {{"settings.risingVolume": True}}
    expected_changes = ["{}"]
"""


@rule(
    "TK429",
    "expected-changes-whole-app",
    "warning",
    Task,
    bad=clock_task("CriteriaTask", "Turn on rising volume.", _TASK.format("apps.clock")),
    good=clock_task("CriteriaTask", "Turn on rising volume.", _TASK.format("settings.snoozeMinutes")),
)
def check(task: Task) -> Iterator[Problem]:
    """An allow-list covers a whole app, or the whole OS.

    Any damage that the agent does there is excused, and the episode counts as clean.
    """
    for path in [*written_paths(task, "expected_changes", "always_ignore"), *_computed_paths(task)]:
        segments = list(path.segments)
        while segments and isinstance(segments[-1], AnyKey):
            segments.pop()
        match segments:
            case [Key("apps"), Key(app)] if app in task.project.apps and app != "answer_sheet":
                pass
            case [Key("apps" | "os")]:
                pass
            case _:
                continue
        whole = render(segments)
        remedy = f'List only what the task changes: "{whole}.<key>", or "{whole}.<list>[+1]" for a new item.'
        yield path.problem(f"{path.text!r} excuses every change to {whole}", remedy, whole)


def _computed_paths(task: Task) -> Iterator[WrittenPath]:
    """The paths that `get_expected_changes` returns in plain lists."""
    if method := task.method("get_expected_changes"):
        declared = [path.text for path in written_paths(task, "expected_changes")]
        for result in returned(method):
            for entry in task.resolve(result, method).elements():
                if entry.text and entry.text not in declared:
                    declared.append(entry.text)
                    yield WrittenPath(task, "expected_changes", entry)
