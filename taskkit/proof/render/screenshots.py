"""Screenshots for a page that must stand alone. A report may come from elsewhere, and name any file."""

from __future__ import annotations

from pathlib import Path

from taskkit.phone.window import as_data_url
from taskkit.workspace.layout import find_layout

MAX_IMAGE_BYTES = 4 << 20
MAX_TOTAL_BYTES = 64 << 20
_PNG_SIGNATURE = b"\x89PNG\r\n\x1a\n"


class _LeftOut(Exception):
    """Why a screenshot is not in the page."""


class Screenshots:
    """Inlines PNG files of the workspace and of its cache, and no others."""

    def __init__(self, root: Path) -> None:
        self._root = root
        self._folders = (root.resolve(), find_layout(root).cache_dir.resolve())
        self._room = MAX_TOTAL_BYTES

    def inlined(self, name: str) -> tuple[str | None, str | None]:
        """Its data URL, or else why there is none."""
        try:
            return as_data_url(self._read(name)), None
        except _LeftOut as why:
            return None, str(why)

    def data_url(self, name: str) -> str | None:
        return self.inlined(name)[0]

    def _read(self, name: str) -> bytes:
        try:
            file = (self._root / name).resolve()
            if not any(file.is_relative_to(folder) for folder in self._folders):
                raise _LeftOut("is left out, because it lies outside the workspace and its cache")
            if not file.is_file():
                raise _LeftOut("is missing")
            with file.open("rb") as stream:
                data = stream.read(MAX_IMAGE_BYTES + 1)
        except (OSError, ValueError, RuntimeError):
            raise _LeftOut("cannot be read") from None
        if file.suffix.lower() != ".png" or not data.startswith(_PNG_SIGNATURE):
            raise _LeftOut("is left out, because it is not a PNG file")
        if len(data) > MAX_IMAGE_BYTES:
            raise _LeftOut(f"is left out, because it is larger than {MAX_IMAGE_BYTES >> 20} MiB")
        if len(data) > self._room:
            raise _LeftOut(f"is left out, because a page holds at most {MAX_TOTAL_BYTES >> 20} MiB of them")
        self._room -= len(data)
        return data
