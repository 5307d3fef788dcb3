"""The data folders that ship with taskkit."""

from __future__ import annotations

from pathlib import Path
from typing import Literal

PACKAGE = Path(__file__).resolve().parent.parent


def bundled(folder: Literal["schemas", "apps_nav", "generators", "webapp"]) -> Path:
    """Inside the package when installed from a wheel, beside it in a clone."""
    installed = PACKAGE / "_data" / folder
    return installed if installed.is_dir() else PACKAGE.parent / folder
