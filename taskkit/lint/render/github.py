"""Findings as the workflow commands that GitHub Actions turns into annotations."""

from __future__ import annotations

import os
from pathlib import Path

from taskkit.lint.report import Finding

_LEVELS = {"error": "error", "warning": "warning", "convention": "notice"}
_DATA_ESCAPES = {"%": "%25", "\r": "%0D", "\n": "%0A"}
_IN_MESSAGE = str.maketrans(_DATA_ESCAPES)
_IN_PROPERTY = str.maketrans({**_DATA_ESCAPES, ":": "%3A", ",": "%2C"})


def annotation(finding: Finding, root: Path) -> str:
    # GitHub names files from the repository, of which the workspace may be a subfolder.
    repository, path = Path(os.environ.get("GITHUB_WORKSPACE") or root).resolve(), root / finding.file
    properties = {
        "file": path.relative_to(repository).as_posix() if path.is_relative_to(repository) else finding.file,
        "line": finding.line,
        "col": finding.column,
        "title": f"{finding.rule} {finding.name}",
    }
    listed = ",".join(
        f"{key}={str(value).translate(_IN_PROPERTY)}" for key, value in properties.items() if value
    )
    return f"::{_LEVELS[finding.severity]} {listed}::{finding.message.translate(_IN_MESSAGE)}"
