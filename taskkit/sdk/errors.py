"""The error for a task that is written wrongly."""

from __future__ import annotations

import inspect
from collections.abc import Iterator
from contextlib import contextmanager, suppress

from taskkit.base.errors import TaskkitError


class TaskDefinitionError(TaskkitError, ValueError):
    """A mistake of the task's author, never of the agent."""


@contextmanager
def blamed_on(task: object) -> Iterator[None]:
    """Give a definition error raised inside the name, file and line of the task's class."""
    try:
        yield
    except TaskDefinitionError as error:
        cls = type(task)
        if not error.message.startswith(f"{cls.__name__}: "):
            error.message = f"{cls.__name__}: {error.message}"
            with suppress(OSError, TypeError):  # a class made at run time has no source
                error.file = inspect.getsourcefile(cls)
                error.line = inspect.getsourcelines(cls)[1]
        raise
