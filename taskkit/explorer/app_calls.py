"""The calls of the graph and of its screens. One that starts a job gives the job's id."""

from __future__ import annotations

from collections.abc import Callable
from typing import Any, Literal
from urllib.parse import quote

from taskkit.api.crawl import crawl_app
from taskkit.api.inspection.visual import overlays, screen_crawl
from taskkit.api.inspection.visual.graph_view import GraphView, centre_of, graph_view
from taskkit.api.lint import lint_paths
from taskkit.api.machine_checks import check_graphviz
from taskkit.api.new_task import new_task
from taskkit.appmodel.crawl.cache import RESULT_KEY, graph_with_crawl
from taskkit.appmodel.crawl.record import Crawl
from taskkit.base.errors import TaskkitError
from taskkit.base.files import read_text
from taskkit.explorer.jobs import Job
from taskkit.explorer.server_state import ServerState
from taskkit.nav.model import NavGraph
from taskkit.proof.render.screenshots import Screenshots
from taskkit.workspace.apps import App


def workspace(server: ServerState) -> dict[str, Any]:
    apps = [
        {"id": app.id, "name": app.name, "declared": app.declaration_path is not None}
        for app in server.apps().values()
    ]
    return {"name": server.layout.root.name, "root": server.layout.root, "apps": apps}


def graph(
    server: ServerState, app: str, by: Literal["state", "route"], around: str | None = None
) -> GraphView | None:
    """None for an app that has neither a declaration nor a crawl."""
    chosen = server.app(app)
    edition = server.app_edition(chosen)
    loaded = server.kept(("graph", app), edition, lambda: _graph(server, chosen))
    if loaded is None:
        return None
    centre = centre_of(loaded, by == "route", around)
    try:
        return server.kept(
            ("view", app, by), (edition, centre), lambda: graph_view(loaded, by == "route", centre)
        )
    except FileNotFoundError:
        raise TaskkitError("the graph needs the `dot` program", remedy=check_graphviz().remedy) from None


def _graph(server: ServerState, app: App) -> NavGraph | None:
    declared = app.graph() if app.declaration_path or app.error else None
    crawl = server.journal(app).get(RESULT_KEY, Crawl) if server.has_crawls(app) else None
    return graph_with_crawl(app.id, declared, crawl) if crawl else declared


def overlay(
    server: ServerState, app: str, kind: Literal["crawl", "lint", "coverage"]
) -> overlays.Overlay | None:
    """None for a crawl that is still to be made."""
    chosen = server.app(app)
    atlas = server.atlas(chosen)
    if kind == "crawl":
        return overlays.crawl_overlay(atlas.crawl) if atlas.crawl else None
    if kind == "coverage":
        return overlays.coverage_overlay(atlas.graph, atlas.uses)
    return overlays.lint_overlay(
        atlas.graph, lint_paths(chosen.folder, workspace=server.layout.root).findings
    )


def crawl(server: ServerState, app: str) -> int:
    chosen = server.app(app)

    def work(job: Job) -> None:
        crawl_app(chosen.id, workspace=server.layout.root, url=server.url, progress=job.report)

    return server.jobs.start(
        f"Crawl {app}", "proving", work, f"#/graph/{quote(app, safe='')}?overlay=crawl"
    ).id


def screen(server: ServerState, app: str, screen: str) -> dict[str, Any]:
    found = server.atlas(server.app(app)).screen(screen)
    picture = found.screenshot and Screenshots(server.layout.root).data_url(found.screenshot)
    return found.model_dump() | {"screenshot": picture}


def visit(server: ServerState, app: str, screen: str) -> int:
    """Photograph a screen, then try its actions one by one."""
    chosen = server.app(app)
    declared = chosen.graph()
    node = declared.node(screen)

    def work(job: Job) -> screen_crawl.Visit:
        server.viewer.renew_if_edited([chosen.id])
        given = (declared, server.journal(chosen), screen)
        seen = server.viewer.run(screen_crawl.photograph, *given)
        for position, action in enumerate(node.actions if seen.way else ()):
            job.show(seen.model_copy(deep=True))
            job.report(f"action {position + 1}/{len(node.actions)} {action.id}")
            seen.actions.append(server.viewer.run(screen_crawl.try_action, *given, position))
        return seen

    return server.jobs.start(f"Look at {node.description or screen}", "looking", work).id


def make_task(server: ServerState, app: str, action: str) -> int:
    chosen = server.app(app)

    def work(job: Job) -> dict[str, Any]:
        root = server.layout.root
        made = new_task(chosen.id, actions=[action], workspace=root, url=server.url, progress=job.report)
        if not made.tasks:
            raise TaskkitError(made.skipped[0].reason, remedy="You can record a task for it instead.")
        task = made.tasks[0]
        job.link = None if task.rejected else f"#/task/{quote(task.id, safe='')}"
        return {"task": task, "code": read_text(root / task.file)}

    return server.jobs.start(f"Make a task of {action}", "proving", work).id


CALLS: list[Callable[..., object]] = [workspace, graph, overlay, crawl, screen, visit, make_task]
