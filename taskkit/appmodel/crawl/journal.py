"""A crawl's finished entries, on disk as they come, so that an interrupted crawl resumes."""

from __future__ import annotations

import hashlib
from collections.abc import Awaitable, Callable
from contextlib import suppress
from pathlib import Path
from typing import TypeVar

from pydantic import BaseModel

from taskkit.base.errors import TaskkitError
from taskkit.base.files import write_atomic

Entry = TypeVar("Entry", bound=BaseModel)


class Journal:
    """One file an entry. The folder is named after all that the entries depend on."""

    def __init__(self, folder: Path) -> None:
        self.folder = folder

    def get(self, key: str, model: type[Entry]) -> Entry | None:
        """None if there is no such entry. A damaged one is simply made again."""
        try:
            return model.model_validate_json(self.entry_file(key).read_bytes())
        except (OSError, ValueError):
            return None

    def put(self, key: str, entry: BaseModel) -> None:
        write_atomic(self.entry_file(key), entry.model_dump_json(), overwrite=True)

    def offer(self, key: str, entry: Entry) -> Entry:
        """Keeps it, unless the cache is read-only or JSON cannot hold its text."""
        with suppress(TaskkitError, ValueError):
            self.put(key, entry)
        return entry

    async def once(self, key: str, model: type[Entry], make: Callable[[], Awaitable[Entry]]) -> Entry:
        """The entry of that key, made and kept first if there is none."""
        entry = self.get(key, model)
        if entry is None:
            entry = await make()
            self.put(key, entry)
        return entry

    def entry_file(self, key: str) -> Path:
        return self._file("entries", key, ".json")

    def screenshot_file(self, key: str) -> Path:
        return self._file("screenshots", key, ".png")

    def _file(self, kind: str, key: str, suffix: str) -> Path:
        # Keys hold routes and labels, which make no safe file names.
        return self.folder / kind / (hashlib.sha256(key.encode(errors="replace")).hexdigest()[:20] + suffix)
