"""The true answers to questions, from the state at the start."""

from __future__ import annotations

from collections.abc import Mapping
from typing import Any

from .places import having, read


class Facts:
    def __init__(self, input: Any) -> None:
        self._state = input.init_obs.state

    def value(self, path: str) -> Any:
        value = read(self._state, path)
        if value is None:
            raise LookupError(f"nothing is stored at {path}")
        return value

    def label(self, path: str, labels: Mapping[Any, str]) -> str:
        """The words that the page has for the stored value."""
        return labels[self.value(path)]

    def count(self, path: str, field: str, word: str, change: int = 0) -> int:
        """How many records have `word` in `field`, once `change` of them were added."""
        return len(having(self.value(path), field, word)) + change

    def largest(self, path: str, field: str, word: str, by: str) -> Any:
        """The `field` of the record that has the most of `by`, among those with `word` in it."""
        return read(max(having(self.value(path), field, word), key=lambda record: read(record, by)), field)

    def smallest(self, path: str, field: str, word: str, by: str) -> Any:
        return read(min(having(self.value(path), field, word), key=lambda record: read(record, by)), field)

    def difference(self, path: str, other_path: str) -> Any:
        return self.value(path) - self.value(other_path)
