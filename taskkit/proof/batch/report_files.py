"""Writing a run as JUnit XML and as HTML, over nothing but an earlier report."""

from __future__ import annotations

import os
import re
from dataclasses import dataclass
from pathlib import Path

from taskkit.base.errors import TaskkitError
from taskkit.base.files import write_atomic
from taskkit.proof.report import Validation

_OURS = re.compile(rb'<testsuites name="taskkit validate"|<title>Proof of [^<]* taskkit</title>')
_HEAD_BYTES = 4096


@dataclass(frozen=True)
class ReportFiles:
    junit: Path | str | None
    html: Path | str | None

    def __post_init__(self) -> None:
        """Refuse now what could not be written after the run."""
        files = [Path(file) for file in (self.junit, self.html) if file is not None]
        if len({file.resolve() for file in files}) < len(files):
            raise TaskkitError("both reports would go to one file", file=files[0], remedy="Name two.")
        for file in files:
            _check(file)

    def write(self, validation: Validation, root: Path) -> None:
        if self.junit is not None:
            from taskkit.proof.render.junit import junit_of

            _write(Path(self.junit), junit_of(validation))
        if self.html is not None:
            from taskkit.proof.render.html import html_of

            _write(Path(self.html), html_of(validation, root))


def _write(file: Path, text: str) -> None:
    _check(file)
    write_atomic(file, text, overwrite=True)


def _check(file: Path) -> None:
    if os.path.lexists(file) and not _is_replaceable(file):
        raise TaskkitError(
            "this exists, and is no report of taskkit's", file=file, remedy="Name another file, or remove it."
        )
    folder = next(parent for parent in file.absolute().parents if os.path.lexists(parent))
    if not folder.is_dir() or not os.access(folder, os.W_OK):
        raise TaskkitError(f"cannot write in {folder}", file=file, remedy="Name a file in a writable folder.")


def _is_replaceable(file: Path) -> bool:
    """An empty file, as `mktemp` makes, has nothing to lose."""
    if not file.is_file() or not os.access(file, os.R_OK):
        return False
    with file.open("rb") as stream:
        head = stream.read(_HEAD_BYTES)
    return not head or bool(_OURS.search(head))
