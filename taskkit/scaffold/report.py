"""What `init` and `new-app` report."""

from __future__ import annotations

import os
import shlex
from collections.abc import Iterable
from pathlib import Path
from typing import Literal

from pydantic import BaseModel

from taskkit.workspace.layout import Layout, find_layout


class NextCommand(BaseModel):
    command: str
    purpose: str


class NewApp(BaseModel):
    """`changes` are what had to be added to a given declaration, or altered in it."""

    version: Literal[1] = 1
    id: str
    name: str
    language: str
    folder: str
    files: list[str]
    screens: int
    transitions: int
    actions: int
    changes: list[str]
    notes: list[str]
    next: list[NextCommand]


class WorkspaceFile(BaseModel):
    """`note` says what is left for the user to do about the file."""

    file: str
    status: Literal["written", "kept"]
    purpose: str
    note: str | None = None


class NewWorkspace(BaseModel):
    version: Literal[1] = 1
    root: str
    guide: str
    files: list[WorkspaceFile]
    next: list[NextCommand]


def next_commands(layout: Layout, commands: Iterable[tuple[str, str]]) -> list[NextCommand]:
    """The commands as they are to be typed from the current folder."""
    is_here = Path.cwd().resolve() == layout.root == find_layout().root
    moving = [] if is_here else [(f"cd {shlex.quote(os.fspath(layout.root))}", "the workspace")]
    return [NextCommand(command=command, purpose=purpose) for command, purpose in (*moving, *commands)]
