"""A declaration of what a crawl found, for an author to go on from."""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Iterator, Sequence
from typing import Any

from taskkit.appmodel.crawl.explore.names import screen_name, unused
from taskkit.appmodel.crawl.record import ActionResult, Crawl, EdgeResult, RecordedStep
from taskkit.nav.declaration import Declaration
from taskkit.nav.model import ANYWHERE

# The extra key that holds the steps of a control with no tag of its own.
UNTAGGED_STEPS = "untaggedSteps"

Json = dict[str, Any]


def draft_declaration(crawl: Crawl) -> Declaration:
    """The screens that were reached, and the moves and actions that worked."""
    edges = [edge for edge in (*crawl.edges, *crawl.undeclared) if edge.status == "worked"]
    actions = [action for action in crawl.actions if action.status == "worked"]
    screens = [
        crawl.entry,
        *(screen.id for screen in crawl.screens if screen.status == "reached"),
        *(end for edge in edges for end in (edge.source, edge.target) if end != ANYWHERE),
        *(action.node for action in actions),
    ]
    routes = _routes(crawl, list(dict.fromkeys(screens)), actions)
    return Declaration.model_validate(
        {"app": crawl.app, "routes": routes, "transitions": list(_transitions(edges))}
    )


def _split(screen: str) -> tuple[str, dict[str, str], list[str]]:
    """A screen's path, its fixed query values and its free query keys."""
    path, _, query = screen.partition("?")
    pairs = [pair.partition("=") for pair in query.split("&") if pair]
    free = [key for key, _, value in pairs if value == f":{key}"]
    return path, {key: value for key, _, value in pairs if key not in free}, free


def _path_params(path: str) -> dict[str, str]:
    return {part[1:]: "string" for part in path.split("/") if part.startswith(":")}


def _routes(crawl: Crawl, screens: list[str], actions: list[ActionResult]) -> list[Json]:
    descriptions = {screen.id: screen.description for screen in crawl.screens}
    routes: dict[str, Json] = {}
    names: dict[str, str] = {}
    state_ids: set[str] = set()
    for screen in screens:
        path, search, free = _split(screen)
        description = descriptions.get(screen, "")
        if path not in routes:
            name = names[path] = unused(screen_name(path), names.values())
            routes[path] = {
                "path": path,
                "component": f"{name[0].upper()}{name[1:]}Page",
                "params": _path_params(path),
                "entryPoint": "home" if screen == crawl.entry else "none",
                "uiStates": [],
                "queryParams": dict.fromkeys(free, "string"),
                "description": description,
            }
        look = screen_name("?" + screen.partition("?")[2])
        state = unused(look, ["base"]) if search else "base"
        state_ids.add(state_id := unused(f"{names[path]}.{state}", state_ids))
        offered = {action.id: _action(action) for action in actions if action.node == screen}
        routes[path]["uiStates"].append(
            {"id": state_id, "search": search, "description": description, "actions": [*offered.values()]}
        )
    return list(routes.values())


def _action(action: ActionResult) -> Json:
    own = next((step for step in action.steps if step.id == action.id), None)
    params = {key: _type_name(value) for key, value in (own.params if own else {}).items()}
    if action.behavior == "input":
        params.setdefault("value", "string")
    drafted: Json = {"id": action.id, "label": action.label, "behavior": action.behavior}
    if params:
        drafted["paramsSchema"] = params
    if any(key.lower().endswith("id") for key in params):
        drafted["scope"] = "item"
    return drafted | _untagged(action.id, action.steps)


def _type_name(value: object) -> str:
    return "boolean" if isinstance(value, bool) else "number" if isinstance(value, int | float) else "string"


def _untagged(own_id: str, steps: Sequence[RecordedStep]) -> Json:
    is_tagged = any(step.id == own_id for step in steps) and not any(
        step.id in ("system.tap", "system.type") for step in steps
    )
    return {} if is_tagged or not steps else {UNTAGGED_STEPS: [step.to_step().to_json() for step in steps]}


def _transitions(edges: list[EdgeResult]) -> Iterator[Json]:
    """One for each id, unless the id leads to other places from some screens than from others."""
    by_source: defaultdict[tuple[str, str, bool], dict[str, EdgeResult]] = defaultdict(dict)
    for edge in edges:
        by_source[edge.id, edge.source, edge.source == edge.target].setdefault(edge.target, edge)
    by_targets: defaultdict[tuple[str, tuple[str, ...]], list[EdgeResult]] = defaultdict(list)
    for (edge_id, _, stays), moves in by_source.items():
        by_targets[edge_id, () if stays else tuple(sorted(moves))].append(next(iter(moves.values())))
    for (edge_id, targets), moves_alike in by_targets.items():
        first = moves_alike[0]
        gesture = first.steps[-1].params.get("gesture", "tap") if first.steps else "tap"
        yield {
            "id": edge_id,
            "from": [_origin(edge.source) for edge in moves_alike],
            **_destination(targets),
            "label": first.label,
            "ui": {"gesture": gesture},
            **_untagged(edge_id, first.steps),
        }


def _origin(screen: str) -> str | Json:
    path, search, _ = _split(screen)
    return {"path": path, "search": search} if search else path


def _destination(targets: tuple[str, ...]) -> Json:
    """A transition with no `to` stays on its screen."""
    if not targets:
        return {}
    places = [{"to": path, "search": search} for path, search, _ in map(_split, targets)]
    params = {name: kind for target in targets for name, kind in _path_params(_split(target)[0]).items()}
    return {**places[0], "params": params} | ({"cases": places} if len(places) > 1 else {})
