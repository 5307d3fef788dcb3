"""Arguments that mean the same in every tool."""

from __future__ import annotations

import os
from pathlib import Path
from typing import Annotated

from pydantic import Field

from taskkit.base.errors import TaskkitError
from taskkit.workspace.layout import Layout

App = Annotated[str, Field(description="An app's id, from list_apps.")]
Offset = Annotated[int, Field(ge=0, description="A `next_offset` of an earlier reply.")]
Words = Annotated[str | None, Field(description="Keep only what holds each of these words.")]
Seeds = Annotated[int, Field(ge=1, le=100, description="Prove on the seeds 0 to this - 1.")]


def check_inside(layout: Layout, *names: str | None, to_run: bool = False) -> None:
    """Refuse a name that is the path of something outside the workspace and its cache.

    What a link in the workspace leads to may be read, and not be run.
    """
    for name in filter(None, names):
        if "\0" in name:
            raise TaskkitError(f"{name!r} is no name or path", remedy="Leave the null character out.")
        named = layout.root / os.path.expanduser(name)  # noqa: PTH111 (that raises on an unknown user)
        places = [Path(os.path.realpath(named)), *([] if to_run or ".." in named.parts else [named])]
        if not any(
            place.is_relative_to(home) for place in places for home in (layout.root, layout.cache_dir)
        ):
            raise TaskkitError(
                f"{name} is outside the workspace", remedy=f"Give an id, or a path inside {layout.root}."
            )
