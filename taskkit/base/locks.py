"""Taking turns, where two commands would each read a record, add to it and write it back."""

from __future__ import annotations

from collections.abc import Callable, Iterator
from contextlib import contextmanager
from pathlib import Path

from filelock import FileLock, Timeout

from taskkit.base.files import cannot_write


@contextmanager
def turn_at(file: Path, note: Callable[[str], None] | None, others: str) -> Iterator[None]:
    """Wait until no other holds the lock `file`. The system frees the lock of a process that is killed."""
    lock = FileLock(file)
    try:
        try:
            lock.acquire(blocking=False)
        except Timeout:
            if note:
                note(f"waiting for {others} to end")
            lock.acquire()
    except OSError as error:
        raise cannot_write(file, error) from error
    try:
        yield
    finally:
        lock.release()
