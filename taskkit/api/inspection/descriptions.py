"""What is told of a screen."""

from __future__ import annotations

from typing import Any

from pydantic import BaseModel, Field

from taskkit.appmodel.crawl.record import RecordedStep, ShownValue, StateChange, Status, Way


class ScreenAction(BaseModel):
    id: str
    label: str = ""
    description: str = ""
    behavior: str = "other"
    parameters: dict[str, Any] = Field(default={}, description="Their types, by name.")
    status: Status | None = Field(default=None, description="What the crawl found. None without one.")
    cause: str | None = None
    note: str | None = Field(default=None, description="What else it took, such as a step that saves.")
    steps: list[RecordedStep] = Field(default=[], description="As the crawl took it, from this screen.")
    changes: list[StateChange] = []


class Move(BaseModel):
    """A transition, or in a way through actions, one of those."""

    id: str
    label: str = ""
    target: str
    params: dict[str, Any] = Field(default={}, description="Those that choose this target among its others.")
    parameters: dict[str, Any] = Field(default={}, description="Their types, by name.")
    status: Status | None = Field(default=None, description="What the crawl found. None without one.")
    cause: str | None = None
    steps: list[RecordedStep] = Field(default=[], description="As the crawl took it.")


class ScreenTask(BaseModel):
    id: str
    file: str
    line: int
    actions: list[str] = Field(default=[], description="Those of this screen. With none, it only comes here.")


class Screen(BaseModel):
    app: str
    id: str
    description: str = ""
    component: str = ""
    other_states: list[str] = Field(default=[], description="The other screens of the same route.")
    actions: list[ScreenAction]
    transitions: list[Move]
    ways: list[list[Move]] = Field(description="The first few of the tied shortest, from the home screen.")
    way_count: int
    unreachable: str | None = Field(default=None, description="Why there is no way.")
    tasks: list[ScreenTask]
    crawled: bool = Field(description="Whether the app, as it is now, has a crawl. All below is from it.")
    crawled_way: Way | None = Field(default=None, description="A way that worked, with its parameters.")
    cause: str | None = Field(default=None, description="Why the crawl did not get here.")
    screenshot: str | None = None
    shows: list[ShownValue] = []


class ListedScreen(BaseModel):
    id: str
    description: str = ""
    actions: dict[str, str] = Field(default={}, description="Their labels, by id.")


class Ways(BaseModel):
    start: str
    node: str = Field(description="The screen on which they end.")
    count: int | None = Field(description="How many are as short.")
    ways: list[list[Move]]
