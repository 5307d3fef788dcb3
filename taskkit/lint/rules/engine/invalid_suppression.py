from __future__ import annotations

from collections.abc import Iterator

from taskkit.lint.registry import nearest_rules
from taskkit.lint.rule import Problem, rule
from taskkit.lint.suppressions import Suppression


@rule(
    "TK003",
    "invalid-suppression",
    "warning",
    Suppression,
    bad={"tasks/notes/tasks.py": "# taskkit: ignore-file[unreadable]"},
    good={"tasks/notes/tasks.py": "# taskkit: ignore-file[unreadable-file]"},
)
def check(suppression: Suppression) -> Iterator[Problem]:
    """A suppression names no rule, or one that does not exist.

    It silences nothing, though it looks as if it did. Each rule is named in full, by its code or its name,
    so that a comment never hides more than its author saw.
    """
    if suppression.rule:
        return
    if suppression.written:
        message = f"the suppression names the unknown rule {suppression.written!r}"
        remedy = nearest_rules(suppression.written)
    else:
        message = "the suppression is malformed or names no rule"
        remedy = "Write `taskkit: ignore[CODE]`, or `taskkit: ignore-file[CODE]` for the whole file."
    yield Problem(suppression.written, message, remedy, suppression.line, suppression.column)
