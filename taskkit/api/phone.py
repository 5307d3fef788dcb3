"""`phone`."""

from __future__ import annotations

from contextlib import AbstractContextManager
from pathlib import Path

from taskkit.phone.server import serve
from taskkit.workspace.builds import check_built
from taskkit.workspace.layout import find_layout
from taskkit.workspace.simulator import simulator_site


def serve_phone(*, port: int = 0, workspace: Path | str | None = None) -> AbstractContextManager[str]:
    """Serve the workspace's simulator on loopback while the block runs, and give its URL."""
    layout = find_layout(workspace)
    check_built(layout, None, None)
    return serve(simulator_site(layout), port)
