"""A text that was given as an argument, for a reader that takes a file."""

from __future__ import annotations

import tempfile
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

from taskkit.base.errors import TaskkitError


@contextmanager
def as_file(argument: str, text: str, *, has_lines: bool = True) -> Iterator[Path]:
    """A mistake in it is put down to the argument."""
    with tempfile.TemporaryDirectory(prefix="taskkit-") as folder:
        file = Path(folder) / f"{argument}.json"
        file.write_bytes(text.encode(errors="replace"))
        try:
            yield file
        except TaskkitError as error:
            if error.file == file:
                error.file, error.line = argument, error.line if has_lines else None
            raise
