"""The apps that a run of the linter looks at."""

from __future__ import annotations

import re
from collections.abc import Iterator
from pathlib import Path

from taskkit.base.errors import TaskkitError
from taskkit.base.files import read_text
from taskkit.lint.apps.declared import DeclaredApp
from taskkit.lint.apps.source import AppSource, Router
from taskkit.lint.project import Project
from taskkit.nav.code.files import Files
from taskkit.nav.collector import collector_paused
from taskkit.nav.declaration import DECLARATION_STEM
from taskkit.nav.load import DECLARATION_SUFFIXES, read_declaration
from taskkit.workspace.apps import App, checkout_apps, folder_apps

_MANIFESTS = ("manifest.json", "manifest.ts")
_DECLARES = re.compile(r"""const\s+(?:NAVIGATION_DECLARATION|navigationDeclaration)\b|"routes"\s*:""")


def subjects(project: Project) -> Iterator[DeclaredApp | AppSource | Router]:
    """Each wanted app's declaration and source, and each declaration that was named by itself."""
    seen: set[Path] = set()
    for app in _apps(project):
        if app.error:
            project.unreadable[Path(app.error.file or app.folder)] = app.error
        elif app.declaration_path:
            seen.add(app.declaration_path)
            has_manifest = any(path.name.lower() in _MANIFESTS for path in app.folder.iterdir())
            declared = _read(project, app.declaration_path, app.id if has_manifest else None)
            # A table's moves are read from the code, so the two cannot differ.
            if declared and project.wants(declared.file) and not app.has_route_table:
                yield declared
            if declared and (files := Files(app.folder, project.unreadable)).sources:
                yield Router(declared, files)
                if not app.has_route_table:
                    with collector_paused():
                        source = AppSource(declared, files, project)
                    yield source
    for path in project.paths:
        if path not in seen and _is_declaration(path) and (declared := _read(project, path, None)):
            yield declared


def _apps(project: Project) -> list[App]:
    """Bundled apps count only where they lie in the workspace or are named."""
    root = project.layout.root
    apps = {
        app.folder: app
        for app in project.apps.values()
        if project.wants(app.folder) and (project.paths or app.folder.is_relative_to(root))
    }
    for named in project.paths:
        folder = named if named.is_dir() else named.parent
        if not any(folder.is_relative_to(known) for known in apps):
            found = (app for app in _apps_around(folder) if project.wants(app.folder))
            apps = {app.folder: app for app in found} | apps
    return list(apps.values())


def _apps_around(folder: Path) -> list[App]:
    """The app that a folder outside the workspace's own places is, or the apps that it holds."""
    if (folder / "manifest.ts").is_file():
        return list(checkout_apps(folder.parent.parent).values())
    if any(folder.glob(f"{DECLARATION_STEM}.*")):
        return list(folder_apps(folder.parent).values())
    if any(folder.glob(f"*/{DECLARATION_STEM}.*")):
        return [app for app in folder_apps(folder).values() if app.declaration_path]
    return []


def _is_declaration(path: Path) -> bool:
    if path.suffix.lower() not in DECLARATION_SUFFIXES or not path.is_file():
        return False
    try:
        return path.stem.lower() == DECLARATION_STEM or bool(_DECLARES.search(read_text(path)))
    except TaskkitError:
        return True  # so that reading it reports why it cannot be read


@collector_paused()
def _read(project: Project, path: Path, manifest_id: str | None) -> DeclaredApp | None:
    try:
        declared = DeclaredApp(read_declaration(path), manifest_id)
    except TaskkitError as error:
        project.unreadable[path] = error
        return None
    project.counts["declarations"] += 1
    return declared
