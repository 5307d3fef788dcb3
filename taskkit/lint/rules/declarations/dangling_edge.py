from __future__ import annotations

from collections.abc import Iterator

from taskkit.base.jsonfile import KeyPath
from taskkit.lint.apps.declared import DeclaredApp
from taskkit.lint.rule import Problem, rule
from taskkit.lint.rules.declarations._examples import HELP, HOME, notes
from taskkit.nav import analyzer_rules
from taskkit.nav.health import Dangling


@rule(
    "TK101",
    "dangling-edge",
    "error",
    DeclaredApp,
    bad=notes(HOME, HELP, transition="id: 'help.open', from: '/', to: '/halp'"),
    good=notes(HOME, HELP, transition="id: 'help.open', from: '/', to: '/help'"),
)
def check(app: DeclaredApp) -> Iterator[Problem]:
    """A transition starts or ends on a screen that is not declared.

    No path can be planned over such an edge, and the screen that was meant may be left unreachable.
    """
    if not app.health.dangling:
        return
    starts: dict[tuple[str, str], KeyPath] = {}
    for keys, transition, origin in app.origins():
        for start in analyzer_rules.sources(origin, app.screens):
            starts.setdefault((transition.id, start.id), keys)
    ends: dict[tuple[str, str | None], KeyPath] = {}
    for branch in app.branches():
        key = "search" if branch.to in app.screens.routes and branch.written.search else "to"
        ends.setdefault((branch.transition.id, branch.to), (*branch.keys, key))
    for edge in app.health.dangling:
        keys = starts.get((edge.id, edge.source), ("transitions",))
        if "source" not in edge.missing:
            keys = ends.get((edge.id, _path(edge.target)), keys)
        source, target = (end.removesuffix("#missing-route") for end in (edge.source, edge.target))
        faults = " and ".join(f"its {end} is no declared {_kind(getattr(edge, end))}" for end in edge.missing)
        yield app.problem(
            keys,
            f"{edge.id} {source} {target}",
            f"the transition {edge.id} leads from {source} to {target}, but {faults}",
            ". ".join(_remedy(app, edge, end) for end in edge.missing) + ".",
        )


def _path(screen: str) -> str:
    return screen.removesuffix("#missing-route").partition("?")[0]


def _kind(screen: str) -> str:
    return "route" if screen.endswith("#missing-route") else "state"


def _remedy(app: DeclaredApp, edge: Dangling, end: str) -> str:
    screen: str = getattr(edge, end)
    fields = "`from`" if end == "source" else "`to` and `search`"
    if states := app.screens.of_state_id.get(_path(screen)):
        return f"A state's id cannot stand for it: write {states[0].id} as a path and a search in {fields}"
    if end in edge.nearest:
        return f"Declare the {end} {_kind(screen)}, or name the nearest one in {fields}: {edge.nearest[end]}"
    return f"Declare the route {_path(screen)}, or correct {fields}"
