"""Pictures of an app's graph."""

from __future__ import annotations

import os
from dataclasses import dataclass, field, replace
from pathlib import Path
from typing import Literal, Unpack

from taskkit.api.graph_source import GraphOptions, load_graph
from taskkit.api.machine_checks import check_graphviz
from taskkit.base.errors import TaskkitError, unknown_name
from taskkit.base.files import write_atomic
from taskkit.nav.model import NavGraph
from taskkit.nav.picture.render import chinese_font, render
from taskkit.nav.picture.scene import View, compose
from taskkit.nav.selection import Selection
from taskkit.nav.targets import target_named
from taskkit.nav.trajectories import to_targets
from taskkit.workspace.layout import find_layout

_FORMATS = {".svg": "svg", ".png": "png", ".dot": "dot", ".gv": "dot"}
_NO_FONT = (
    "No font with Chinese characters was found. Install one, such as fonts-noto-cjk, if labels show boxes."
)


@dataclass(frozen=True)
class Picture:
    format: str
    content: bytes = field(repr=False)
    boxes: int
    arrows: int
    warnings: tuple[str, ...] = ()


def draw(
    app: str | Path,
    out: Path | str | None = None,
    *,
    format: str | None = None,
    by: Literal["state", "route"] = "state",
    around: str | None = None,
    radius: int | None = None,
    path: str | None = None,
    start: str | None = None,
    fold: bool = True,
    force: bool = False,
    timeout: float = 60,
    workspace: Path | str | None = None,
    **options: Unpack[GraphOptions],
) -> Picture:
    """An app's graph as `svg`, `png` or `dot`, written to `out` if that is given.

    `around` keeps the screens within `radius` edges of a screen or route. `path` highlights a shortest
    way to a screen, route or action, from `start` or else from the entry.
    """
    file = None if out is None else Path(out)
    picture_format = _format_of(file, format)
    _check_view(by, around, radius, path, start)
    if file:
        _check_free(file, force)
    if picture_format != "dot" and not (graphviz := check_graphviz()).ok:
        remedy = f"{graphviz.remedy} Or give --format dot, which does not need it."
        raise TaskkitError(f"{picture_format.upper()} needs the `dot` program of Graphviz", remedy=remedy)

    layout = find_layout(workspace)
    graph = load_graph(layout, layout.resolve(app), **options)
    view = View(by_route=by == "route", fold=fold)
    title = f"{graph.app}, by {by}"
    if around is not None:
        view = replace(view, around=_screens(graph, around), radius=1 if radius is None else radius)
        title += f", around {around} (radius {view.radius})"
    if path is not None:
        way = to_targets(graph, [path], Selection(limit=1), start=start)
        view = replace(view, start=way.start, path=way.steps)
        title += f", path from {way.start} to {path}"
    scene = compose(graph, view, title)
    font = chinese_font()
    content = render(scene, picture_format, font, timeout)
    if file:
        write_atomic(file, content, overwrite=force)
    lacks_font = picture_format != "dot" and font is None and scene.has_chinese()
    return Picture(picture_format, content, len(scene.boxes), len(scene.arrows), (_NO_FONT,) * lacks_font)


def _format_of(file: Path | None, wanted: str | None) -> str:
    by_suffix = _FORMATS.get(file.suffix.lower()) if file else None
    if wanted is None:
        if file and by_suffix is None:
            remedy = "End its name in .svg, .png or .dot, or give --format."
            raise TaskkitError("cannot tell the picture's format", file=file, remedy=remedy)
        return by_suffix or "svg"
    wanted = wanted.lower()
    if wanted not in _FORMATS.values():
        raise unknown_name("picture format", wanted, _FORMATS.values())
    if by_suffix not in (None, wanted):
        remedy = "Leave --format out, or change the suffix."
        raise TaskkitError(f"the format is {wanted}, but the name says {by_suffix}", file=file, remedy=remedy)
    return wanted


def _check_view(by: str, around: str | None, radius: int | None, path: str | None, start: str | None) -> None:
    if by not in ("state", "route"):
        raise TaskkitError(f"cannot draw by {by!r}", remedy="Give state or route.")
    if radius is not None and around is None:
        raise TaskkitError("a radius needs a centre", remedy="Add --around NODE.")
    if radius is not None and radius < 0:
        raise TaskkitError(f"the radius {radius} is negative", remedy="Give 0 or more.")
    if start is not None and path is None:
        raise TaskkitError("a start needs a target", remedy="Add --path TARGET.")


def _check_free(file: Path, force: bool) -> None:
    if file.is_dir():
        raise TaskkitError("this is a folder", file=file, remedy="Give --out the name of a file.")
    if os.path.lexists(file) and not force:
        remedy = "Give --force to replace it, or choose another --out."
        raise TaskkitError("the file already exists", file=file, remedy=remedy)


def _screens(graph: NavGraph, name: str) -> list[str]:
    """The screens that a name stands for as a target, or the undeclared one with this id."""
    return [name] if name in graph.graph else list(target_named(graph, name).screens)
