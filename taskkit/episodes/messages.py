"""What passes between an environment and the worker that holds its phone."""

from __future__ import annotations

from dataclasses import dataclass
from pathlib import Path
from typing import Any

from taskkit.episodes.actions import Action
from taskkit.phone.agent import Element
from taskkit.phone.bridge import LOCALE
from taskkit.state.diff import Change
from taskkit.workspace.adapters import Judgement
from taskkit.workspace.catalog import TaskRef

VERSION = 2


@dataclass(frozen=True)
class Start:
    task: TaskRef
    seed: int
    solutions: Path | None = None
    """A file whose solution takes the place of the task's own."""
    version: int = VERSION
    """Of the rules that it is played by, which for a recording are those that it was made by."""

    @property
    def locale(self) -> str:
        return "zh-CN" if self.version == 1 else LOCALE


@dataclass(frozen=True)
class Wants:
    screenshot: bool = False
    elements: bool = False
    steps_left: bool = False


@dataclass(frozen=True)
class Request:
    """Says where the phone should stand, so that a phone that is new or was lost can be brought there."""

    seat: int
    episode: int
    start: Start
    wants: Wants
    taken: tuple[Action, ...] = ()
    state_hash: str | None = None
    """What `taken` led to before."""
    action: Action | None = None
    along: int = 0
    """At the start: take so many actions of the solution first. If negative, leave so many."""


@dataclass(frozen=True)
class Opening:
    instruction: str
    params: dict[str, Any]
    apps: list[str]
    difficulty: str
    budget: int
    lead_in: tuple[Action, ...] = ()


@dataclass(frozen=True)
class Frame:
    """The phone after an action, or at the start."""

    route: dict[str, str]
    screen: str
    """The declared screen that the route is, or else its path."""
    keyboard: bool
    state_hash: str
    page_hash: str
    changes: list[Change]
    """Since the frame before; for the first, what set-up did."""
    judgement: Judgement
    screenshot: bytes | None = None
    elements: list[Element] | None = None
    steps_left: int | None = None
    solution_steps: int | None = None
    refusal: str | None = None
    opening: Opening | None = None
    """Given whenever the episode had to be set up for this frame."""
