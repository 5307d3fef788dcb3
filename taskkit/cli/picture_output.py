"""How `draw` and `graph` hand a picture over."""

from __future__ import annotations

import sys
from pathlib import Path
from typing import Any

import click

from taskkit.base.errors import TaskkitError
from taskkit.base.plurals import counted
from taskkit.cli.output import note, show

PICTURE_FORMATS = ("svg", "png", "dot")

out_option = click.option(
    "--out", "-o", metavar="FILE", type=Path, help="Write the picture here: a .svg, .png or .dot file."
)
force_option = click.option("--force", is_flag=True, help="Replace FILE if it exists.")


def put_picture(app: str, out: Path | None, picture_format: str | None, **keywords: Any) -> None:
    from taskkit.api.pictures import draw

    file = None if out == Path("-") else out
    if picture_format == "png" and file is None and sys.stdout.isatty():
        raise TaskkitError("a terminal cannot show a PNG", remedy="Add --out FILE.")
    picture = draw(app, file, format=picture_format, **keywords)
    for warning in picture.warnings:
        note(f"warning: {warning}")
    if file:
        show(f"Wrote {file}: {counted(picture.boxes, 'node')}, {counted(picture.arrows, 'arrow')}")
    else:
        click.echo(picture.content, nl=False)
