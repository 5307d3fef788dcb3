"""Quick marks that change when files are edited, for whatever stays open meanwhile."""

from __future__ import annotations

import os
from collections.abc import Hashable, Iterator
from contextlib import suppress
from pathlib import Path

from taskkit.workspace.conventions import conventions_of
from taskkit.workspace.layout import Layout


def simulator_edition(layout: Layout) -> Hashable:
    """A checkout's page names all else that is built by its content."""
    if layout.is_checkout:
        return _marks([layout.root / "dist" / "index.html"])
    return _marks(list(_files_in(layout.root / "apps_nav")))


def tasks_edition(layout: Layout, *further_folders: Path) -> Hashable:
    folders = [*(root.folder for root in conventions_of(layout).task_roots), *further_folders]
    return _marks([file for folder in folders for file in _files_in(folder)])


def apps_edition(layout: Layout) -> Hashable:
    """Of what tells which apps there are."""
    parents = [layout.root / name for name in (("apps", "system") if layout.is_checkout else ("apps_nav",))]
    folders = [folder for parent in parents if parent.is_dir() for folder in parent.iterdir()]
    return _marks([*folders, *(folder / f"manifest.{kind}" for folder in folders for kind in ("ts", "json"))])


def edition_of(*paths: Path) -> Hashable:
    return _marks([file for path in paths for file in (_files_in(path) if path.is_dir() else [path])])


def _files_in(folder: Path) -> Iterator[Path]:
    for parent, folders, files in os.walk(folder):
        folders[:] = [name for name in folders if not name.startswith((".", "__pycache__"))]
        yield from (Path(parent, name) for name in files if not name.startswith("."))
        # A linked app or suite is read one level deep, since links may form a circle.
        for link in filter(Path.is_symlink, (Path(parent, name) for name in folders)):
            yield from (file for pattern in ("*.*", "*/*.*") for file in link.glob(pattern))


def _marks(files: list[Path]) -> Hashable:
    marks = set()
    for file in files:
        with suppress(OSError):
            status = file.stat()
            marks.add((file, status.st_mtime_ns, status.st_size))
    return frozenset(marks)
