"""What was learnt about one thing that an app can do, before it is put into words and code."""

from __future__ import annotations

from collections.abc import Mapping
from dataclasses import dataclass, field
from typing import Any, Literal

from taskkit.codegen.spec import Membership

Effect = Literal["switch", "option", "text", "deed", "read"]


@dataclass(frozen=True)
class Item:
    id: str | int
    name: str


@dataclass(frozen=True)
class Items:
    """The things that a task may be about: records of a list in the state, or else rows of a page."""

    noun: str
    """Also the parameter that names the item in the instruction."""
    members: tuple[Item, ...]
    source: str | None = None
    """The path of the list, from the app's state."""
    key: str = "id"
    name_field: str = "name"
    records: tuple[Mapping[str, Any], ...] = ()

    @property
    def id_parameter(self) -> str:
        return f"{self.noun}_id" if self.source else self.noun

    def params_for(self, item: Item) -> dict[str, Any]:
        return {self.noun: item.name, self.id_parameter: item.id}


@dataclass(frozen=True)
class Choice:
    """A value that the goal can take."""

    label: str
    stored: Any
    option: str | None = None
    """What tells its control from the other options: the end of its id, or a param's value."""


@dataclass(frozen=True)
class Plan:
    """Strings in `steps`, `path` and `membership` are templates, with the parameters as placeholders."""

    effect: Effect
    actions: tuple[str, ...]
    steps: tuple[str | dict[str, Any], ...]
    path: str
    """What is judged, from the app's state."""
    subject: str
    """The words for the control, the deed or the value."""
    page: str | None = None
    """The title of the page, where the subject needs it to be understood."""
    parameter: str = "value"
    choices: tuple[Choice, ...] = ()
    """With only one, the goal is fixed and there is no parameter."""
    items: Items | None = None
    membership: Membership | None = None
    start: Mapping[str, Any] = field(default_factory=dict)
    asks_number: bool = False
    expected_changes: tuple[str, ...] = ()
    agent_actions: int = 1

    @property
    def family(self) -> str:
        if self.effect == "read":
            return "read_value"
        if self.items:
            return "act_on_item"
        return {"option": "choose_option", "text": "type_value"}.get(self.effect, "set_switch")

    @property
    def varies(self) -> bool:
        return len(self.choices) > 1
