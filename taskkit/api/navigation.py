"""Apps, their graphs, and the paths through them.

An app is named by its id or by the path of a declaration. `workspace` is the folder to work in.
"""

from __future__ import annotations

import json
import os
import re
from collections.abc import Callable, Iterable, Iterator, Sequence
from pathlib import Path
from typing import TypeVar, Unpack

from taskkit.api.graph_source import GraphOptions, load_graph
from taskkit.base.errors import TaskkitError
from taskkit.base.files import write_atomic
from taskkit.base.jsonfile import read_json
from taskkit.nav.collector import collector_paused
from taskkit.nav.mobilegym_files import mobilegym_files
from taskkit.nav.model import NavGraph
from taskkit.nav.selection import Selection
from taskkit.nav.tours import Tour, plan_tour
from taskkit.nav.trajectories import Trajectories, to_every_action, to_targets
from taskkit.workspace.apps import App
from taskkit.workspace.layout import Layout, find_layout

OnError = Callable[[TaskkitError], None]
_Result = TypeVar("_Result")


class PathOptions(GraphOptions, total=False):
    start: str | None
    deep_links: bool
    k: int | None
    max_depth: int | None
    sample: int | None
    seed: int


def apps(*, workspace: Path | str | None = None) -> list[App]:
    """The apps of the workspace, by id. One whose manifest cannot be read has an `error`."""
    return list(find_layout(workspace).apps().values())


def graph(
    app: str | Path, *, workspace: Path | str | None = None, **options: Unpack[GraphOptions]
) -> NavGraph:
    """An app's screens and the transitions between them.

    `options` are `rules`, `data`, `data_limit`, `crawled` and `url`, as on the command line.
    """
    layout = find_layout(workspace)
    return load_graph(layout, layout.resolve(app), **options)


def path(
    app: str | Path,
    target: str,
    *further_targets: str,
    start: str | None = None,
    deep_links: bool = False,
    back: bool = True,
    k: int | None = None,
    max_depth: int | None = None,
    limit: int | None = 1,
    sample: int | None = None,
    seed: int = 0,
    workspace: Path | str | None = None,
    **options: Unpack[GraphOptions],
) -> Trajectories:
    """A shortest way to a screen, a route or an action, or through several in turn, using Back if `back`.

    It starts on `start`, else on the home entry; with `deep_links`, on a linked screen if it has to.
    `k` asks for the k shortest loopless paths, and `max_depth` for all up to that many steps. Of those, or of
    the tied shortest, `limit` lists the first (None for all) and `sample` draws some evenly, by `seed`.
    """
    selection = Selection(limit, k, max_depth, sample, seed)
    app_graph = graph(app, workspace=workspace, **options)
    targets = (target, *further_targets)
    return to_targets(app_graph, targets, selection, start=start, deep_links=deep_links, back=back)


def enumerate_paths(
    *names: str | Path,
    limit: int | None = 10,
    on_error: OnError | None = None,
    workspace: Path | str | None = None,
    **options: Unpack[PathOptions],
) -> list[Trajectories]:
    """The tied shortest trajectories to each reachable action: an exact count, and up to `limit` of them.

    With no app named it takes them all, and if `on_error` is given, hands it each broken one and goes on.
    `options` are as for `path`. Iterate over a row to get its paths without holding them all.
    """
    with collector_paused():
        return list(stream_paths(*names, limit=limit, on_error=on_error, workspace=workspace, **options))


def stream_paths(
    *names: str | Path,
    limit: int | None,
    on_error: OnError | None,
    workspace: Path | str | None,
    **options: Unpack[PathOptions],
) -> Iterator[Trajectories]:
    """The rows of `enumerate_paths`, each as soon as it is found."""
    for _, _, rows in _rows_by_app(find_layout(workspace), names, limit, on_error, **options):
        yield from rows


def tour(
    app: str | Path,
    *,
    cover: str = "edges",
    start: str | None = None,
    deep_links: bool = False,
    max_length: int | None = None,
    back: bool = True,
    workspace: Path | str | None = None,
    **options: Unpack[GraphOptions],
) -> Tour:
    """A few short walks, of at most `max_length` steps each, that cover the app's "edges" or "actions"."""
    app_graph = graph(app, workspace=workspace, **options)
    return plan_tour(app_graph, cover, start=start, deep_links=deep_links, max_length=max_length, back=back)


