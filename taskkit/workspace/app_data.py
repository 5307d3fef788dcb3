"""An app's data for data mode: its defaults, a snapshot of the simulator, or a JSON file."""

from __future__ import annotations

import asyncio
from collections.abc import Hashable
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass
from functools import lru_cache
from pathlib import Path
from typing import Any

from taskkit.base.errors import TaskkitError
from taskkit.base.jsonfile import read_json
from taskkit.source.gaps import Incomplete
from taskkit.source.ts_config import read_config
from taskkit.workspace.apps import App, app_file
from taskkit.workspace.builds import check_built
from taskkit.workspace.layout import Layout


@dataclass(frozen=True)
class AppData:
    """`source` names where the values came from, as results show it."""

    values: dict[str, Any]
    source: str
    warnings: tuple[str, ...] = ()


def app_data(layout: Layout, app: App, source: str | Path, url: str | None = None) -> AppData:
    """`source` is "defaults", "simulator", or the path of an app's config or of a whole snapshot."""
    keyword = source.lower() if isinstance(source, str) else None
    # The second is how MobileGym's analyzer is given an app's defaults.
    if keyword in ("defaults", "data/index.ts"):
        return _defaults(layout, app)
    if keyword == "simulator":
        return _over_defaults(layout, app, _simulator_state(layout, app, url), "simulator")
    path = _data_file(layout, Path(source))
    content = _read_object(path)
    apps = content.get("apps")
    if not isinstance(apps, dict) or not ("os" in content or app.id in apps or len(content) == 1):
        return AppData(content, layout.relative(path))
    if app.id not in apps:
        remedy = f"Take the snapshot again, or use --data alone. It has: {', '.join(sorted(apps)) or 'none'}"
        raise TaskkitError(f"the snapshot has no app {app.id!r}", file=path, remedy=remedy)
    return _over_defaults(layout, app, apps[app.id], layout.relative(path))


def _data_file(layout: Layout, path: Path) -> Path:
    for place in (path.expanduser(), layout.root / path):
        if place.exists():
            if place.suffix.lower() in (".ts", ".js"):
                remedy = "Use --data alone for the app's own data/index.ts, or give a JSON file."
                raise TaskkitError("a data file must be JSON", file=path, remedy=remedy)
            return place
    remedy = "--data takes `defaults`, `simulator` or the path of a JSON file."
    raise TaskkitError("there is no such data file", file=path, remedy=remedy)


def _read_object(path: Path) -> dict[str, Any]:
    content = read_json(path)
    if not isinstance(content, dict):
        remedy = 'Write the keys that refs name, as in {"plants": [...]}.'
        raise TaskkitError("the data is not a JSON object", file=path, line=1, remedy=remedy)
    return content


def _defaults(layout: Layout, app: App) -> AppData:
    folder = app.folder / "data"
    file = app_file(app.folder, "defaults.json")
    index = None
    if file is None and folder.is_dir():
        file, index = app_file(folder, "defaults.json"), app_file(folder, "index.ts")
    values = _read_object(file) if file else Incomplete()
    if index:
        root = layout.root if app.folder.resolve().is_relative_to(layout.root) else app.folder
        config = read_config(index, root)
        # Where code builds the config, defaults.json stands in for the keys that are not spelt out.
        if isinstance(config, Incomplete) or not isinstance(config, dict):
            config = Incomplete(values | (config if isinstance(config, dict) else {}))
        return AppData(config, layout.relative(index))
    if file:
        return AppData(values, layout.relative(file))
    return AppData(
        values, "defaults", ("there is no defaults.json, so all data is unknown; try --data FILE",)
    )


def _over_defaults(layout: Layout, app: App, state: object, source: str) -> AppData:
    """A snapshot holds only what can change, so an app's fixed catalogues come from its defaults."""
    warnings = []
    try:
        defaults = _defaults(layout, app).values
    except TaskkitError as error:
        defaults = {}
        warnings.append(f"the defaults cannot be read, so what the snapshot lacks is unknown: {error}")
    if not isinstance(state, dict):
        state = {}
        warnings.append("the snapshot has no state for the app, so its defaults are used")
    return AppData(Incomplete(defaults | state), source, tuple(warnings))


def _simulator_state(layout: Layout, app: App, url: str | None) -> object:
    check_built(layout, [app.id], url)
    if url:
        return _snapshot(layout, url).get(app.id)
    return _served_snapshot(layout, _edition(layout)).get(app.id)


def _edition(layout: Layout) -> Hashable:
    """What changes when the workspace's simulator is built again, or its apps' data is edited."""
    from taskkit.workspace.simulator import simulator_site

    site = simulator_site(layout)
    files = sorted(path for folder in site.mounts.values() for path in folder.iterdir() if path.is_file())
    return tuple(site.files.items()), tuple((path, path.stat().st_mtime_ns) for path in files)


@lru_cache(maxsize=1)
def _served_snapshot(layout: Layout, _edition: Hashable) -> dict[str, Any]:
    """Kept, so that a command over all apps starts one browser."""
    return _snapshot(layout, None)


def _snapshot(layout: Layout, url: str | None) -> dict[str, Any]:
    """The state of each app on a fresh phone."""
    # Imported here, because static commands should not wait for Playwright.
    from taskkit.phone.browser import open_browser
    from taskkit.workspace.simulator import running_simulator

    async def read(address: str) -> dict[str, Any]:
        async with open_browser() as browser:
            phone = await browser.new_phone(address)
            await phone.wait_for_data()
            return dict((await phone.get_state())["apps"])

    # On a thread, because the caller's own may already run an event loop.
    with running_simulator(layout, url) as address, ThreadPoolExecutor(1) as thread:
        return thread.submit(asyncio.run, read(address)).result()
