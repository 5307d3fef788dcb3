"""Whether a checkout's `dist/` was built from the source as it now is.

A build does not record its source. So the first look at one goes by file times and by the ids in its scripts,
and leaves a stamp with a digest of each file. From then on the stamp decides.
"""

from __future__ import annotations

import json
import os
import re
from collections.abc import Iterable, Iterator, Sequence
from contextlib import suppress
from functools import cached_property
from pathlib import Path

from taskkit.base.errors import TaskkitError
from taskkit.base.files import keep_in_cache, read_text
from taskkit.workspace.apps import App
from taskkit.workspace.catalog import TaskRef
from taskkit.workspace.fingerprint import Contents, digest_of
from taskkit.workspace.layout import Layout

REBUILD_REMEDY = "Build it again with `npm run build` in the checkout, or give a running one with --url."

_SYSTEM, _ANSWER_SHEET = "the system", "answer_sheet"
_CODE = (".ts", ".tsx", ".js", ".jsx")
_SOURCES = (*_CODE, ".json", ".jsonl", ".css")
_NOT_BUILT = re.compile(r"^(\.|__tests__$|node_modules$)|\.(test|spec|d|config)\.\w+$")
# Copying a checkout gives its files other times, in no useful order.
_SECONDS_TO_COPY = 60
_TAG = re.compile(
    rb"""(?:\bdata-(?:trigger|action)=\{?|\b(?:bind[A-Z]\w*(?:<[^<>()]*>)?|go)\(|\bid:)\s*["']([a-z]\w*(?:\.\w+)+)["']"""
)
_COMMENT = re.compile(rb"/\*.*?\*/|//[^\n]*", re.DOTALL)


def check_built(layout: Layout, app_ids: Iterable[str] | None, url: str | None) -> None:
    """Refuse a build that is older than the system's source or that of these apps. None means all."""
    if url or not _is_built(layout):
        return
    build = _Build(layout)
    for part in build.parts(app_ids):
        if sign := build.sign_of_age(part):
            raise TaskkitError(sign, remedy=REBUILD_REMEDY)
        build.stamp(part)


def check_built_for(layout: Layout, tasks: Sequence[TaskRef], url: str | None) -> None:
    """A task that does not plainly list its apps may be about any."""
    are_known = all(task.apps or task.problem for task in tasks)
    check_built(layout, [app for task in tasks for app in task.apps] if are_known else None, url)


def signs_of_an_old_build(layout: Layout) -> list[str]:
    """One for each part of the simulator that has changed. Nothing is written."""
    if not _is_built(layout):
        return []
    build = _Build(layout)
    return [sign for part in build.parts(None) if (sign := build.sign_of_age(part))]


def _is_built(layout: Layout) -> bool:
    return layout.is_checkout and (layout.root / "dist" / "index.html").is_file()


