"""A copy of a workspace's code to try edits on. All else is linked, and the cache is shared."""

from __future__ import annotations

import shutil
import tempfile
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from dataclasses import replace
from pathlib import Path

from taskkit.base.errors import TaskkitError
from taskkit.proof.repair.edits import Edit, RefuseGuesses
from taskkit.sdk import guesses
from taskkit.workspace.conventions import conventions_of
from taskkit.workspace.layout import Layout


class Shadow:
    def __init__(self, real: Layout, root: Path) -> None:
        self.layout = replace(real, root=root)
        self.originals: dict[str, bytes] = {}
        """Of each file that an edit was tried on. A new one is empty."""
        own = {each.folder.relative_to(real.root).parts[0] for each in conventions_of(real).task_roots}
        for entry in (each for each in real.root.iterdir() if each.name != "__pycache__"):
            if entry.name in own and entry.is_dir():
                shutil.copytree(entry, root / entry.name, ignore=shutil.ignore_patterns("__pycache__"))
            elif entry.suffix == ".py":
                shutil.copyfile(entry, root / entry.name)
            else:
                (root / entry.name).symlink_to(entry.resolve())
        self.guesses = "bench_env.task.guesses" if real.is_checkout else "taskkit.sdk.guesses"

    def files_with(self, edits: Sequence[Edit]) -> dict[str, bytes]:
        """Each edited file, from its original. Raises if an edit cannot be made, or changes nothing."""
        files: dict[str, bytes] = {}
        for edit in edits:
            before = files.get(edit.file) or self._original(edit.file)
            files[edit.file] = edit.applied(before)
            if files[edit.file] == before:
                raise TaskkitError("the place to edit is not written out in the class")
            # A checkout's tasks import nothing of taskkit.
            if isinstance(edit, RefuseGuesses) and self.layout.is_checkout:
                name, copy = self.guesses.replace(".", "/") + ".py", Path(guesses.__file__).read_bytes()
                files |= {} if self._original(name) else {name: copy}
        return files

    def take(self, edits: Sequence[Edit]) -> None:
        """These, and no others."""
        for name, content in (self.originals | self.files_with(edits)).items():
            file = self.layout.root / name
            file.write_bytes(content)
            # Python takes a compiled file for current by its second and its size.
            shutil.rmtree(file.parent / "__pycache__", ignore_errors=True)

    def _original(self, name: str) -> bytes:
        file = self.layout.root / name
        if not file.resolve().is_relative_to(self.layout.root):
            raise TaskkitError(f"{name} lies outside the folders of the suites")
        return self.originals.setdefault(name, file.read_bytes() if file.exists() else b"")


@contextmanager
def shadow_of(layout: Layout) -> Iterator[Shadow]:
    with tempfile.TemporaryDirectory(prefix="taskkit-fix-") as folder:
        yield Shadow(layout, Path(folder).resolve())
