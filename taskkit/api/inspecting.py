"""Looking at an app: its screens, its state, its helpers, and a phone to try steps on."""

from __future__ import annotations

from pathlib import Path

from taskkit.inspection.screen import Screen, load_atlas
from taskkit.workspace.layout import find_layout


def describe_screen(
    app: str | Path, node: str | None = None, *, workspace: Path | str | None = None, url: str | None = None
) -> Screen:
    """A screen's actions and transitions, the ways to it and the tasks that use it. No browser is started.

    `node` is a screen's id, a route or an action, as `path` takes them; None is the home screen.
    What a cached crawl saw is added.
    """
    layout = find_layout(workspace)
    return load_atlas(layout, layout.resolve(app), url=url).screen(node)
