"""Every part of a declaration that has fields of its own."""

from __future__ import annotations

from collections.abc import Iterator

from pydantic import BaseModel

from taskkit.base.jsonfile import KeyPath
from taskkit.lint.apps.declared import DeclaredApp
from taskkit.nav.declaration import Origin


def parts(app: DeclaredApp) -> Iterator[tuple[KeyPath, str, BaseModel]]:
    """Each part's place, its name in a sentence, and the part."""
    yield (), "the declaration", app.declaration
    for keys, route in app.routes():
        yield keys, f"the route {route.path}", route
        for index, container in enumerate(route.scroll_containers):
            yield (*keys, "scrollContainers", index), f"a scroll container of {route.path}", container
    for keys, route, state in app.states():
        yield keys, f"the state {state.id} of {route.path}", state
    for keys, _, action in app.actions():
        yield keys, f"the action {action.id}", action
    for keys, transition in app.transitions():
        yield keys, f"the transition {transition.id}", transition
        if "ui" in transition.model_fields_set:
            yield (*keys, "ui"), f"the `ui` of {transition.id}", transition.ui
        for index, case in enumerate(transition.cases):
            yield (*keys, "cases", index), f"case {index + 1} of {transition.id}", case
    for keys, transition, origin in app.origins():
        if isinstance(origin, Origin):
            yield keys, f"the `from` of {transition.id}", origin
