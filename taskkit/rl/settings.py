"""The options of an environment."""

from __future__ import annotations

import math
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, fields
from pathlib import Path
from typing import Any, Literal

from taskkit.base.errors import TaskkitError, unknown_name
from taskkit.episodes.messages import Wants
from taskkit.episodes.rollout import Rules

_CHOICES = {
    "observation": ("screenshot", "elements", "both"),
    "reward": ("sparse", "dense"),
    "render_mode": (None, "rgb_array"),
}
_LEAST = {
    "step_penalty": 0,
    "invalid_penalty": 0,
    "guide": 0,
    "guide_decay": 0,
    "max_steps": 1,
    "loop_limit": 0,
}


@dataclass(frozen=True)
class Settings:
    """docs/training.md explains each."""

    workspace: Path | str | None = None
    url: str | None = None
    allow_hosts: Sequence[str] = ()
    solutions: Path | str | None = None
    observation: Literal["screenshot", "elements", "both"] = "both"
    scale: int = 1
    render_mode: str | None = None
    max_steps: int | None = None
    loop_limit: int = 0
    start_after: int = 0
    reward: Literal["sparse", "dense"] = "sparse"
    step_penalty: float = 0.0
    invalid_penalty: float = 0.0
    guide: float = 0.0
    guide_decay: float = 1.0
    guide_value: Callable[[Mapping[str, Any]], float] | None = None
    record: Path | str | None = None
    record_screenshots: bool = False

    @classmethod
    def of(cls, options: Mapping[str, Any]) -> Settings:
        check_names(options, [field.name for field in fields(cls)])
        for name, value in options.items():
            if name in _CHOICES and value not in _CHOICES[name]:
                choices = ", ".join(map(repr, _CHOICES[name]))
                raise TaskkitError(f"`{name}` cannot be {value!r}", remedy=f"Give one of {choices}.")
            if name in _LEAST and not (value is None and name == "max_steps"):
                check_number(name, value, _LEAST[name])
        settings = cls(**options)
        if settings.loop_limit == 1:
            raise TaskkitError("`loop_limit` of 1 would allow no action", remedy="Give 2 or more, or 0.")
        if settings.record_screenshots and settings.record is None:
            raise TaskkitError(
                "`record_screenshots` goes with `record`", remedy="Name a folder to record in."
            )
        return settings

    @property
    def observed(self) -> Wants:
        return Wants(screenshot=self.observation != "elements", elements=self.observation != "screenshot")

    def wants(self, guide: float) -> Wants:
        pictured = self.observed.screenshot or self.record_screenshots or self.render_mode is not None
        return Wants(pictured, self.observed.elements, steps_left=bool(guide) and self.guide_value is None)

    @property
    def rules(self) -> Rules:
        return Rules(self.max_steps, self.loop_limit)


def check_names(options: Mapping[str, Any], known: Sequence[str]) -> None:
    for name in options:
        if name not in known:
            raise unknown_name("option", name, known)


def check_number(name: str, value: Any, least: float) -> None:
    try:
        fits = value >= least and math.isfinite(value)
    except TypeError:
        fits = False
    if not fits:
        raise TaskkitError(f"`{name}` cannot be {value!r}", remedy=f"Give a number of at least {least}.")
