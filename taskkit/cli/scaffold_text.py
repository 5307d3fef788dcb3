"""What `init` and `new-app` both print."""

from __future__ import annotations

from collections.abc import Sequence
from typing import TYPE_CHECKING

from taskkit.cli.nav_text import columns
from taskkit.cli.output import show

if TYPE_CHECKING:
    from taskkit.scaffold.report import NextCommand


def show_next(commands: Sequence[NextCommand]) -> None:
    show("\nNext", bold=True)
    for line in columns([(step.command, f"# {step.purpose}") for step in commands]):
        show(f"  {line}")
