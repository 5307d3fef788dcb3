"""The navigation declaration: an app's routes, their states and actions, and the transitions between them.

The models are lenient on purpose. They demand only what a graph cannot be built without, and keep keys and
values that they do not know, so that a sloppy declaration can still be looked at.
"""

from __future__ import annotations

import re
from functools import cache, lru_cache
from typing import Any, Literal

from pydantic import BaseModel, ConfigDict, Field, model_validator
from pydantic.alias_generators import to_camel

DECLARATION_STEM = "navigation.declaration"
ROUTE_TABLE = "routes.ts"

# null stands for "this key is absent".
Search = dict[str, str | bool | int | float | None]
# From a parameter's name to its type, such as "string".
Parameters = dict[str, Any]
Condition = dict[str, Any]


def _allow_null(schema: dict[str, Any]) -> None:
    for key, field in schema["properties"].items():
        if key in schema.get("required", ()):
            continue
        if "$ref" in field:
            field["anyOf"] = [{"$ref": field.pop("$ref")}, {"type": "null"}]
        elif "type" in field:
            field["type"] = [field["type"], "null"]


@lru_cache(maxsize=1024)
def _fold(key: str) -> str:
    return re.sub(r"[\s_-]", "", key).casefold()


@cache
def _keys(model: type[BaseModel]) -> dict[str, tuple[str, str]]:
    """Each field's key in files and its name in Python, by folded spelling."""
    return {_fold(name): (field.alias or name, name) for name, field in model.model_fields.items()}


class _Part(BaseModel):
    model_config = ConfigDict(
        alias_generator=to_camel,
        populate_by_name=True,
        extra="allow",
        frozen=True,
        json_schema_extra=_allow_null,
    )

    @model_validator(mode="before")
    @classmethod
    def _check_keys(cls, data: Any) -> Any:
        """Take null for a key left out. Refuse `uistates`: kept as unknown, it would silently lose states."""
        if not isinstance(data, dict):
            return data
        kept = {}
        known = _keys(cls)
        for key, value in data.items():
            spellings = known.get(_fold(key))
            if spellings and key not in spellings:
                raise ValueError(f"the key {key!r} must be spelt {spellings[0]!r}")
            if value is not None or not spellings:
                kept[key] = value
        return kept

    def to_json(self) -> dict[str, Any]:
        """What was declared, under the keys that files use, with no default filled in."""
        return self.model_dump(by_alias=True, exclude_unset=True)


class Action(_Part):
    """Something a user can do on a screen without leaving it."""

    id: str
    label: str = ""
    description: str = ""
    behavior: str = Field(
        default="other", description="toggle, select, submit, input, open, close, modify or other."
    )
    scope: str | None = Field(default=None, description="`item` for an action on one item of a list.")
    params_schema: Parameters = {}
    condition: Condition | None = None
    effects: list[dict[str, Any]] = []


class UiState(_Part):
    """One look of a route, such as a tab or an open dialog, told from the others by its query string."""

    id: str = "base"
    search: Search = {}
    description: str | None = None
    actions: list[Action] = []
    local_states: list[dict[str, Any]] = []
    state_condition: Condition | None = None


class ScrollContainer(_Part):
    name: str = ""
    direction: str = "vertical"
    description: str = ""


class Route(_Part):
    """A page. `:name` in its path is a parameter."""

    path: str = Field(min_length=1, description="Write a path such as /notes/:id.")
    component: str = ""
    params: Parameters = {}
    entry_point: str = Field(default="none", description="home, deepLink, both or none.")
    scroll_containers: list[ScrollContainer] = []
    ui_states: list[UiState] = []
    query_params: Parameters = {}
    description: str = ""


class Origin(_Part):
    """The states of a route that a transition leaves. In `search`, `*` is any value and null is none."""

    path: str
    search: Search = {}


class Case(_Part):
    """One of several places that a transition may lead to."""

    to: str | None = None
    search: Search | None = None
    search_params: Parameters | None = None
    when: Condition | None = None
    availability: str | None = None
    availability_note: str | None = None


class Control(_Part):
    """The control that fires a transition."""

    placement: str = "content"
    icon: str = ""
    gesture: str = Field(default="tap", description="tap, longPress, doubleTap or back.")
    condition: Condition | None = None


class Transition(_Part):
    """A move from some screens to another."""

    id: str
    from_: str | Origin | list[str | Origin] = Field(alias="from", description="`*` is every screen.")
    to: str | None = None
    search: Search = {}
    search_params: Parameters = {}
    preserve_params: list[str] = []
    cases: list[Case] = []
    mode: str = Field(default="push", description="push or replace.")
    params: Parameters = {}
    label: str = ""
    availability: str | None = Field(default=None, description="always or requires_prior_visit.")
    availability_note: str | None = None
    ui: Control = Field(default_factory=Control)
    data_source: dict[str, Any] | list[dict[str, Any]] | None = None

    @property
    def origins(self) -> list[str | Origin]:
        return self.from_ if isinstance(self.from_, list) else [self.from_]


class Declaration(_Part):
    """The screens of one app and the moves between them."""

    version: Literal[1] = 1
    app: str = Field(default="", description="The app's id.")
    routes: list[Route] = Field(min_length=1, description="Declare at least one route.")
    transitions: list[Transition] = []
    capabilities: dict[str, Any] = {}

    def to_json(self) -> dict[str, Any]:
        return {"version": self.version, **super().to_json()}
