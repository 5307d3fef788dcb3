"""A declaration that an app can run by: what the given one leaves out or leads to is added."""

from __future__ import annotations

import re
from collections.abc import Iterator

from taskkit.appmodel.crawl.explore.names import unused
from taskkit.base.jsonfile import Document, KeyPath
from taskkit.nav import analyzer_rules, runtime_rules
from taskkit.nav.declaration import Declaration, Origin
from taskkit.nav.graph import build_graph
from taskkit.nav.load import declaration_of
from taskkit.nav.model import ANYWHERE
from taskkit.nav.screens import ANY_VALUE, Screens, values_of
from taskkit.scaffold.declared.fields import Fields, Json, as_query, branches_of
from taskkit.scaffold.declared.overlays import is_overlay

MAX_ROUTES = 1000
# A state that is added may be the source of further edges, which lead to further states.
_MAX_ROUNDS = 5
_PATH = re.compile(r"\*|/|(?:/(?::[A-Za-z_][A-Za-z0-9_]*|[^\s/:*?#%\\]+))*(?:/\*|/)?")


def complete(document: Document, app_id: str, *, conventional_ids: bool) -> tuple[Declaration, list[str]]:
    """The declaration for the new app, and a note on each change that is more than a default.

    With `conventional_ids`, those that MobileGym's checker would refuse are renamed.
    """
    given = declaration_of(document)
    _check(given, document)
    completion = _Completion(given.to_json(), Screens(given.routes).entry.partition("?")[0], conventional_ids)
    completion.run()
    declared = {key: value for key, value in completion.declared.items() if key != "appId"}
    declared |= {"app": app_id, "capabilities": {"historyBack": True, **given.capabilities}}
    first = {key: declared[key] for key in ("version", "app")}
    return Declaration.model_validate(first | declared), list(dict.fromkeys(completion.notes))


def _check(declaration: Declaration, document: Document) -> None:
    if len(declaration.routes) > MAX_ROUTES:
        message = f"the declaration has more routes than the limit of {MAX_ROUTES:,}"
        raise document.error(("routes",), message, "Split it into several apps.")
    for keys, path in _paths(declaration):
        if not _PATH.fullmatch(path) or (path, keys[-1]) == (ANYWHERE, "to"):
            remedy = "Write it like /notes/:noteId: no query, no spaces, and a parameter as a whole part."
            raise document.error(keys, f"no screen can be made for the path {path!r}", remedy)
    home = Screens(declaration.routes).entry.partition("?")[0]
    paths = [route.path for route in declaration.routes]
    for index, path in enumerate(paths):
        if path == home and (":" in path or path == ANYWHERE):
            remedy = "Write `entryPoint: 'home'` on a route with a plain path, such as /."
            raise document.error(("routes", index, "path"), f"an app cannot open on {path}", remedy)
        if path in paths[:index]:
            remedy = "Put the states of both into one route."
            raise document.error(("routes", index, "path"), f"two routes have the path {path}", remedy)


def _paths(declaration: Declaration) -> Iterator[tuple[KeyPath, str]]:
    state_ids = {state.id for route in declaration.routes for state in route.ui_states}
    for index, route in enumerate(declaration.routes):
        yield ("routes", index, "path"), route.path
    for index, transition in enumerate(declaration.transitions):
        for origin in transition.origins:
            if isinstance(origin, Origin) or origin not in state_ids:
                yield ("transitions", index, "from"), origin if isinstance(origin, str) else origin.path
        for number, case in enumerate(transition.cases):
            if case.to:
                yield ("transitions", index, "cases", number, "to"), case.to
        if transition.to:
            yield ("transitions", index, "to"), transition.to


