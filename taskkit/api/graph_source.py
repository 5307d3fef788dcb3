"""The one place that turns the options of a command into a graph."""

from __future__ import annotations

import warnings
from pathlib import Path
from typing import TYPE_CHECKING, Literal, TypedDict

from taskkit.base.errors import TaskkitError

if TYPE_CHECKING:
    from taskkit.nav.model import NavGraph
    from taskkit.workspace.apps import App
    from taskkit.workspace.layout import Layout


class DataWarning(UserWarning):
    """A graph in data mode is less complete or less certain than it could be."""


class GraphOptions(TypedDict, total=False):
    """The keywords of `load_graph`."""

    rules: Literal["analyzer", "runtime"]
    data: str | Path | bool | None
    data_limit: int | None
    crawled: bool
    url: str | None


def load_graph(
    layout: Layout,
    app: App,
    *,
    rules: Literal["analyzer", "runtime"] = "analyzer",
    data: str | Path | bool | None = None,
    data_limit: int | None = None,
    crawled: bool = False,
    url: str | None = None,
) -> NavGraph:
    """The app's graph. `crawled` adds the undeclared moves that a crawl confirmed.

    `data` binds it to entities: those of "defaults" (or True), of the "simulator", or of a JSON file.
    `data_limit` takes only the first items of each data source.
    """
    if data_limit is not None and not data:
        raise TaskkitError("a data limit needs data", remedy="Add --data, or leave --data-limit out.")
    if data_limit is not None and data_limit < 1:
        raise TaskkitError(f"the data limit is {data_limit}", remedy="Give 1 or more, or none to bind all.")
    if crawled:
        from taskkit.appmodel.crawl.cache import crawled_graph

        declared = app.graph(rules=rules) if app.declaration_path or app.error else None
        graph = crawled_graph(layout, app, declared, url)
    else:
        graph = app.graph(rules=rules)
    return _bound(graph, layout, app, data, data_limit, url) if data else graph


def _bound(
    graph: NavGraph, layout: Layout, app: App, source: str | Path | bool, limit: int | None, url: str | None
) -> NavGraph:
    from taskkit.nav.data.bound_graph import bind_graph
    from taskkit.workspace.app_data import app_data

    data = app_data(layout, app, "defaults" if isinstance(source, bool) else source, url)
    transitions = app.declaration().transitions if app.declaration_path else []
    bound = bind_graph(
        graph, transitions, data.values, source=data.source, limit=limit, warnings=data.warnings
    )
    for warning in bound.data.warnings if bound.data else ():
        warnings.warn(f"{app.id}: {warning}", DataWarning, stacklevel=4)
    return bound
