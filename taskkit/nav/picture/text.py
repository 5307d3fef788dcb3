"""Text from apps, made to fit a picture and to stay text in it."""

from __future__ import annotations

import html
import re

from rich.cells import cell_len, chop_cells

# What XML cannot hold, and marks that reorder text.
_UNSAFE = re.compile("[\x00-\x08\x0b-\x1f\x7f-\x9f\u202a-\u202e\u2066-\u2069\ud800-\udfff\ufffe\uffff]")
# What stays on one line: a word with the mark before it, or a Chinese character with those around it.
_PIECE = re.compile(r"[/?&（(]*(?:[^\s/?&（(\u3400-\u9fff]+|.[，。、）)]*) ?")
# Graphviz cannot read a quoted string of more than 16 kB.
_MAX_TOOLTIP = 1500


def printable(text: str) -> str:
    return _UNSAFE.sub(lambda match: f"\\u{ord(match[0]):04x}", text)


def wrapped(text: str, width: int, lines: int) -> list[str]:
    """At most `lines` lines of about `width` cells. An ellipsis shows that there is more."""
    rows: list[str] = []
    for piece in _PIECE.findall(printable(" ".join(text.split()))):
        for part in chop_cells(piece, width):
            if rows and cell_len((rows[-1] + part).rstrip()) <= width:
                rows[-1] += part
            elif len(rows) == lines:
                return [*map(str.strip, rows[:-1]), rows[-1].strip() + "…"]
            else:
                rows.append(part)
    return [row.strip() for row in rows if row.strip()]


def markup(text: str, size: int, colour: str) -> str:
    """A line of an HTML-like label. Graphviz expands escapes such as `\\N` even there."""
    escaped = html.escape(text).replace("\\", "\\\\")
    return f'<font point-size="{size}" color="{colour}">{escaped}</font>'


def tooltip(text: str) -> str:
    """The value of a `tooltip` attribute, of which Graphviz expands the escapes twice."""
    text = printable(text)
    text = text if len(text) <= _MAX_TOOLTIP else text[:_MAX_TOOLTIP] + "…"
    return html.escape(text).replace("\\", "\\" * 4).replace("\n", "&#10;")
