"""Python's copy of a phone's state. Only the sections that changed cross from the page."""

from __future__ import annotations

import json
import marshal
from collections.abc import Callable, Iterable
from typing import Any, NamedTuple

State = dict[str, Any]
Changes = Iterable[tuple[str, str | None]]
"""Every section's name, such as "apps.notes", with its JSON, or with None if that is as before."""


class _Parsed(NamedTuple):
    text: str
    value: Any
    packed: bytes
    """Gives a copy in half the time that parsing takes."""


class StateMirror:
    def __init__(self) -> None:
        self._texts: dict[str, str] = {}
        self._parsed: dict[str, _Parsed] = {}
        self._asked = 0
        self._heard = -1

    def ask(self) -> tuple[int, int]:
        """Tokens for the reading held here and for the next. After a lost answer, all is sent anew."""
        self._asked += 1
        return self._heard, self._asked

    def hear(self, token: int, changes: Changes) -> None:
        self._texts = {name: self._texts[name] if text is None else text for name, text in changes}
        self._heard = token

    def copy(self) -> State:
        return self._assemble(lambda name: marshal.loads(self._section(name).packed))

    def shared(self) -> State:
        """The state, in which a section that has not changed is the same object as last time."""
        return self._assemble(lambda name: self._section(name).value)

    def _section(self, name: str) -> _Parsed:
        text = self._texts[name]
        if name not in self._parsed or self._parsed[name].text != text:
            value = json.loads(text)
            self._parsed[name] = _Parsed(text, value, marshal.dumps(value))
        return self._parsed[name]

    def _assemble(self, section: Callable[[str], Any]) -> State:
        state: State = {"os": {}, "apps": {}}
        for name in self._texts:
            group, _, key = name.partition(".")
            state[group][key] = section(name)
        return state
