"""A recording as something to choose from, and the choices that make a task of it."""

from __future__ import annotations

from typing import Any, Literal

from pydantic import BaseModel, ConfigDict, Field

from taskkit.appmodel.crawl.record import RecordedStep

PAGE = "route"
MAX_VALUES = 30


class DraftStep(RecordedStep):
    label: str = ""
    """The words on its control."""


class Effect(BaseModel):
    """Something that a judge could ask for: what the steps left behind, or a value on their last page."""

    path: str
    """From the root of the state; `route` for the page on which they end."""
    kind: Literal["value", "removed", "joined", "left", "created", "field", "page", "answer"]
    before: Any = None
    after: Any = None
    label: str = ""
    step: int | None = Field(default=None, description="The position of the step that decides it.")
    suggested: bool = False
    is_default: bool = Field(default=False, description="Of a `field`: no step chose it, so it goes unsaid.")
    is_on: bool | None = Field(default=None, description="Of a flag: how its switch then shows, if it does.")
    obstacle: str | None = Field(default=None, description="Why it cannot be a goal.")
    record: str | None = Field(default=None, description="Of a `field`: the path of its new record.")
    key: str | None = Field(default=None, description="Of a new record in a list: its key that is an id.")
    slot: str = Field(default="", description="As `path`, but with no id of a new record.")


class Option(BaseModel):
    label: str
    """What an instruction says."""
    given: Any
    """What a step takes: an item's id, or the end of an option's id."""
    stored: Any = None


class ItemSource(BaseModel):
    path: str
    key: str
    name_field: str


class Value(BaseModel):
    """Something in the recording that could vary from instance to instance. Its first option was recorded."""

    name: str
    kind: Literal["text", "item", "switch", "option"]
    label: str
    step: int
    options: list[Option]
    effects: list[str] = Field(description="The paths of the effects that depend on it.")
    noun: str = ""
    source: ItemSource | None = None

    @property
    def recorded(self) -> Option:
        return self.options[0]

    @property
    def id_parameter(self) -> str:
        """Of an item. Without a source, one parameter shows the name and holds the id."""
        return f"{self.name}_id" if self.source else self.name


class Recording(BaseModel):
    apps: list[str]
    app_names: list[str]
    language: str
    steps: list[DraftStep]
    agent_actions: int
    effects: list[Effect]
    values: list[Value]
    search_traces: list[str] = Field(description="What an agent that searched for its items would leave.")


class Choices(BaseModel):
    """What is left as None is suggested."""

    model_config = ConfigDict(extra="forbid")

    name: str | None = None
    suite: str | None = None
    templates: list[str] | None = None
    goals: list[str] | None = Field(default=None, description="The paths of effects.")
    parameters: dict[str, list[str] | None] = Field(
        default={}, description="The values that vary, by name, each with the labels of its options."
    )
