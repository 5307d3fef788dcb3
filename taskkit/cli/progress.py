"""A run's progress on standard error: a bar in a terminal, and a line now and then in a log."""

from __future__ import annotations

import sys
import time
from collections.abc import Iterator
from contextlib import contextmanager
from typing import TYPE_CHECKING

from taskkit.cli.output import note

if TYPE_CHECKING:
    from taskkit.workspace.pool.progress import Progress

_SECONDS_BETWEEN_LINES = 5


class LoggedProgress:
    def __init__(self) -> None:
        self._last = -float("inf")

    def update(self, progress: Progress) -> None:
        if progress.done < progress.total and time.monotonic() - self._last >= _SECONDS_BETWEEN_LINES:
            if progress.seconds_left is not None:
                self._last = time.monotonic()
            note(progress_text(progress))

    @contextmanager
    def paused(self) -> Iterator[None]:
        """While results are printed."""
        yield

    def close(self) -> None:
        pass


class ProgressBar:
    def __init__(self) -> None:
        from rich import progress
        from rich.console import Console

        self._bar = progress.Progress(
            progress.SpinnerColumn(),
            progress.BarColumn(),
            progress.TextColumn("{task.description}"),
            console=Console(stderr=True),
            transient=True,
            redirect_stdout=False,  # results must stay on standard output
        )
        self._task = self._bar.add_task("")

    def update(self, progress: Progress) -> None:
        text = progress_text(progress)
        self._bar.update(self._task, completed=progress.done, total=progress.total, description=text)
        self._bar.start()

    @contextmanager
    def paused(self) -> Iterator[None]:
        was_shown = self._bar.live.is_started
        self.close()
        yield
        if was_shown:
            self._bar.start()

    def close(self) -> None:
        if self._bar.live.is_started:
            self._bar.stop()


def progress_display() -> LoggedProgress | ProgressBar:
    return ProgressBar() if sys.stderr.isatty() else LoggedProgress()


def progress_text(progress: Progress) -> str:
    text = f"{progress.done} of {progress.total} done"
    return f"{text}, about {_duration(progress.seconds_left)} left" if progress.seconds_left else text


def _duration(seconds: float) -> str:
    if seconds < 90:
        return f"{max(1, round(seconds))} s"
    return f"{seconds / 60:.0f} min" if seconds < 90 * 60 else f"{seconds / 3600:.1f} h"
