"""A short key for all that decides how an app behaves: its own files and the simulator's."""

from __future__ import annotations

import hashlib
import re
from collections.abc import Iterator, Sequence
from http.client import HTTPException
from pathlib import Path
from urllib.parse import urljoin, urlsplit
from urllib.request import HTTPHandler, HTTPSHandler, OpenerDirector

from taskkit.base.errors import TaskkitError
from taskkit.base.files import MAX_FILE_BYTES
from taskkit.base.resources import PACKAGE, bundled
from taskkit.workspace.apps import App
from taskkit.workspace.layout import Layout

# Pictures, sounds and fonts are most of a simulator's bytes and none of its behaviour: their size stands in.
_MEDIA = {
    ".avif", ".gif", ".jpeg", ".jpg", ".m4a", ".mp3", ".mp4", ".ogg", ".otf", ".png", ".ttf", ".wav", ".webm",
    ".webp", ".woff", ".woff2",
}  # fmt: skip
_NO_PART = {"cli", "explorer", "lint", "mcp", "pytest_plugin", "rl", "scaffold"}
_FETCH_SECONDS = 10
_SCRIPT = re.compile(rb"""<script[^>]+src=["']([^"']+)""")


def fingerprint_of(layout: Layout, app: App, url: str | None, also: Sequence[Path] = ()) -> str:
    digest = hashlib.sha256()
    simulator = [] if url else [_simulator_folder(layout)]
    for folder in (app.folder, *simulator, *also):
        for part in _folder_content(folder):
            digest.update(part)
    for part in _served_content(url) if url else ():
        digest.update(part)
    return digest.hexdigest()[:16]


class Contents:
    """Digests of files and folders, each read once however often it is asked for."""

    def __init__(self) -> None:
        self._known: dict[Path, str] = {}

    def of(self, path: Path) -> str:
        """All the bytes of a file, the names in a folder, or that there is no such thing."""
        if path not in self._known:
            try:
                if path.is_dir():
                    names = (entry.name for entry in path.iterdir() if not _is_hidden(entry.name))
                    self._known[path] = digest_of(*sorted(names))
                elif path.is_file():
                    with path.open("rb") as stream:
                        self._known[path] = hashlib.file_digest(stream, "sha256").hexdigest()[:32]
            except OSError:
                pass
        return self._known.setdefault(path, "missing")

    def of_tree(self, folder: Path) -> str:
        key = folder / "**"
        if key not in self._known:
            self._known[key] = digest_of(*_folder_content(folder))
        return self._known[key]

    def of_taskkit(self) -> str:
        """The code that runs and judges tasks. The faces, the linter and the bundled data are no part."""
        names = sorted(entry.name for entry in PACKAGE.iterdir() if (entry / "__init__.py").is_file())
        return digest_of(*(self.of_tree(PACKAGE / name) for name in names if name not in _NO_PART))

    def of_simulator(self, layout: Layout, url: str | None) -> str:
        return digest_of(*_served_content(url)) if url else self.of_tree(_simulator_folder(layout))


def digest_of(*parts: str | bytes) -> str:
    digest = hashlib.sha256()
    for part in parts:
        digest.update(part.encode(errors="backslashreplace") if isinstance(part, str) else part)
        digest.update(b"\0")
    return digest.hexdigest()[:32]


def digest_of_content(content: bytes) -> str:
    """What `Contents.of` gives for a file that holds this."""
    return hashlib.sha256(content).hexdigest()[:32]


def _simulator_folder(layout: Layout) -> Path:
    return layout.root / "dist" if layout.is_checkout else bundled("webapp") / "phone"


def _is_hidden(name: str) -> bool:
    return name.startswith((".", "__pycache__"))


def _folder_content(folder: Path) -> Iterator[bytes]:
    for file in sorted(folder.rglob("*")):
        name = file.relative_to(folder)
        if file.is_file() and not any(map(_is_hidden, name.parts)):
            yield f"\0{name.as_posix()}\0{file.stat().st_size}\0".encode(errors="replace")
            if file.suffix.lower() not in _MEDIA:
                yield file.read_bytes()


def _served_content(url: str) -> Iterator[bytes]:
    """The page and the scripts of its own origin. A built simulator names all else by content."""
    page = _fetch(url)
    yield page
    for source in _SCRIPT.findall(page):
        address = urljoin(url, source.decode(errors="replace"))
        if urlsplit(address)[:2] == urlsplit(url)[:2]:
            yield _fetch(address)


def _fetch(url: str) -> bytes:
    opener = OpenerDirector()  # no proxy and no redirect: only the simulator is asked
    opener.add_handler(HTTPHandler())
    opener.add_handler(HTTPSHandler())
    try:
        response = opener.open(url, timeout=_FETCH_SECONDS)
        if response is None:
            raise ValueError("it is no http address")
        with response:
            return bytes(response.read(MAX_FILE_BYTES))
    except (OSError, ValueError, HTTPException) as error:
        raise TaskkitError(
            f"cannot open the simulator at {url}: {getattr(error, 'reason', error)}",
            remedy="Start the simulator, or check its address.",
        ) from error
