from __future__ import annotations

from collections.abc import Iterator

from taskkit.lint.rule import Problem, rule
from taskkit.lint.tasks.model import SpecMistake


@rule(
    "TK337",
    "invalid-spec",
    "error",
    SpecMistake,
    bad={
        "specs/snooze.json": """
            {
              "name": "SetSnooze",
              "apps": ["clock"],
              "templates": ["Snooze for 5 minutes"],
              "critera": {"settings.snoozeMinutes": 5}
            }
        """
    },
    good={
        "specs/snooze.json": """
            {
              "name": "SetSnooze",
              "apps": ["clock"],
              "templates": ["Snooze for 5 minutes"],
              "criteria": {"settings.snoozeMinutes": 5}
            }
        """
    },
)
def check(mistake: SpecMistake) -> Iterator[Problem]:
    """A task spec that does not fit its schema.

    `taskkit new-task` would refuse it.
    """
    error = mistake.error
    yield Problem(
        error.message.partition(": ")[0], error.message, error.remedy or "Correct it.", error.line or 1
    )
