"""Text from apps, made to fit a picture and to stay text in it."""

from __future__ import annotations

import html
import re
import textwrap

from rich.cells import cell_len, chop_cells

# What XML cannot hold, and marks that reorder text.
_UNSAFE = re.compile("[\x00-\x08\x0b-\x1f\x7f-\x9f\u202a-\u202e\u2066-\u2069\ud800-\udfff\ufffe\uffff]")
# Graphviz cannot read a quoted string of more than 16 kB.
_MAX_TOOLTIP = 1500


def printable(text: str) -> str:
    return _UNSAFE.sub(lambda match: f"\\u{ord(match[0]):04x}", text)


def wrapped(text: str, width: int, lines: int) -> list[str]:
    """At most `lines` lines of about `width` cells. An ellipsis shows that there is more."""
    text = printable(" ".join(text.split()))[: width * lines + 1]
    if cell_len(text) == len(text):
        rows = textwrap.wrap(text, width)
    else:
        # Lines of equal length, so that no character is left alone on the last.
        count = min(-(-cell_len(text) // width), lines) or 1
        rows = chop_cells(text, min(width, -(-cell_len(text) // count) + 2))
    if len(rows) > lines or len(text) > width * lines:
        return [*rows[: lines - 1], rows[:lines][-1] + "…"]
    return rows


def markup(text: str, size: int, colour: str) -> str:
    """A line of an HTML-like label. Graphviz expands escapes such as `\\N` even there."""
    escaped = html.escape(text).replace("\\", "\\\\")
    return f'<font point-size="{size}" color="{colour}">{escaped}</font>'


def tooltip(text: str) -> str:
    """The value of a `tooltip` attribute, of which Graphviz expands the escapes twice."""
    text = printable(text)
    text = text if len(text) <= _MAX_TOOLTIP else text[:_MAX_TOOLTIP] + "…"
    return html.escape(text).replace("\\", "\\" * 4).replace("\n", "&#10;")
