"""The source files that a run covers."""

from __future__ import annotations

import os
from collections.abc import Collection, Iterable, Iterator, Sequence
from pathlib import Path

from taskkit.lint.comments import SCRIPT_SUFFIXES
from taskkit.lint.project import Project
from taskkit.nav.declaration import DECLARATION_STEM
from taskkit.nav.load import DECLARATION_SUFFIXES
from taskkit.workspace.conventions import conventions_of
from taskkit.workspace.layout import Layout


def with_loose_files(layout: Layout, paths: Sequence[Path]) -> list[Path]:
    """The paths, and the Python files and declarations in each folder that is apart from the suites and apps.

    The readers look only in the usual places, and at files that are named.
    """
    folders = [path for path in paths if path.is_dir()]
    usual = [root.folder for root in conventions_of(layout).task_roots]
    usual += [app.folder for app in layout.apps().values()] if folders else []
    apart = [
        folder
        for folder in folders
        if not any(folder.is_relative_to(place) or place.is_relative_to(folder) for place in usual)
    ]
    endings = (".py", *(DECLARATION_STEM + suffix for suffix in DECLARATION_SUFFIXES))
    return [*paths, *sorted(_files_in(apart, endings))]


def task_files(project: Project) -> Iterator[Path]:
    """The Python files of every suite, wanted or not: a wanted task may inherit from any of them."""
    return _files_in((root.folder for root in conventions_of(project.layout).task_roots), (".py",))


def named_python_files(project: Project) -> Iterator[Path]:
    return _files_in(project.paths, (".py",))


def app_scripts(project: Project) -> Iterator[Path]:
    return _files_in(
        (app.folder for app in project.apps.values() if project.wants(app.folder)), SCRIPT_SUFFIXES
    )


def _files_in(places: Iterable[Path], suffixes: Collection[str]) -> Iterator[Path]:
    for place in places:
        if place.suffix.lower() in suffixes and place.is_file():
            yield place
        for folder, inner, names in os.walk(place):
            inner[:] = [name for name in inner if not name.startswith(".") and name != "node_modules"]
            files = (Path(folder, name) for name in names if name.lower().endswith(tuple(suffixes)))
            yield from (file for file in files if file.is_file())
