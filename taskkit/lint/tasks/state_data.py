"""The state of a fresh phone, as far as the workspace's files give it."""

from __future__ import annotations

from collections.abc import Iterator
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path
from typing import Any

from taskkit.base.errors import TaskkitError
from taskkit.base.jsonfile import read_json
from taskkit.lint.project import Project
from taskkit.lint.tasks.state_source import SourceKeys
from taskkit.source.gaps import UNKNOWN, Incomplete
from taskkit.workspace.app_data import app_data
from taskkit.workspace.apps import App


@dataclass
class Store:
    """The data of one app, or of the OS. Parts that code computes are `UNKNOWN` or `Incomplete`."""

    values: Any
    source: SourceKeys

    @cached_property
    def places(self) -> dict[str, str]:
        """Each key outside lists, with the shortest path to it."""
        places: dict[str, str] = {}
        for path in sorted(_key_paths(self.values), key=len):
            places.setdefault(path[-1], ".".join(path))
        return places


class StaticState:
    """Reads each app when it is first asked for. Get it with `project.shared(StaticState)`."""

    def __init__(self, project: Project) -> None:
        self._project = project
        self._apps: dict[str, Store] = {}

    def app(self, app_id: str) -> Store | None:
        app = self._project.apps.get(app_id)
        if app and app_id not in self._apps:
            self._apps[app_id] = Store(self._defaults(app), SourceKeys(app.folder))
        return self._apps.get(app_id)

    @cached_property
    def os(self) -> Store:
        folder = self._project.layout.root / "os"
        values = _json(folder / "data" / "defaults.json") if self._project.layout.is_checkout else UNKNOWN
        if isinstance(values, dict):
            providers = {file.stem: _json(file) for file in folder.glob("providers/defaults/*.json")}
            values = Incomplete(values, providers=Incomplete(providers))
        return Store(values, SourceKeys(folder))

    def _defaults(self, app: App) -> Any:
        try:
            config = app_data(self._project.layout, app, "defaults").values
        except TaskkitError:
            return UNKNOWN
        if (file := app.folder / "data" / "defaults.json").is_file():
            config = _completed(config, _json(file))
        return config or UNKNOWN


def _json(file: Path) -> Any:
    try:
        return read_json(file)
    except TaskkitError:
        return UNKNOWN


def _completed(config: Any, defaults: Any) -> Any:
    """A config is built from defaults.json, so that stands in for the parts that cannot be read."""
    if config is UNKNOWN:
        return defaults
    if isinstance(config, dict) and isinstance(defaults, dict):
        known = {key: _completed(value, defaults.get(key, UNKNOWN)) for key, value in config.items()}
        return type(config)(defaults | known)
    return config


def _key_paths(node: Any, above: tuple[str, ...] = ()) -> Iterator[tuple[str, ...]]:
    if isinstance(node, dict):
        for key, value in node.items():
            yield (*above, key)
            yield from _key_paths(value, (*above, key))
