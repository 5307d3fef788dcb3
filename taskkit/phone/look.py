"""What a generated solution sees between its steps."""

from __future__ import annotations

from collections.abc import Callable

from taskkit.phone.mirror import State
from taskkit.state.lazy_copy import lend


class Look:
    """Call it for the state. Some things, such as a file's text, are only on the page."""

    def __init__(self, state: Callable[[], State], rows: list[list[str]]) -> None:
        self._state = state
        self._rows = rows

    def __call__(self) -> State:
        return lend(self._state())

    def rows(self) -> list[list[str]]:
        """The runs of text that the foreground shows, with those that stand side by side together."""
        return [list(row) for row in self._rows]

    def texts(self) -> list[str]:
        """The same runs in one list."""
        return [text for row in self._rows for text in row]

    def turn_to(self, rows: list[list[str]]) -> None:
        """For the driver, after each step."""
        self._rows = rows
