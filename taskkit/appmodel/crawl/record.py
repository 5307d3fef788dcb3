"""What a crawl saw: the format of its result and of its cache."""

from __future__ import annotations

from typing import Any, Literal

from pydantic import BaseModel, Field

from taskkit.phone.steps import Step
from taskkit.state.diff import Change

Status = Literal[
    "worked",
    "no-such-control",
    "covered",
    "disabled",
    "led-elsewhere",
    "condition-unmet",
    "source-not-reached",
    "crashed",
]


class RecordedStep(BaseModel):
    """A step as it was taken. Its strings are plain text, not templates."""

    id: str
    params: dict[str, Any] = {}

    @classmethod
    def of(cls, step: Step) -> RecordedStep:
        return cls(id=step.id, params=dict(step.params))

    def to_step(self) -> Step:
        return Step(self.id, self.params)


class Way(BaseModel):
    """How to get somewhere from the app's entry, on a pristine phone."""

    prepare: dict[str, Any] = Field(
        default={}, description="State to set first, by path from the app's own state."
    )
    link: str | None = Field(default=None, description="A route to jump to before the steps. No agent can.")
    steps: list[RecordedStep] = []


class StateChange(BaseModel):
    path: str = Field(description="From the root of the state.")
    before: Any = None
    after: Any = None

    @classmethod
    def of(cls, change: Change) -> StateChange:
        return cls(path=change.path, before=change.before, after=change.after)


class ShownValue(BaseModel):
    """A value of the state that a screen shows: changing it changed the page."""

    path: str = Field(description="From the app's own state.")
    label: str | None = Field(default=None, description="The words beside it, if its row has only the two.")


class ScreenResult(BaseModel):
    id: str
    status: Literal["reached", "not-reached", "crashed"]
    cause: str | None = None
    description: str = ""
    route: str | None = Field(default=None, description="The path and query that the app reported.")
    way: Way | None = None
    screenshot: str | None = None
    shows: list[ShownValue] = []


class EdgeResult(BaseModel):
    source: str
    target: str
    id: str
    status: Status
    cause: str | None = Field(default=None, description="Why it did not work, for the app's author.")
    note: str | None = Field(
        default=None, description="What it took to make it work, if more than its own control."
    )
    label: str = ""
    steps: list[RecordedStep] = Field(default=[], description="The steps from the source that take it.")
    way: Way | None = Field(default=None, description="The way to the source on which it was tried.")
    screenshot: str | None = Field(default=None, description="The page on which it failed.")


class ActionResult(BaseModel):
    id: str
    node: str
    status: Status
    cause: str | None = None
    note: str | None = None
    label: str = ""
    behavior: str = "other"
    steps: list[RecordedStep] = Field(
        default=[], description="From the screen: fields filled first, then the action."
    )
    way: Way | None = Field(default=None, description="The way to the screen on which it was tried.")
    changes: list[StateChange] = []
    persists: bool | None = Field(default=None, description="Whether the changes outlast closing the app.")
    screenshot: str | None = None


class Budget(BaseModel):
    """How much exploring was allowed, where there is no declaration to follow."""

    limit: int = Field(description="In controls tried.")
    spent: int
    untried: int = Field(description="Controls that were seen and left untried.")


class Crawl(BaseModel):
    """What an app really does."""

    version: Literal[1] = 1
    app: str
    entry: str
    screens: list[ScreenResult] = []
    edges: list[EdgeResult] = Field(
        default=[], description="The declared edges; with no declaration, those found."
    )
    undeclared: list[EdgeResult] = Field(
        default=[], description="Moves that work and that the declaration lacks."
    )
    actions: list[ActionResult] = []
    budget: Budget | None = None
