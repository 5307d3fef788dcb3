"""Apps, their graphs, and the paths through them.

An app is named by its id or by the path of a declaration. `workspace` is the folder to work in.
"""

from __future__ import annotations

import json
import os
import re
from collections.abc import Callable, Iterator, Sequence
from pathlib import Path
from typing import TypeVar

from taskkit.base.errors import TaskkitError
from taskkit.base.files import write_atomic
from taskkit.base.jsonfile import read_json
from taskkit.nav.model import NavGraph
from taskkit.nav.trajectories import Trajectories, to_every_action, to_target
from taskkit.workspace.apps import App
from taskkit.workspace.layout import find_layout

OnError = Callable[[TaskkitError], None]
_Result = TypeVar("_Result")


def apps(*, workspace: Path | str | None = None) -> list[App]:
    """The apps of the workspace, by id. One whose manifest cannot be read has an `error`."""
    return list(find_layout(workspace).apps().values())


def graph(app: str | Path, *, workspace: Path | str | None = None) -> NavGraph:
    """An app's screens and the transitions between them."""
    return find_layout(workspace).graph(app)


def path(
    app: str | Path, target: str, *, start: str | None = None, workspace: Path | str | None = None
) -> Trajectories:
    """A shortest way to a screen, a route or an action, from `start` or else from the home entry."""
    return to_target(graph(app, workspace=workspace), target, start)


def enumerate_paths(
    *names: str | Path,
    limit: int | None = 10,
    on_error: OnError | None = None,
    workspace: Path | str | None = None,
) -> list[Trajectories]:
    """The tied shortest trajectories to each reachable action: an exact count, and up to `limit` of them.

    With no app named it takes them all, and if `on_error` is given, hands it each broken one and goes on.
    """
    if limit is not None and limit < 0:
        raise TaskkitError(f"the limit {limit} is negative", remedy="Give 0 to count without listing.")
    graphs = _read_each(names, App.graph, on_error, workspace)
    return [row for _, app_graph in graphs for row in to_every_action(app_graph, limit)]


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
    pending: dict[Path, str] = {}
    for app, declaration in _read_each(names, App.declaration, on_error, workspace):
        file = _export_file(app, Path(out), files)
        files[app.id] = file
        value = declaration.to_json()
        if _holds(file, value):
            continue
        if file.is_dir():
            raise TaskkitError("this is a folder", file=file, remedy="Choose another --out.")
        if os.path.lexists(file) and not force:
            remedy = "Give --force to replace it, or choose another --out."
            raise TaskkitError("the file exists and holds something else", file=file, remedy=remedy)
        pending[file] = json.dumps(value, ensure_ascii=False, indent=2) + "\n"
    for file, text in pending.items():
        write_atomic(file, text.encode(errors="backslashreplace"), overwrite=force)
    return files


def _read_each(
    names: Sequence[str | Path],
    read: Callable[[App], _Result],
    on_error: OnError | None,
    workspace: Path | str | None,
) -> Iterator[tuple[App, _Result]]:
    layout = find_layout(workspace)
    chosen = list(dict.fromkeys(map(layout.resolve, names)))
    for app in chosen or [app for app in layout.apps().values() if app.declaration_path or app.error]:
        try:
            result = read(app)
        except TaskkitError as error:
            if names or on_error is None:
                raise
            on_error(error)
        else:
            yield app, result


def _export_file(app: App, out: Path, taken: dict[str, Path]) -> Path:
    if not re.fullmatch(r"\w[\w .-]*", app.id):
        remedy = "Use only letters, digits, _ and - in it."
        raise TaskkitError(
            f"the app id {app.id!r} cannot name a file", file=app.declaration_path, remedy=remedy
        )
    if app.id.casefold() in map(str.casefold, taken):
        remedy = "Export them to different folders."
        raise TaskkitError(f"two of the apps are called {app.id!r}", file=app.declaration_path, remedy=remedy)
    return out / f"{app.id}.json"


def _holds(file: Path, value: object) -> bool:
    try:
        return file.is_file() and json.dumps(read_json(file)) == json.dumps(value)
    except TaskkitError:
        return False
