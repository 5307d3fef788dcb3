"""Running Graphviz, within limits."""

from __future__ import annotations

import re
import subprocess
import sys
import time
from contextlib import suppress
from xml.etree import ElementTree

from taskkit.base.errors import TaskkitError
from taskkit.nav.picture.dot import Drawing, to_dot
from taskkit.nav.picture.scene import Scene
from taskkit.nav.picture.text import printable

MAX_BOXES = 1_000
MAX_ARROWS = 3_000
MAX_PIXELS = 150_000_000
MAX_SIDE = 32_000  # past about this, Graphviz shrinks a bitmap

_SVG = "http://www.w3.org/2000/svg"
_PIXELS_PER_POINT = 96 / 72
_SMALLER = "Draw less of it, with --by route or --around NODE"
_PREFERRED_FONTS = ("Noto Sans CJK SC", "Source Han Sans SC", "PingFang SC", "Microsoft YaHei")
_SYSTEM_FONTS = {"darwin": "PingFang SC", "win32": "Microsoft YaHei"}


def chinese_font() -> str | None:
    """An installed font that has Chinese characters."""
    families: list[str] = []
    with suppress(OSError, subprocess.TimeoutExpired):
        command = ["fc-list", "--format", "%{family[0]}\n", ":lang=zh-cn"]
        listed = subprocess.run(command, capture_output=True, timeout=20).stdout.decode(errors="replace")
        families = sorted(filter(None, listed.splitlines()), key=lambda name: ("Sans" not in name, name))
    preferred = [name for name in _PREFERRED_FONTS if name in families]
    return next(iter(preferred or families), _SYSTEM_FONTS.get(sys.platform))


def render(scene: Scene, picture_format: str, font: str | None, seconds: float) -> bytes:
    """The scene as `dot`, `svg` or `png`. The first needs no Graphviz, and has no limits."""
    if picture_format == "dot":
        return to_dot(scene, _fonts(font), tooltips=True).source().encode()
    return lay_out(drawing_of(scene, font), scene.title, picture_format, seconds)


def _fonts(font: str | None) -> str:
    return f"{font},sans-serif" if font else "sans-serif"


def drawing_of(scene: Scene, font: str | None, *, heading: bool = True) -> Drawing:
    if len(scene.boxes) > MAX_BOXES or len(scene.arrows) > MAX_ARROWS:
        raise TaskkitError(
            f"the picture would have {len(scene.boxes):,} boxes and {len(scene.arrows):,} arrows, "
            f"and the limits are {MAX_BOXES:,} and {MAX_ARROWS:,}",
            remedy=f"{_SMALLER}, or write DOT.",
        )
    return to_dot(scene, _fonts(font), tooltips=False, heading=heading)


def lay_out(drawing: Drawing, title: str, picture_format: str, seconds: float) -> bytes:
    started = time.monotonic()
    try:
        svg = ElementTree.fromstring(_run_dot(drawing.source(), "svg", seconds))
        if picture_format == "svg":
            return _with_tooltips(svg, drawing.notes, title)
        _check_bitmap_size(svg)
        return _run_dot(drawing.source(), "png", seconds - (time.monotonic() - started))
    except subprocess.TimeoutExpired:
        message = f"Graphviz did not finish in {seconds:g} seconds"
        raise TaskkitError(message, remedy=f"{_SMALLER}, or raise --timeout.") from None
    except ElementTree.ParseError as error:
        raise TaskkitError(
            f"Graphviz wrote no valid SVG: {error}", remedy="Update it, or write DOT."
        ) from None


def _run_dot(source: str, picture_format: str, seconds: float) -> bytes:
    # The graphviz package runs it with no time limit.
    done = subprocess.run(
        ["dot", f"-T{picture_format}"], input=source.encode(), capture_output=True, timeout=seconds
    )
    if done.returncode or not done.stdout:
        said = done.stderr.decode(errors="replace").strip() or f"exit status {done.returncode}"
        raise TaskkitError(f"Graphviz failed: {said}", remedy=f"{_SMALLER}, or update Graphviz.")
    return done.stdout


def _check_bitmap_size(svg: ElementTree.Element) -> None:
    width, height = (
        round(float(re.sub("[a-z]", "", svg.attrib[side])) * _PIXELS_PER_POINT)
        for side in ("width", "height")
    )
    if width * height > MAX_PIXELS or max(width, height) > MAX_SIDE:
        raise TaskkitError(
            f"the PNG would be {width:,} by {height:,} pixels, "
            f"and the limits are {MAX_SIDE:,} a side and {MAX_PIXELS:,} in all",
            remedy=f"{_SMALLER}, or write SVG.",
        )


def _with_tooltips(svg: ElementTree.Element, notes: dict[str, str], title: str) -> bytes:
    """Set here, because each version of Graphviz escapes the `tooltip` attribute in its own way."""
    for group in svg.iter(f"{{{_SVG}}}g"):
        if (element := group.find(f"{{{_SVG}}}title")) is not None:
            element.text = notes.get(group.get("id", ""), printable(title))
    ElementTree.register_namespace("", _SVG)
    content: bytes = ElementTree.tostring(svg, encoding="utf-8", xml_declaration=True)
    return content + b"\n"