class _Completion:
    def __init__(self, declared: Json, home: str, conventional_ids: bool) -> None:
        self.declared = declared
        self.notes: list[str] = []
        self._home = home
        self._fields = Fields(self.notes, conventional_ids=conventional_ids)
        self._routes: dict[str, Json] = {route["path"]: route for route in declared["routes"]}

    def run(self) -> None:
        given = self.declared.get("transitions", [])
        for transition in given:
            self._name_states_by_path(transition)
        for route in self._routes.values():
            self._fields.route(route)
        self._one_home()
        transitions = self.declared["transitions"] = [whole for each in given for whole in self._aimed(each)]
        for transition in transitions:
            self._decide_cases(transition)
            self._fields.transition(transition)
            for branch in branches_of(transition):
                self._declare_target(transition, branch)
        for transition in transitions:
            origins = [found for origin in _origins(transition) for found in self._rooted(origin, transition)]
            transition["from"] = origins[0] if len(origins) == 1 else origins
        for _ in range(_MAX_ROUNDS):
            if not self._declare_target_states():
                break
        starts = {each["id"]: {_parts(origin)[0] for origin in _origins(each)} for each in transitions}
        for path, route in self._routes.items():
            for action in (action for state in route["uiStates"] for action in state.get("actions", ())):
                if path not in starts.get(action["id"], {path}):
                    self._fields.tell_apart(action)

    def _one_home(self) -> None:
        for path, route in self._routes.items():
            if (route["entryPoint"] in ("home", "both")) != (path == self._home):
                linked = route["entryPoint"] in ("deepLink", "both")
                choices = ("home", "both") if path == self._home else ("none", "deepLink")
                route["entryPoint"] = choices[linked]
                self.notes.append(f"{path}: its entryPoint is {choices[linked]!r}, since an app has one home")

    def _name_states_by_path(self, transition: Json) -> None:
        states = {
            state["id"]: {"path": path, "search": state.get("search", {})}
            for path, route in self._routes.items()
            for state in route.get("uiStates", ())
            if "id" in state and state["id"] not in (*self._routes, ANYWHERE)
        }
        origins = [states.get(each, each) if isinstance(each, str) else each for each in _origins(transition)]
        transition["from"] = origins
        if not origins:
            transition["from"] = [self._home]
            self.notes.append(f"{transition['id']}: it started nowhere, so it starts on {self._home}")

    def _aimed(self, transition: Json) -> list[Json]:
        """One with no target stays where it is, which takes a transition for each origin."""
        targets = [branch["to"] for branch in (transition, *transition.get("cases", ())) if branch.get("to")]
        if targets:
            for case in transition.get("cases", ()):
                case["to"] = case.get("to") or targets[0]
            return [transition | {"to": targets[0]}]
        self.notes.append(f"{transition['id']}: it had no `to`, so it stays on its screen")
        copies = []
        for origin in _origins(transition):
            path, search = _parts(origin)
            stay = {"to": self._home if path == ANYWHERE else path, "mode": "replace", "cases": []}
            search = values_of(search) | transition.get("search", {})
            copies.append(transition | stay | {"from": [origin], "search": search})
        return copies

    def _decide_cases(self, transition: Json) -> None:
        """A crawl's draft knows where a transition may lead, but not when."""
        cases = transition.get("cases")
        if not cases:
            transition.pop("cases", None)
            return
        key = unused("choice", transition.get("params", {}))
        for number, case in enumerate(cases[:-1], start=1):
            if not case.get("when"):
                case["when"] = {"op": "eq", "left": {"ref": "param", "key": key}, "right": str(number)}
                transition["params"] = transition.get("params", {}) | {key: "string"}
                self.notes.append(f"{transition['id']}: its cases had no `when`, so the param {key} decides")
        if (cases[-1].get("when") or {"op": "always"}).get("op") != "always":
            cases.append({"to": transition["to"], "search": transition.get("search", {})})
            self.notes.append(f"{transition['id']}: added a last case that always applies")
        cases[-1]["when"] = cases[-1].get("when") or {"op": "always"}

    def _route(self, path: str, search: Json, transition: Json) -> Json:
        if path not in self._routes:
            route = self._routes[path] = {"path": path, "uiStates": [{"search": values_of(search)}]}
            self._fields.route(route)
            self.declared["routes"].append(route)
            self.notes.append(f"{transition['id']}: added the route {path}, which it names")
        return self._routes[path]

    def _declare_target(self, transition: Json, branch: Json) -> None:
        route = self._route(branch["to"], branch["search"], transition)
        known = {*route["queryParams"], *(key for state in route["uiStates"] for key in state["search"])}
        for key, kind in (transition | branch)["searchParams"].items():
            if key not in known:
                route["queryParams"][key] = kind
                self.notes.append(f"{transition['id']}: added {key} to the queryParams of {route['path']}")

    def _rooted(self, origin: str | Json, transition: Json) -> list[str | Json]:
        """The origin as the states that it means, of which one is added if there is none."""
        path, search = _parts(origin)
        if path == ANYWHERE:
            return [ANYWHERE]
        route = self._route(path, search, transition)
        screens = Screens(Declaration.model_validate({"routes": [route]}).routes)
        parsed = origin if isinstance(origin, str) else Origin.model_validate(origin)
        whole = origin if isinstance(origin, str) else origin | {"search": as_query(search)}
        if all(source.id in screens.nodes for source in analyzer_rules.sources(parsed, screens)):
            return [whole]
        meant = [source for source in runtime_rules.sources(parsed, screens) if source.id in screens.nodes]
        meant = [source for source in meant if not is_overlay(source.search)] or meant
        if not meant:
            sample = {key: "1" if value == ANY_VALUE else value for key, value in values_of(search).items()}
            self._add_state(route, sample, transition["id"])
            return [whole]
        self.notes.append(f"{transition['id']}: `from` now names the states of {path} that it means")
        return [{"path": path, "search": source.search} for source in meant]

    def _declare_target_states(self) -> bool:
        declaration = Declaration.model_validate(self.declared)
        added = False
        for rules in ("analyzer", "runtime"):
            graph = build_graph(declaration, rules)
            for edge in graph.edges:
                left = graph.node(edge.source).search
                if "target" in edge.missing and not (rules == "runtime" and is_overlay(left)):
                    kept = {key: left[key] for key in edge.preserve_params if key in left}
                    route = self._routes[edge.target.partition("?")[0]]
                    added |= self._add_state(route, values_of(kept | edge.search), edge.id)
        return added

    def _add_state(self, route: Json, search: dict[str, str], transition_id: str) -> bool:
        if any(values_of(state["search"]) == search for state in route["uiStates"]):
            return False
        state: Json = {"id": "", "search": search}
        self._fields.state(route, state)
        route["uiStates"].append(state)
        self.notes.append(
            f"{transition_id}: added the state {state['id']} of {route['path']}, which it names"
        )
        return True


def _origins(transition: Json) -> list[str | Json]:
    origins = transition["from"]
    return origins if isinstance(origins, list) else [origins]


def _parts(origin: str | Json) -> tuple[str, Json]:
    return (origin, {}) if isinstance(origin, str) else (origin["path"], origin.get("search", {}))
