from collections.abc import Iterator

from taskkit.lint.goal_overlap import Benchmark, generated, held_out
from taskkit.lint.rule import Problem, rule
from taskkit.lint.rules.splits._examples import GENERATED, TASKS
from taskkit.lint.splits import Split, all_splits

_TRAINING = TASKS | GENERATED | {"splits/generated_train.txt": "clock_gen.ShowWorld"}


@rule(
    "TK554",
    "leaked-test-goal",
    "error",
    Split,
    bad=_TRAINING | {"splits/test.txt": "clock.OpenWorld"},
    good=_TRAINING | {"splits/test.txt": "clock.OpenSettings"},
)
def check(split: Split) -> Iterator[Problem]:
    """A generated task of a training split has a goal that a test task has too.

    An agent is then scored on what it was trained on, under another name. The goals are those in the suite's
    `generated.json`. They are compared with the hand-written tasks of every test split, by judged paths and
    actions, and with the generated ones by their goals. Where a task reads one thing to do another,
    the goal is both
    together.
    """
    if not split.is_for_training:
        return
    ledger = split.project.shared(generated)
    tested = [
        (other, entry.id)
        for other in split.project.shared(all_splits)
        for entry in other.entries
        if entry.id in ledger and other.is_held_out
    ]
    holders = {
        goal.key: (other, task) for other, task in reversed(tested) for goal in ledger[task].compositions
    }
    # TK553 reports a task that is itself on both sides.
    on_both_sides = {task for other, task in tested if split.trains_for(other)}
    for entry in split.entries:
        for goal in (
            ledger[entry.id].compositions if entry.id in ledger and entry.id not in on_both_sides else ()
        ):
            if matches := split.project.shared(Benchmark).matches(goal):
                more = f" and {len(matches) - 1} more" if len(matches) > 1 else ""
                home = split.project.shared(held_out)[matches[0].casefold()]
                twin = f"{matches[0]}{more} in {home.file.name}"
            elif goal.key in holders:
                twin = f"{holders[goal.key][1]} in {holders[goal.key][0].file.name}"
            else:
                continue
            message = f"{entry.id} shares the goal `{goal.key}` with {twin}"
            yield Problem(goal.key, message, "Take it out of the training split.", entry.line)
