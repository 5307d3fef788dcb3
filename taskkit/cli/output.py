"""Results go to standard output and progress to standard error. Text from apps and users stays text."""

from __future__ import annotations

import json

import click

from taskkit.base.terminal import plain as plain


def show(text: str = "", *, colour: str | None = None, bold: bool = False) -> None:
    click.secho(plain(text), fg=colour, bold=bold or None)


def note(text: str) -> None:
    click.echo(plain(text), err=True)


def show_json(value: object) -> None:
    # As bytes, because JSON is UTF-8 whatever the terminal's encoding.
    click.echo(plain(json.dumps(value, ensure_ascii=False, indent=2, default=str)).encode())
