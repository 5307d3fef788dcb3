"""What the phone shows about a program that no model says. The passes write it into the class."""

from __future__ import annotations

from dataclasses import dataclass, field
from typing import Any

from taskkit.appmodel.format import OperationStep

Row = dict[str, Any]


@dataclass(frozen=True)
class Stop:
    """A page on a way, with the step that opens it."""

    step: OperationStep
    route: str


@dataclass(frozen=True)
class Ending:
    """The page on which a call leaves its app."""

    route: str
    exits: frozenset[str]
    """The tags there that take no params."""


@dataclass
class NewRecord:
    example: dict[str, Any]
    among: dict[str, Any] | None = field(default_factory=dict)
    """What tells it from the records that the app adds beside it. None if no replay has shown that."""
    copies: dict[str, tuple[str, list[str]]] = field(default_factory=dict)
    """For each of its lists that repeats another, the path of that one and the keys that they share."""


@dataclass
class Findings:
    """A number is the site of a call."""

    stops: dict[tuple[int, bool], list[Stop]] = field(default_factory=dict)
    """The pages with which a call's way begins whatever its arguments, without and with its search."""
    endings: dict[int, Ending] = field(default_factory=dict)
    new_records: dict[int, NewRecord] = field(default_factory=dict)
    changes: dict[int, list[str]] = field(default_factory=dict)
    """Templates over the ids of its records."""
    traces: list[str] = field(default_factory=list)
    draws: list[list[Row]] = field(default_factory=list)
    """For each group of parameters that are drawn together, the values that work."""
    hopeless: frozenset[str] = frozenset()
    """The conditions of the decoys that no start has."""
    searches: frozenset[int] = frozenset()
    has_look_alikes: bool = True
    has_shortcuts: bool = True
    agent_actions: int = 0
