"""A copy of a workspace's code to try edits on. All else is linked, and the cache is shared."""

from __future__ import annotations

import inspect
import shutil
import tempfile
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from dataclasses import replace
from pathlib import Path

from taskkit.base.errors import TaskkitError
from taskkit.proof.repair.edits import Edit
from taskkit.workspace.conventions import conventions_of
from taskkit.workspace.layout import Layout


class Shadow:
    def __init__(self, real: Layout, root: Path) -> None:
        self.layout = replace(real, root=root)
        self.originals: dict[str, bytes] = {}
        """Of each file that an edit was tried on. A new one is empty."""
        self._edited: dict[tuple[str, bytes], bytes] = {}
        own = {each.folder.relative_to(real.root).parts[0] for each in conventions_of(real).task_roots}
        for entry in (each for each in real.root.iterdir() if each.name != "__pycache__"):
            if entry.name in own and entry.is_dir():
                shutil.copytree(entry, root / entry.name, ignore=shutil.ignore_patterns("__pycache__"))
            elif entry.suffix == ".py":
                shutil.copyfile(entry, root / entry.name)
            else:
                (root / entry.name).symlink_to(entry.resolve())
        self.package = "bench_env.task" if real.is_checkout else "taskkit.sdk"
        """From which edited code imports its helpers."""

    def files_with(self, edits: Sequence[Edit]) -> dict[str, bytes]:
        """Each edited file, from its original. Raises if an edit cannot be made, or changes nothing."""
        files: dict[str, bytes] = {}
        for edit in edits:
            before = files.get(edit.file) or self._original(edit.file)
            files[edit.file] = self._applied(edit, before)
            if files[edit.file] == before:
                raise TaskkitError("the place to edit is not written out in the class")
            # A checkout's tasks import nothing of taskkit.
            if edit.helpers and self.layout.is_checkout:
                helpers = Path(inspect.getfile(edit.helpers))
                name = f"{self.package.replace('.', '/')}/{helpers.name}"
                files |= {} if self._original(name) else {name: helpers.read_bytes()}
        return files

    def take(self, edits: Sequence[Edit]) -> None:
        """These, and no others."""
        for name, content in (self.originals | self.files_with(edits)).items():
            file = self.layout.root / name
            file.write_bytes(content)
            # Python takes a compiled file for current by its second and its size.
            shutil.rmtree(file.parent / "__pycache__", ignore_errors=True)

    def _applied(self, edit: Edit, source: bytes) -> bytes:
        """Each round makes all the edits that were kept once more, and parsing is slow."""
        if (key := (repr(edit), source)) not in self._edited:
            self._edited[key] = edit.applied(source)
        return self._edited[key]

    def _original(self, name: str) -> bytes:
        file = self.layout.root / name
        if not file.resolve().is_relative_to(self.layout.root):
            raise TaskkitError(f"{name} lies outside the folders of the suites")
        return self.originals.setdefault(name, file.read_bytes() if file.exists() else b"")


@contextmanager
def shadow_of(layout: Layout) -> Iterator[Shadow]:
    with tempfile.TemporaryDirectory(prefix="taskkit-fix-") as folder:
        yield Shadow(layout, Path(folder).resolve())