def export_nav(
    *names: str | Path,
    out: Path | str,
    force: bool = False,
    on_error: OnError | None = None,
    workspace: Path | str | None = None,
) -> dict[str, Path]:
    """Write each declaration to `out/<app>.json`, and return the files by app.

    If one of the files holds something else, none is written unless `force` is set. Apps are chosen as
    by `enumerate_paths`.
    """
    files: dict[str, Path] = {}
    values: dict[Path, object] = {}
    for app, declaration in _read_each(find_layout(workspace), names, App.declaration, on_error):
        files[app.id] = Path(out) / f"{_file_stem(app.id, app, files)}.json"
        values[files[app.id]] = declaration.to_json()
    _write_all(values, force, "--out")
    return files


def export_action_tasks(
    *names: str | Path,
    out: Path | str,
    force: bool = False,
    limit: int | None = 10,
    on_error: OnError | None = None,
    workspace: Path | str | None = None,
    **options: Unpack[PathOptions],
) -> dict[str, list[Path]]:
    """Write what `enumerate_paths` finds as MobileGym's graph and action-task files; return them by app.

    If one of the files holds something else, none is written unless `force` is set.
    """
    from taskkit.nav.analyzer_format import graph_to_json  # slow to import, and only needed here

    layout = find_layout(workspace)
    files: dict[str, list[Path]] = {}
    values: dict[Path, object] = {}
    stems: list[str] = []
    for app, app_graph, rows in _rows_by_app(layout, names, limit, on_error, **options):
        # MobileGym names these files after the app's folder.
        in_checkout = layout.is_checkout and app.folder.resolve().parent.parent == layout.root
        stems.append(_file_stem((app.folder.resolve().name if in_checkout else app.id).lower(), app, stems))
        graph_json = graph_to_json(app_graph, layout.relative(app.folder))
        own = mobilegym_files(app_graph, graph_json, rows, Path(out) / stems[-1], layout.relative)
        files[app.id] = list(own)
        values |= own
    _write_all(values, force, "--mobilegym")
    return files


def _rows_by_app(
    layout: Layout,
    names: Sequence[str | Path],
    limit: int | None,
    on_error: OnError | None,
    *,
    start: str | None = None,
    deep_links: bool = False,
    k: int | None = None,
    max_depth: int | None = None,
    sample: int | None = None,
    seed: int = 0,
    **options: Unpack[GraphOptions],
) -> Iterator[tuple[App, NavGraph, Iterator[Trajectories]]]:
    selection = Selection(limit, k, max_depth, sample, seed)
    for app, found in _read_each(layout, names, lambda app: load_graph(layout, app, **options), on_error):
        yield app, found, to_every_action(found, selection, start=start, deep_links=deep_links)


def _write_all(values: dict[Path, object], force: bool, option: str) -> None:
    pending = {file: value for file, value in values.items() if not _holds(file, value)}
    for file in pending:
        if file.is_dir():
            raise TaskkitError("this is a folder", file=file, remedy=f"Choose another {option}.")
        if os.path.lexists(file) and not force:
            remedy = f"Give --force to replace it, or choose another {option}."
            raise TaskkitError("the file exists and holds something else", file=file, remedy=remedy)
    for file, value in pending.items():
        text = json.dumps(value, ensure_ascii=False, indent=2) + "\n"
        write_atomic(file, text.encode(errors="backslashreplace"), overwrite=force)


def _read_each(
    layout: Layout, names: Sequence[str | Path], read: Callable[[App], _Result], on_error: OnError | None
) -> Iterator[tuple[App, _Result]]:
    chosen = layout.resolve_all(names)
    for app in chosen or [app for app in layout.apps().values() if app.declaration_path or app.error]:
        try:
            result = read(app)
        except TaskkitError as error:
            if names or on_error is None:
                raise
            on_error(error)
        else:
            yield app, result


def _file_stem(name: str, app: App, taken: Iterable[str]) -> str:
    if not re.fullmatch(r"\w[\w .-]*", name):
        remedy = "Use only letters, digits, _ and - in it."
        raise TaskkitError(
            f"the app id {name!r} cannot name a file", file=app.declaration_path, remedy=remedy
        )
    if name.casefold() in map(str.casefold, taken):
        remedy = "Export them to different folders."
        raise TaskkitError(f"two of the apps are called {name!r}", file=app.declaration_path, remedy=remedy)
    return name


def _holds(file: Path, value: object) -> bool:
    try:
        return file.is_file() and json.dumps(read_json(file)) == json.dumps(value)
    except TaskkitError:
        return False
