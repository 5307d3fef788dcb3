from __future__ import annotations

from collections.abc import Iterator

from taskkit.lint.rule import Problem, rule
from taskkit.lint.suppressions import Suppression


@rule(
    "TK002",
    "stale-suppression",
    "warning",
    Suppression,
    bad={"tasks/notes/tasks.py": 'GREETINGS = ["Hello"]  # taskkit: ignore[unreadable-file]'},
    good={"tasks/notes/tasks.py": 'GREETINGS = ["Hello"]'},
)
def check(suppression: Suppression) -> Iterator[Problem]:
    """A suppression silences nothing.

    The fault was mended or has moved, and the comment would hide the next one. A suppression whose rule
    did not run is left alone.
    """
    if suppression.rule and suppression.was_tried and not suppression.is_used:
        place = "in this file" if suppression.target is None else "on the line that this comment covers"
        yield Problem(
            suppression.rule.code,
            f"{suppression.written} is suppressed, but finds nothing {place}",
            f"Remove {suppression.written} from the comment, or move the comment to the finding's line.",
            suppression.line,
            suppression.column,
        )
