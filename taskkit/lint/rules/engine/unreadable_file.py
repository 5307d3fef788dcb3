from __future__ import annotations

from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path

from taskkit.base.errors import TaskkitError
from taskkit.lint.rule import Problem, rule


@dataclass(frozen=True)
class UnreadableFile:
    file: Path
    error: TaskkitError
    app: str | None
    task: str | None = None


@rule(
    "TK001",
    "unreadable-file",
    "error",
    UnreadableFile,
    bad={"tasks/notes/tasks.py": 'GREETINGS = ["Hello", "Good morning"'},
    good={"tasks/notes/tasks.py": 'GREETINGS = ["Hello", "Good morning"]'},
)
def check(subject: UnreadableFile) -> Iterator[Problem]:
    """A file cannot be read or parsed.

    Nothing in it can be loaded, and no other rule can check it. So this rule runs whatever is selected,
    unless it is ignored.
    """
    error = subject.error
    yield Problem(subject.file.name, error.message, error.remedy or "Correct the file.", error.line or 1)
