"""The page as an explorer needs it: the controls within reach, their looks, and how a step names each."""

from __future__ import annotations

from typing import Any, Literal

from pydantic import BaseModel, Field


class Tag(BaseModel):
    kind: Literal["trigger", "action"]
    id: str
    params: dict[str, Any]
    gesture: str


class TextField(BaseModel):
    name: str | int = Field(description="The `field` by which `system.type` finds it.")
    type: str
    value: str
    focused: bool
    option: str | None = Field(description="Of a select: an option that is not the chosen one.")


class Sighting(BaseModel):
    """One control."""

    tags: list[Tag]
    text: str = Field(description="The first words on it.")
    lines: list[str] = Field(default=[], description="Every run of text on it.")
    name: str = Field(description="What the page calls it, as by an aria-label.")
    beside: str = Field(description="The words of its row, if it has none itself.")
    words: str | None = Field(description="The `text` by which `system.tap` finds it and no other.")
    point: list[int] | None = Field(description="Where a tap reaches it without scrolling.")
    width: float
    shape: str = Field(description="Its place in the page's structure, which like rows share.")
    icon: str = Field(description="The name of its picture.")
    outline: str = Field(description="Tells pictures apart that have no name.")
    field: TextField | None
    disabled: bool


class Survey(BaseModel):
    app: str | None
    route: str
    title: str = Field(description="The highest words that are on no control.")
    keyboard: bool
    wheels: int = 0
    controls: list[Sighting]
