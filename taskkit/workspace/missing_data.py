"""Data files that an app lacks. A task on such an app may fail through no fault of its own."""

from __future__ import annotations

import json
from pathlib import Path

from taskkit.workspace.apps import App

_STAND_IN_BYTES = 400
_POINTER = b"version https://git-lfs"


def missing_data_files(app: App) -> list[Path]:
    """The files under its `data/` that are empty, hold only empty containers, or are Git LFS pointers."""
    files = (file for file in (app.folder / "data").rglob("*") if file.suffix.lower() in (".json", ".jsonl"))
    return sorted(file for file in files if file.stem != "defaults" and _is_stand_in(file))


def _is_stand_in(file: Path) -> bool:
    try:
        if file.stat().st_size > _STAND_IN_BYTES:
            return False
        content = file.read_bytes().strip()
        return not content or content.startswith(_POINTER) or _is_hollow(json.loads(content))
    except FileNotFoundError:  # a dangling link, as git-annex leaves
        return True
    except (OSError, ValueError):
        return False


def _is_hollow(value: object) -> bool:
    return all(map(_is_hollow, value.values())) if isinstance(value, dict) else value == []
