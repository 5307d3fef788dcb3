"""Fixing files on disk, and the diff of what changed."""

from __future__ import annotations

import difflib
import io
from collections import Counter, defaultdict
from collections.abc import Iterable
from contextlib import suppress
from pathlib import Path

from taskkit.base.errors import TaskkitError
from taskkit.base.files import MAX_FILE_BYTES, rewrite
from taskkit.lint.engine import Hit
from taskkit.lint.files import named_python_files, task_files
from taskkit.lint.fixes import apply_fixes
from taskkit.lint.project import Project
from taskkit.lint.report import FileChange
from taskkit.lint.rule import Fix


class Editor:
    """Made before the files are linted, so that it can tell if one changes meanwhile."""

    def __init__(self, project: Project, *, write: bool) -> None:
        self.notes: list[str] = []
        self._layout = project.layout
        self._write = write
        self._original: dict[Path, bytes] = {}
        for file in {*task_files(project), *named_python_files(project)}:
            with suppress(OSError), file.open("rb") as stream:
                self._original[file.resolve()] = stream.read(MAX_FILE_BYTES + 1)
        self._current = dict(self._original)
        self._fixes: Counter[Path] = Counter()

    def apply(self, hits: Iterable[Hit]) -> bool:
        """Whether anything changed."""
        by_file: dict[Path, list[Fix]] = defaultdict(list)
        for hit in hits:
            if hit.fix:
                by_file[hit.path.resolve()].append(hit.fix)
        before = self._fixes.total()
        self.notes = []
        for file, fixes in by_file.items():
            try:
                self._fix(file, fixes)
            except TaskkitError as error:
                self.notes.append(f"{self._layout.relative(file)} was not fixed: {error.message}")
        return self._fixes.total() > before

    def changes(self) -> list[FileChange]:
        names = {file: self._layout.relative(file) for file in sorted(self._fixes)}
        return [
            FileChange(
                file=name,
                fixes=self._fixes[file],
                diff=file_diff(name, self._original[file], self._current[file]),
            )
            for file, name in names.items()
        ]

    def _fix(self, file: Path, fixes: list[Fix]) -> None:
        if file not in self._current:
            raise TaskkitError("it is not a Python file of the suites or of the named paths")
        source = self._current[file]
        fixed, count = apply_fixes(source, fixes)
        if fixed == source:
            raise TaskkitError("no fix could be applied without touching other code or comments")
        if self._write:
            rewrite(file, source, fixed)
        self._current[file] = fixed
        self._fixes[file] += count


def file_diff(name: str, before: bytes, after: bytes) -> str:
    """As `git apply` takes it: only LF ends a line, and a CR before it belongs to the line."""
    old, new = (
        list(io.StringIO(source.decode(errors="replace"), newline="\n")) for source in (before, after)
    )
    # The tab tells `patch` where a name with spaces ends.
    label = f"{name}\t" if " " in name else name
    lines = difflib.unified_diff(old, new, f"a/{label}", f"b/{label}")
    return "".join(
        line if line.endswith("\n") else f"{line}\n\\ No newline at end of file\n" for line in lines
    )
