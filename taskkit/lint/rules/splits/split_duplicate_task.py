from collections.abc import Iterator

from taskkit.lint.rule import Problem, rule
from taskkit.lint.rules.splits._examples import TASKS
from taskkit.lint.splits import Split


@rule(
    "TK552",
    "split-duplicate-task",
    "warning",
    Split,
    bad=TASKS | {"splits/train.txt": "clock.OpenWorld\nclock.OpenWorld"},
    good=TASKS | {"splits/train.txt": "clock.OpenWorld\nclock.OpenSettings"},
)
def check(split: Split) -> Iterator[Problem]:
    """A split lists a task twice.

    The task runs once, so the split is smaller than it looks. Often another task was meant.
    """
    first_lines: dict[str, int] = {}
    for entry in split.entries:
        first = first_lines.setdefault(entry.id, entry.line)
        if first != entry.line:
            message = f"{entry.id} is already listed on line {first}"
            yield Problem(entry.id, message, "Delete this line.", entry.line)
