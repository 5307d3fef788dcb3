"""Edits of several files, made all together or not at all."""

from __future__ import annotations

import os
from contextlib import suppress
from pathlib import Path

from taskkit.base.errors import TaskkitError
from taskkit.base.files import write_atomic
from taskkit.workspace.layout import Layout


class Changes:
    """Nothing is written until `apply`. Reading a file gives what it will hold."""

    def __init__(self, layout: Layout) -> None:
        self._layout = layout
        self._before: dict[Path, bytes | None] = {}
        self._after: dict[Path, bytes | None] = {}

    def read(self, file: Path) -> bytes | None:
        if file not in self._before:
            self._before[file] = self._on_disk(file)
        return self._after.get(file, self._before[file])

    def write(self, file: Path, content: bytes | str | None) -> None:
        """None deletes the file."""
        self.read(file)
        self._after[file] = content.encode() if isinstance(content, str) else content

    def edits(self) -> list[tuple[Path, bytes | None, bytes | None]]:
        """Each file with its old and new content. Deletions come last, so that a crash loses nothing."""
        edits = [(file, self._before[file], new) for file, new in self._after.items()]
        return sorted((edit for edit in edits if edit[1] != edit[2]), key=lambda edit: edit[2] is None)

    def check_writable(self) -> None:
        for file, before, after in self.edits():
            folder = next(folder for folder in file.parents if folder.exists())
            is_replaced = before is not None and after is not None
            for place in (folder, file) if is_replaced else (folder,):
                if not os.access(place, os.W_OK):
                    name = self._layout.relative(place)
                    raise TaskkitError("it is read-only", file=name, remedy="Make it writable.")

    def copy_into(self, root: Path) -> None:
        """Make the edits in a copy of the workspace."""
        for file, _, content in self.edits():
            _put(root / file.relative_to(self._layout.root), content)

    def apply(self) -> None:
        for file, before in self._before.items():
            if self._on_disk(file) != before:
                raise TaskkitError(
                    "the file changed while the task was being proven, so nothing was moved",
                    file=self._layout.relative(file),
                    remedy="Run again.",
                )
        edits = self.edits()
        new_folders = {folder for file, _, _ in edits for folder in file.parents if not folder.exists()}
        try:
            for file, _, content in edits:
                _put(file, content)
        except BaseException:
            self._undo(new_folders)
            raise

    def _undo(self, new_folders: set[Path]) -> None:
        for file, before, after in reversed(self.edits()):
            if self._on_disk(file) == after:
                _put(file, before)
        for folder in sorted(new_folders, reverse=True):
            with suppress(OSError):
                folder.rmdir()

    def _on_disk(self, file: Path) -> bytes | None:
        try:
            return file.read_bytes()
        except (FileNotFoundError, NotADirectoryError):
            return None
        except OSError as error:
            raise TaskkitError(
                f"cannot read the file: {error.strerror}",
                file=self._layout.relative(file),
                remedy="Check its permissions.",
            ) from error


def _put(file: Path, content: bytes | None) -> None:
    try:
        if content is None:
            file.unlink(missing_ok=True)
        else:
            write_atomic(file, content, overwrite=file.exists())
    except OSError as error:
        raise TaskkitError(
            f"cannot change the file: {error.strerror}", file=file, remedy="Check its permissions."
        ) from error
