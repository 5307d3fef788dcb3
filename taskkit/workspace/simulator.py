"""Which simulator a workspace uses."""

from __future__ import annotations

from collections.abc import Iterator
from contextlib import contextmanager

from taskkit.base.errors import TaskkitError
from taskkit.phone.chromium import find_chromium
from taskkit.phone.server import Site, serve
from taskkit.workspace.apps import App
from taskkit.workspace.bundled_site import bundled_site
from taskkit.workspace.checkout_needs import DIST_REMEDY, EXTRA_REMEDY, missing_modules
from taskkit.workspace.layout import Layout


def runnable_app(layout: Layout, name: str) -> App:
    """The workspace's app of that name, or the one that a declaration's path belongs to."""
    app = layout.resolve(name)
    owners = (own for own in layout.apps().values() if own.folder.resolve() == app.folder.resolve())
    return next(owners, None) or layout.app(app.id)


def simulator_site(layout: Layout) -> Site:
    """The checkout's built simulator, or the bundled phone with the workspace's apps."""
    if not layout.is_checkout:
        return bundled_site(layout.apps())
    dist = layout.root / "dist"
    if not (dist / "index.html").is_file():
        raise TaskkitError("the checkout has no built simulator", file=dist, remedy=DIST_REMEDY)
    return Site(mounts={"/": dist})


@contextmanager
def running_simulator(layout: Layout, url: str | None) -> Iterator[str]:
    if url:
        yield url
    else:
        with serve(simulator_site(layout)) as served:
            yield served


def check_can_run_tasks(layout: Layout, url: str | None, *, browser: bool = True) -> None:
    """Refuse at once, with the remedy, what would otherwise fail in a worker."""
    if browser:
        find_chromium()
    if layout.is_checkout:
        if missing := missing_modules():
            raise TaskkitError(f"the checkout's bench_env needs {', '.join(missing)}", remedy=EXTRA_REMEDY)
        if not url:
            simulator_site(layout)
