"""Where a workspace is, which kind it is, and what apps it has."""

from __future__ import annotations

import os
from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path

from taskkit.base.errors import TaskkitError, unknown_name
from taskkit.base.resources import bundled
from taskkit.nav.graph import NavGraph
from taskkit.nav.load import DECLARATION_SUFFIXES
from taskkit.workspace.apps import App, checkout_apps, declaration_file, declared_app, folder_apps


@dataclass(frozen=True)
class Layout:
    """A workspace. `cache_dir` does not exist until something is written there."""

    root: Path
    is_checkout: bool
    cache_dir: Path

    def apps(self) -> dict[str, App]:
        """Every app by id, those with an `error` included."""
        if self.is_checkout:
            return checkout_apps(self.root)
        return folder_apps(bundled("apps_nav"), self.root / "apps_nav")

    def app(self, name: str) -> App:
        """The app with this id, folder name or display name, in any letter case."""
        return _usable(name, self.apps())

    def resolve(self, name: str | Path) -> App:
        """What APP means on the command line: an app's id, or the path of a declaration or of its folder."""
        return self.resolve_all([name])[0]

    def resolve_all(self, names: Sequence[str | Path]) -> list[App]:
        """The different apps that `names` mean. The workspace is searched only once."""
        apps = self.apps() if any(map(_is_id, names)) else {}
        found = (_usable(str(name), apps) if _is_id(name) else self._declared(Path(name)) for name in names)
        return list(dict.fromkeys(found))

    def _declared(self, path: Path) -> App:
        if not path.exists() and (self.root / path).exists():
            path = self.root / path
        if not path.exists():
            remedy = "Give an app's id or the path of a declaration."
            raise TaskkitError("there is no such file", file=path, remedy=remedy)
        return declared_app((declaration_file(path) or path) if path.is_dir() else path)

    def graph(self, name: str | Path) -> NavGraph:
        return self.resolve(name).graph()

    def relative(self, path: Path | str) -> str:
        """`path` as results name it: from the root if it lies inside, else in full, with forward slashes."""
        absolute = Path(path).absolute()
        for candidate in (absolute, absolute.resolve()):
            if candidate.is_relative_to(self.root) and ".." not in candidate.parts:
                return candidate.relative_to(self.root).as_posix()
        return absolute.resolve().as_posix()


def find_layout(directory: Path | str | None = None) -> Layout:
    """The checkout that `directory` (by default the current one) lies in, or else `directory` by itself."""
    start = Path(directory or ".").expanduser().resolve()
    if not start.is_dir():
        raise TaskkitError(
            "the workspace is not a folder" if start.exists() else "the workspace folder does not exist",
            file=directory,
            remedy="Give -C a folder that exists.",
        )
    checkout = next((folder for folder in (start, *start.parents) if _is_checkout(folder)), None)
    root = checkout or start
    cache = os.environ.get("TASKKIT_CACHE_DIR")
    return Layout(
        root, checkout is not None, Path(cache).expanduser().resolve() if cache else root / ".taskkit"
    )


def _is_checkout(folder: Path) -> bool:
    return (folder / "bench_env").is_dir() and (folder / "apps").is_dir()


def _is_id(name: str | Path) -> bool:
    path = Path(name)
    return isinstance(name, str) and path.name == name and path.suffix.lower() not in DECLARATION_SUFFIXES


def _usable(name: str, apps: dict[str, App]) -> App:
    app = _named(name, apps)
    if app is None:
        raise unknown_name("app", name, apps)
    if app.error:
        raise app.error
    return app


def _named(name: str, apps: dict[str, App]) -> App | None:
    if name in apps:
        return apps[name]
    wanted = name.casefold()
    by_id = [app for app in apps.values() if app.id.casefold() == wanted]
    found = by_id or [
        app for app in apps.values() if wanted in (app.folder.name.casefold(), app.name.casefold())
    ]
    return found[0] if len(found) == 1 else None
