"""What is served as the bundled phone: the simulator, the apps' folders, and an index of the apps."""

from __future__ import annotations

import json
from collections.abc import Mapping
from pathlib import Path
from typing import Any
from urllib.parse import quote

from taskkit.base.errors import TaskkitError
from taskkit.base.jsonfile import read_json
from taskkit.base.resources import bundled
from taskkit.phone.server import Site
from taskkit.workspace.apps import App, app_file

_INDEX_VERSION = 1


def bundled_site(apps: Mapping[str, App]) -> Site:
    """The phone with every app that has screens. A faulty app is installed, and fails when it is opened."""
    scripts = {app: script for app in apps.values() if (script := app_file(app.folder, "screens.js"))}
    entries = sorted((_index_entry(app, script) for app, script in scripts.items()), key=_launcher_order)
    index = json.dumps({"version": _INDEX_VERSION, "apps": entries})
    return Site(
        mounts={"/": bundled("webapp") / "phone", **{f"/apps/{app.id}/": app.folder for app in scripts}},
        files={"/apps/index.json": index.encode()},
    )


def _index_entry(app: App, script: Path) -> dict[str, Any]:
    """The files are read here, not by the page, which could not read comments or TypeScript."""
    identity = {"id": app.id, "name": app.name, "language": app.language}
    entry: dict[str, Any] = {
        "manifest": identity,
        "script": {"file": str(script), "url": quote(f"/apps/{app.id}/{script.name}")},
        "declaration": {},
        "defaults": {},
    }
    try:
        entry["declaration"] = app.declaration().to_json()
        entry["manifest"] = _read_object(app_file(app.folder, "manifest.json")) | identity
        entry["defaults"] = _read_object(app_file(app.folder, "defaults.json"))
    except TaskkitError as error:
        entry["fault"] = str(error)
    return entry


def _read_object(path: Path | None) -> dict[str, Any]:
    value = read_json(path) if path else {}
    if not isinstance(value, dict):
        raise TaskkitError("expected a JSON object", file=path, remedy="Wrap the contents in { and }.")
    return value


def _launcher_order(entry: Mapping[str, Any]) -> tuple[float, str]:
    order = entry["manifest"].get("order")
    return (order if isinstance(order, int | float) else float("inf"), entry["manifest"]["id"])
