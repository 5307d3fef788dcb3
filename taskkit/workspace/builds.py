"""Whether a checkout's built simulator has its apps as they now are."""

from __future__ import annotations

import re
from collections.abc import Iterable
from contextlib import suppress
from pathlib import Path

from taskkit.base.errors import TaskkitError
from taskkit.base.files import read_text
from taskkit.workspace.apps import App
from taskkit.workspace.layout import Layout

REBUILD_REMEDY = "Build it again with `npm run build` in the checkout, or give a running one with --url."

_SOURCES = (".ts", ".tsx", ".js", ".json")
# Copying a checkout gives its files other times, in no useful order.
_SECONDS_TO_COPY = 60


def check_built(layout: Layout, app_ids: Iterable[str], url: str | None) -> None:
    """Refuse an app that is newer than `dist/` and that it lacks, or lacks declared controls of.

    A file's time alone proves nothing, so it only decides whether the built scripts are searched.
    """
    built = _build_time(layout)
    wanted = sorted(set(app_ids))
    if url or built is None or not wanted:
        return
    apps, scripts = layout.apps(), None
    for app in (apps[name] for name in wanted if name in apps):
        manifest = app.folder / "manifest.ts"
        files = [file for file in (manifest, app.declaration_path) if file and file.is_file()]
        if manifest in files and any(file.stat().st_mtime > built for file in files):
            scripts = scripts or _scripts(layout.root / "dist")
            if scripts and (lack := _lack(app, scripts)):
                message = f"dist/ is older than {layout.relative(app.folder)}: the built simulator {lack}"
                raise TaskkitError(message, remedy=REBUILD_REMEDY)


def edited_since_build(layout: Layout) -> list[str]:
    """The ids of the apps that have a source file which is clearly newer than the build."""
    built = _build_time(layout)
    if built is None:
        return []
    return [
        app.id
        for app in layout.apps().values()
        if any(
            file.suffix in _SOURCES and file.is_file() and file.stat().st_mtime > built + _SECONDS_TO_COPY
            for file in app.folder.rglob("[!.]*")
        )
    ]


def _build_time(layout: Layout) -> float | None:
    page = layout.root / "dist" / "index.html"
    return page.stat().st_mtime if layout.is_checkout and page.is_file() else None


def _scripts(dist: Path) -> bytes:
    return b"\n".join(file.read_bytes() for file in (dist / "assets").glob("*.js"))


def _lack(app: App, scripts: bytes) -> str | None:
    package = re.search(r"""packageName:\s*["'`]([\w.]+)""", read_text(app.folder / "manifest.ts"))
    # The id may be an everyday word, which other apps have too.
    if not re.search(re.escape((package[1] if package else app.id).encode()) + b"[\"'`]", scripts):
        return f"has no app {app.id}"
    # An app whose code never imports its declaration may declare what it does not have.
    if re.search(rb"""app: ?["'`]%s["'`]""" % re.escape(app.id.encode()), scripts):
        with suppress(TaskkitError):
            declaration = app.declaration()
            states = [state for route in declaration.routes for state in route.ui_states]
            ids = [transition.id for transition in declaration.transitions]
            ids += [action.id for state in states for action in state.actions]
            if absent := next(
                (each for each in ids if each.isascii() and each.encode() not in scripts), None
            ):
                return f"has no {absent}"
    return None
