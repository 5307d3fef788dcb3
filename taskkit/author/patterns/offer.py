"""An offer: something of an app that a part can need, as the code and the words for it."""

from __future__ import annotations

import json
import re
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from typing import Any

from taskkit.base.errors import unknown_name
from taskkit.workspace.ledger import GoalMark

IT = "\0"
"""In the text of a slot, the place of its argument."""
_SLOT = re.compile(r"\$(?:\$|([a-zA-Z_]+)(\((\$[a-z_]+|[a-z_]+|\{[a-z_]+\})\))?)")


@dataclass(frozen=True)
class Offer:
    name: str
    """Its share of the class's name."""
    slots: Mapping[str, str]
    traits: frozenset[str] = frozenset()
    marks: Sequence[GoalMark] = ()
    phrasings: Mapping[str, Sequence[str]] = field(default_factory=dict)
    """Slots that can be said in several ways."""
    lines: Sequence[str] = ()
    """Of a topic: those that its programs begin with."""


Offers = Mapping[str, Sequence[Offer]]
"""By the need that they meet."""


def filled(template: str, slots: Mapping[str, str]) -> str:
    """`$title(best)` puts `best` into the slot `title`, if that takes an argument or is empty."""

    def text_of(found: re.Match[str]) -> str:
        name, brackets, argument = found.groups()
        if name is None:
            return "$"
        if name not in slots:
            raise unknown_name("slot", f"${name}", [f"${each}" for each in slots])
        if argument and (IT in slots[name] or not slots[name]):
            return slots[name].replace(IT, filled(argument, slots))
        return slots[name] + filled(brackets or "", slots)

    return _SLOT.sub(text_of, template)


def code_of(value: Any) -> str:
    """Of a text, a number, or a list or a table of those."""
    return json.dumps(value, ensure_ascii=False)
