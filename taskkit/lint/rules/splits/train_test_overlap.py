from collections.abc import Iterator

from taskkit.lint.rule import Problem, rule
from taskkit.lint.rules.splits._examples import TASKS
from taskkit.lint.splits import Split, all_splits


@rule(
    "TK553",
    "train-test-overlap",
    "error",
    Split,
    bad=TASKS | {"splits/train.txt": "clock.OpenWorld", "splits/test.txt": "clock.OpenWorld"},
    good=TASKS | {"splits/train.txt": "clock.OpenWorld", "splits/test.txt": "clock.OpenSettings"},
)
def check(split: Split) -> Iterator[Problem]:
    """A task is in both the training split and the test split.

    An agent is then scored on what it was trained on. Splits are paired by name: `test` with `train`,
    and `shop_test` with `shop_train`. Other splits may overlap.
    """
    for other in split.project.shared(all_splits):
        # The line in the test split is reported, unless only the training split is being linted.
        is_alone = not split.project.wants(other.file)
        if other.trains_for(split) or (is_alone and split.trains_for(other)):
            lines = {entry.id: entry.line for entry in other.entries}
            for entry in split.entries:
                if line := lines.pop(entry.id, None):
                    message = f"{entry.id} is also in {other.file.name}, on line {line}"
                    yield Problem(entry.id, message, "Keep it in one of the two splits.", entry.line)
