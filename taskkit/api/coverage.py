"""`coverage`."""

from __future__ import annotations

from pathlib import Path

from taskkit.author.generation.coverage import Coverage, coverage_of
from taskkit.workspace.layout import find_layout


def coverage(*names: str, workspace: Path | str | None = None) -> Coverage:
    """Screens, actions, families and difficulty of these apps or of all, for generated and other tasks."""
    return coverage_of(find_layout(workspace), names)
