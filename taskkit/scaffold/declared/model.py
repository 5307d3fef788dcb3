"""What a page shows and does, whichever phone it is written for.

Texts of code are JavaScript that both phones give a meaning: `data`, `params`, `search`, `temp`, `record`
(the item that the page is about), `item` (that of a row) and `text` (what was typed).
"""

from __future__ import annotations

from dataclasses import dataclass, field
from typing import Literal

from taskkit.nav.declaration import Route
from taskkit.scaffold.declared.data import Collection, KeyPath, Scalar
from taskkit.scaffold.script import literal, one_line

Pairs = tuple[tuple[str, str], ...]
States = frozenset[str]
Look = Literal["icon", "chip", "tab", "value", "field", "switch", "option", "row", "button"]


@dataclass(frozen=True)
class Setting:
    path: KeyPath

    def __str__(self) -> str:
        return ".".join(("data", *self.path))


@dataclass(frozen=True)
class RecordField:
    collection: Collection
    variable: str
    key: str

    def __str__(self) -> str:
        return f"{self.variable}.{self.key}"


@dataclass(frozen=True)
class Draft:
    """Kept by the page until its form is sent. Before it is touched, it reads as `fallback`."""

    key: str
    fallback: str

    def __str__(self) -> str:
        return f"(temp.{self.key} ?? {self.fallback})"


Place = Setting | RecordField | Draft


@dataclass(frozen=True)
class Assign:
    place: Place
    value: str


@dataclass(frozen=True)
class Append:
    collection: Collection
    values: Pairs


@dataclass(frozen=True)
class Remove:
    collection: Collection
    variable: str


@dataclass(frozen=True)
class GoBack:
    steps: int = 1


Effect = Assign | Append | Remove | GoBack


@dataclass(frozen=True)
class Move:
    id: str
    params: Pairs = ()
    gesture: str = "tap"
    from_anywhere: bool = False


@dataclass(frozen=True)
class Deed:
    id: str
    params: Pairs
    effects: tuple[Effect, ...]


@dataclass(frozen=True)
class Control:
    """With `each`, there is one for every item of that list, named by the item and headed by `label`.

    `value` is what it shows: a text, or whether it is on or chosen.
    """

    look: Look
    label: str
    move: Move | None = None
    deed: Deed | None = None
    value: str | None = None
    icon: str = ""
    group: str = ""
    each: Collection | None = None
    item_title: str = "item.name"


@dataclass
class Section:
    """Each control with the states that show it."""

    heading: str
    each: Collection | None
    controls: dict[Control, States] = field(default_factory=dict)

    @property
    def states(self) -> States:
        return frozenset().union(*self.controls.values())


@dataclass(frozen=True)
class Sheet:
    state: str
    title: str
    sections: list[Section]


@dataclass(frozen=True)
class Page:
    """`record` is the list of the item that it is about, and the parameter that names the item."""

    route: Route
    states: list[str]
    titles: dict[str, str]
    record: tuple[Collection, str] | None
    with_back: States
    empty: States
    icons: dict[Control, States]
    chips: dict[Control, States]
    tabs: dict[Control, States]
    sections: list[Section]
    sheets: list[Sheet]


def constant(value: Scalar) -> str:
    return one_line(literal(value))


def member(holder: str, key: str) -> str:
    return f"{holder}.{key}" if key.isascii() and key.isidentifier() else f"{holder}[{constant(key)}]"


def typed(code: str, kind: str) -> str:
    """An id, which is kept as text, as a parameter of this type."""
    return f"Number({code})" if kind == "number" else code


def sample(kind: str) -> str:
    return {"number": "1", "boolean": "true"}.get(kind, '"1"')
