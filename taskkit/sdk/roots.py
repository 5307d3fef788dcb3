"""Where the paths that a task writes begin. Each function gives paths from the top of the state."""

from __future__ import annotations

import re
from collections.abc import Sequence

from taskkit.sdk.errors import TaskDefinitionError

_APP_PREFIX = re.compile(r"([A-Za-z_][\w-]*):(?!\s)\.?(.*)", re.DOTALL)


def split_app(path: str) -> tuple[str | None, str]:
    """The app and the rest of `app:path`. A colon further on is part of the path."""
    prefixed = _APP_PREFIX.fullmatch(path)
    return (prefixed[1], prefixed[2]) if prefixed else (None, path)


def in_app(path: str, apps: Sequence[str]) -> str:
    """For a path in the app of its prefix, else in the task's first app."""
    app, rest = split_app(path)
    if app is None and not apps:
        raise TaskDefinitionError(
            f"the path {path!r} is relative, but the task names no app",
            remedy='Set apps = ["<app id>"], or begin the path with "<app id>:".',
        )
    return f"apps.{app or apps[0]}.{rest.lstrip('.')}"


def of_criterion(path: str, apps: Sequence[str]) -> str:
    """For a key of `criteria`."""
    return path if _is_absolute(path) else in_app(path, apps)


def of_expected_change(path: str, apps: Sequence[str]) -> str:
    """For an entry of `expected_changes`, which names its app first unless there is only one."""
    if _is_absolute(path):
        return path
    if split_app(path)[0] or (len(apps) == 1 and not path.startswith(f"{apps[0]}.")):
        return in_app(path, apps)
    return f"apps.{path}"


def _is_absolute(path: str) -> bool:
    return path.startswith(("apps.", "os."))
