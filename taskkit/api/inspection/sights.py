"""What a live phone reports."""

from __future__ import annotations

from typing import Any

from pydantic import BaseModel, Field

from taskkit.api.inspection.offers import Offer, WrittenStep
from taskkit.appmodel.crawl.record import StateChange


class Sight(BaseModel):
    """The page in front."""

    app: str | None = Field(default=None, description="None on the home screen.")
    route: str | None = None
    screen: str | None = Field(default=None, description="The declared screen that the route is.")
    keyboard: bool = Field(default=False, description="If it is open, `system.back` only closes it.")
    controls: list[Offer]
    text: list[str] = Field(description="Row by row, including what needs scrolling.")


class TaskStart(BaseModel):
    id: str
    seed: int
    instruction: str
    params: dict[str, Any] = {}
    answer_fields: list[dict[str, Any]] = []


class TakenStep(BaseModel):
    step: WrittenStep
    label: str = Field(default="", description="The words on the control.")
    route: str | None = Field(default=None, description="Where it led, if elsewhere.")
    changes: int = Field(default=0, description="How many values of the state it changed.")


class FailedStep(BaseModel):
    """The phone stays where it failed, so the controls beside this are what the page offered."""

    number: int = Field(description="Its place among the steps given, from 1. Later ones were not tried.")
    step: WrittenStep
    kind: str
    message: str
    nearest: list[WrittenStep] = Field(default=[], description="The steps on offer that are most like it.")
    hint: str | None = None


class Attempt(BaseModel):
    """What some steps did."""

    taken: list[TakenStep]
    failure: FailedStep | None = None
    changes: list[StateChange] = Field(description="Those that a judge would see.")
    page: Sight


class Check(BaseModel):
    field: str
    passed: bool
    expected: Any = None
    actual: Any = None


class Judged(BaseModel):
    """What the task's own judge says of the phone as it is."""

    passed: bool = Field(description="The goal is met, and nothing else was changed.")
    success: bool = Field(description="The goal is met.")
    progress: float
    checks: list[Check]
    unexpected_changes: list[StateChange] = Field(default=[], description="`expected_changes` lacks these.")
    true_answers: list[Any] = Field(default=[], description="Of a task that asks: what it would accept.")
