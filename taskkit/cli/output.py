"""Results go to standard output and progress to standard error. Text from apps and users stays text."""

from __future__ import annotations

import json
import re

import click

# Control characters other than tab and newline, lone surrogates, and marks that reorder text.
_UNSAFE = re.compile("[\x00-\x08\x0b-\x1f\x7f-\x9f\u202a-\u202e\u2066-\u2069\ud800-\udfff]")


def plain(text: str) -> str:
    """`text` with everything that a terminal would obey spelled out."""
    return _UNSAFE.sub(lambda match: f"\\u{ord(match[0]):04x}", text)


def show(text: str = "", *, colour: str | None = None, bold: bool = False) -> None:
    click.secho(plain(text), fg=colour, bold=bold or None)


def note(text: str) -> None:
    click.echo(plain(text), err=True)


def show_json(value: object) -> None:
    # As bytes, because JSON is UTF-8 whatever the terminal's encoding.
    click.echo(plain(json.dumps(value, ensure_ascii=False, indent=2, default=str)).encode())