class _Build:
    """Its parts are the apps, by id, and the system around them."""

    def __init__(self, layout: Layout) -> None:
        self._layout, self._apps, self._contents = layout, layout.apps(), Contents()
        page = layout.root / "dist" / "index.html"
        self._time = page.stat().st_mtime
        self._key = digest_of(str(layout.root), self._contents.of(page), str(self._time))
        self._files: dict[str, list[Path]] = {}

    def parts(self, app_ids: Iterable[str] | None) -> list[str]:
        wanted = self._apps.keys() if app_ids is None else self._apps.keys() & {*app_ids, _ANSWER_SHEET}
        return [*sorted(wanted), _SYSTEM]

    def sign_of_age(self, part: str) -> str | None:
        try:
            stamped = dict(json.loads(self._stamp_file(part).read_bytes()))
        except (OSError, ValueError, TypeError):
            return self._first_look(part)
        changed = sorted(stamped.items() ^ self._digests(part).items())
        return f"dist/ is older than {changed[0][0]}, which has changed since the build" if changed else None

    def stamp(self, part: str) -> None:
        if not self._stamp_file(part).exists():
            keep_in_cache(self._stamp_file(part), json.dumps(self._digests(part)))

    def _stamp_file(self, part: str) -> Path:
        return self._layout.cache_dir / "builds" / f"{digest_of(self._key, part)}.json"

    def _digests(self, part: str) -> dict[str, str]:
        return {self._layout.relative(file): self._contents.of(file) for file in self._sources(part)}

    def _sources(self, part: str) -> list[Path]:
        if part not in self._files:
            root = self._layout.root
            if part == _SYSTEM:
                found = [*_files_under(root / "os"), *root.glob("*.tsx"), *root.glob("*.css")]
            else:
                found = list(_files_under(self._apps[part].folder))
            self._files[part] = sorted(file for file in found if file.suffix in _SOURCES and file.is_file())
        return self._files[part]

    def _first_look(self, part: str) -> str | None:
        # Only a file that is newer can be blamed, so that building again always helps.
        newer = [file for file in self._sources(part) if file.stat().st_mtime > self._time]
        if newer and part in self._apps and (lack := self._lack(self._apps[part], newer)):
            folder = self._layout.relative(self._apps[part].folder)
            return f"dist/ is older than {folder}: the built simulator {lack}"
        if edited := next((file for file in newer if file.stat().st_mtime > self._edited_after), None):
            return f"dist/ is older than {self._layout.relative(edited)}, which was saved after the build"
        return None

    @cached_property
    def _edited_after(self) -> float:
        """A clone or a copy writes nearly all files at once, which says nothing of a build beside them."""
        times = sorted(file.stat().st_mtime for part in self.parts(None) for file in self._sources(part))
        copied = times[(len(times) - 1) * 9 // 10]
        is_built_here = self._time > copied + _SECONDS_TO_COPY
        return self._time if is_built_here else max(copied, self._time) + _SECONDS_TO_COPY

    @cached_property
    def _scripts(self) -> bytes:
        return b"\n".join(file.read_bytes() for file in (self._layout.root / "dist" / "assets").glob("*.js"))

    def _lack(self, app: App, newer: Sequence[Path]) -> str | None:
        manifest = app.folder / "manifest.ts"
        if not (manifest.is_file() and self._scripts):
            return None
        package = re.search(r"""packageName:\s*["'`]([\w.]+)""", read_text(manifest))
        # The id may be an everyday word, which other apps have too.
        if not re.search(re.escape((package[1] if package else app.id).encode()) + b"[\"'`]", self._scripts):
            return f"has no app {app.id}"
        code = (file for file in newer if file.suffix in _CODE and file != app.declaration_path)
        ids = [tag for file in code for tag in _TAG.findall(_COMMENT.sub(b"", file.read_bytes()))]
        ids = [each for each in ids if not each.startswith(b"system.")]  # every app shares these
        ids += self._declared_ids(app) if app.declaration_path in newer else []
        return next((f"has no {each.decode()}" for each in ids if each not in self._built_ids), None)

    @cached_property
    def _built_ids(self) -> set[bytes]:
        return set(re.findall(rb"""["'`]([\w.:-]+)(?=["'`])""", self._scripts))

    def _declared_ids(self, app: App) -> list[bytes]:
        """An app whose code never imports its declaration may declare what it does not have."""
        if not app.has_route_table and re.search(
            rb"""app: ?["'`]%s["'`]""" % re.escape(app.id.encode()), self._scripts
        ):
            with suppress(TaskkitError):
                declaration = app.declaration()
                states = [state for route in declaration.routes for state in route.ui_states]
                ids = [transition.id for transition in declaration.transitions]
                ids += [action.id for state in states for action in state.actions]
                return [each.encode() for each in ids if re.fullmatch(r"[\w.:-]+", each, re.ASCII)]
        return []


def _files_under(folder: Path) -> Iterator[Path]:
    for parent, folders, files in os.walk(folder):
        folders[:] = [name for name in folders if not _NOT_BUILT.search(name)]
        yield from (Path(parent, name) for name in files if not _NOT_BUILT.search(name))
