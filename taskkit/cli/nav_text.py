"""What the navigation commands share in their text form."""

from __future__ import annotations

from collections.abc import Sequence

from taskkit.base.errors import TaskkitError
from taskkit.base.plurals import counted
from taskkit.cli.output import note, plain


def one_line(text: str) -> str:
    return plain(" ".join(text.split()))


def columns(rows: Sequence[Sequence[str]]) -> list[str]:
    """A line for each row, aligned as a terminal draws them: a Chinese character is two cells wide."""
    from rich.cells import cell_len

    cells = [[one_line(cell) for cell in row] for row in rows]
    widths = [max(map(cell_len, column)) for column in zip(*cells, strict=True)]
    return [
        "  ".join(
            cell + " " * (width - cell_len(cell)) for cell, width in zip(row, widths, strict=True)
        ).rstrip()
        for row in cells
    ]


def report_skipped(errors: Sequence[TaskkitError]) -> int:
    """Name the apps that could not be read, and return the exit status."""
    for error in errors:
        note(f"error: {error}")
    if errors:
        note(f"Left out {counted(len(errors), 'app')} that could not be read.")
    return 2 if errors else 0
