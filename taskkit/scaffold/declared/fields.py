"""Giving each part of a declaration the fields and the unique names that running code needs."""

from __future__ import annotations

import re
from collections.abc import Iterator
from difflib import get_close_matches
from typing import Any

from taskkit.appmodel.crawl.draft_declaration import UNTAGGED_STEPS
from taskkit.appmodel.crawl.explore.names import screen_name, unused, word_for
from taskkit.base.names import pascal
from taskkit.nav.data.declared_edges import path_parameters
from taskkit.nav.screens import values_of

Json = dict[str, Any]

_COMPONENT = re.compile(r"[A-Z][A-Za-z0-9_]{0,79}")
# What a page's own code refers to, on either phone, and what Windows allows no file to be named.
_RESERVED = re.compile(
    r"Button|Chips?|Dialog|Field|Fragment|IconButton|MemoryRouter|Missing|Navigate|Navigation|Note|Number"
    r"|OptionRow|Profile|Routes?|Row|Screen|Section|Sheet|String|SwitchRow|Tab|TabBar|HOME|Ic[A-Z]\w*"
    r"|\w*App|(?i:con|prn|aux|nul|com\d|lpt\d)"
)
_BEHAVIORS = ("other", "toggle", "select", "input", "submit", "open", "close", "modify")
_PLACEMENTS = ("content", "topbar", "tabbar", "fab", "drawer", "none")
_TYPES = ("string", "number", "boolean")


class Fields:
    """Edits parts in place. A default is filled in silently; whatever else changes is added to `notes`."""

    def __init__(self, notes: list[str], *, conventional_ids: bool) -> None:
        self._notes = notes
        self._conventional_ids = conventional_ids
        self._components: set[str] = set()
        self._ids: dict[str, set[str]] = {"state": set(), "action": set(), "transition": set()}

    def route(self, route: Json) -> None:
        path = route["path"]
        route["params"] = self._parameters(route.get("params", {}), path_parameters(path), path)
        self._choose(route, "entryPoint", ("none", "home", "deepLink", "both"), path)
        route["queryParams"] = self._types(route.get("queryParams", {}), path)
        states = route["uiStates"] = route.get("uiStates") or [{}]
        route.setdefault("description", states[0].get("description") or title_of(path))
        self._component(route)
        main = {"name": "main", "direction": "vertical", "description": route["description"]}
        route["scrollContainers"] = [main | entry for entry in route.get("scrollContainers") or [{}]]
        for container in route["scrollContainers"]:
            self._choose(container, "direction", ("vertical", "horizontal"), path)
        for state in states:
            self.state(route, state)

    def state(self, route: Json, state: Json) -> None:
        search = state["search"] = as_query(state.get("search", {}))
        values = values_of(search)
        look = screen_name("?" + "&".join(f"{key}={value}" for key, value in values.items()))
        if not state.get("id"):
            state["id"] = f"{screen_name(route['path'])}.{look if values else 'base'}"
            state["id"] = _numbered(state["id"], self._ids["state"])
        if self._conventional_ids and not values and not state["id"].endswith(".base"):
            self._rename(state, f"{state['id']}.base")
        self._unique("state", state)
        state.setdefault("description", route["description"] + "".join(f" · {v}" for v in values.values()))
        for action in state.get("actions", ()):
            self._action(action, screen_name(route["path"]))

    def _action(self, action: Json, page: str) -> None:
        action.pop(UNTAGGED_STEPS, None)
        action["label"] = action.get("label") or action["id"]
        self._choose(action, "behavior", _BEHAVIORS, action["id"])
        if self._conventional_ids:
            self._rename(action, _conventional(action["id"], action["behavior"], page))
        self._unique("action", action)
        if action.get("scope", "item") != "item":
            self._notes.append(f"{action['id']}: left out the scope {action.pop('scope')!r}")
        schema = self._types(action.get("paramsSchema", {}), action["id"])
        if action["behavior"] == "input" and schema.get("value") not in ("string", "number"):
            schema["value"] = "string"
        if "scope" in action and not identifiers_of(schema):
            schema["itemId"] = "string"
            self._notes.append(f"{action['id']}: added the parameter itemId, which says which item")
        if schema:
            action["paramsSchema"] = schema

    def transition(self, transition: Json) -> None:
        """It must have its `to` by now."""
        transition.pop(UNTAGGED_STEPS, None)
        self._unique("transition", transition)
        name = transition["id"]
        transition["label"] = transition.get("label") or name
        self._choose(transition, "mode", ("push", "replace"), name)
        transition.setdefault("searchParams", {})
        for branch in (transition, *transition.get("cases", ())):
            branch.setdefault("to", transition["to"])
            branch["search"] = as_query(
                branch["search"] if "search" in branch else transition.get("search", {})
            )
            if "searchParams" in branch:
                branch["searchParams"] = self._types(branch["searchParams"], name)
        needed = [key for branch in branches_of(transition) for key in path_parameters(branch["to"])]
        given = self._types(transition.get("params", {}), name)
        if transition.get("cases"):
            needed += given  # a case may choose by any of them
        extra = [key for key in given if key in transition["searchParams"]]
        transition["params"] = self._parameters(given, (*needed, *extra), name)
        control = transition.setdefault("ui", {})
        self._choose(control, "placement", _PLACEMENTS, name)
        control.setdefault("icon", "")
        self._choose(control, "gesture", ("tap", "longPress", "doubleTap", "back"), name)

    def _component(self, route: Json) -> None:
        given = route.get("component", "")
        name = given
        if not _COMPONENT.fullmatch(name) or name.lower() in self._components:
            latin = pascal(screen_name(route["path"])) if route["path"].isascii() else ""
            name = f"{(latin or pascal(route['description']).lstrip('0123456789'))[:60]}Page"
        if _RESERVED.fullmatch(name):
            name = f"{name.removeprefix('Ic')}Page"
        name += unused(name.lower(), self._components).removeprefix(name.lower())
        self._components.add(name.lower())
        route["component"] = name
        if given and name != given:
            self._notes.append(f"{route['path']}: its component is {name}, since {given!r} cannot be its own")

    def tell_apart(self, action: Json) -> None:
        """From a transition of another page, which MobileGym's checker would take it for."""
        if self._conventional_ids:
            self._rename(action, _numbered(action["id"], self._ids["action"] | self._ids["transition"]))
            self._ids["action"].add(action["id"])

    def _rename(self, part: Json, new_id: str) -> None:
        if new_id != part["id"]:
            self._notes.append(f"{part['id']}: MobileGym's checker refuses this id, so it is {new_id}")
            part["id"] = new_id

    def _unique(self, kind: str, part: Json) -> None:
        given = part["id"]
        part["id"] = _numbered(given, self._ids[kind])
        self._ids[kind].add(part["id"])
        if part["id"] != given:
            self._notes.append(f"{given}: another {kind} has this id, so this one is {part['id']}")

    def _choose(self, part: Json, key: str, choices: tuple[str, ...], name: str) -> None:
        """The first choice is the default."""
        given = part.setdefault(key, choices[0])
        if given not in choices:
            [part[key]] = get_close_matches(given.strip().lower(), choices, n=1, cutoff=0.75) or choices[:1]
            self._notes.append(f"{name}: there is no {key} {given!r}, so it is {part[key]!r}")

    def _types(self, parameters: Json, name: str) -> Json:
        for key, kind in parameters.items():
            if kind not in _TYPES:
                self._notes.append(f"{name}: there is no type {kind!r}, so {key} is a string")
        return {key: kind if kind in _TYPES else "string" for key, kind in parameters.items()}

    def _parameters(self, given: Json, needed: tuple[str, ...], name: str) -> Json:
        if surplus := [key for key in given if key not in needed]:
            self._notes.append(f"{name}: left out the params {', '.join(surplus)}, which its path lacks")
        return self._types({key: given.get(key, "string") for key in needed}, name)


def _conventional(action_id: str, behavior: str, page: str) -> str:
    """Three or more words of letters and digits. An option's ends in `.select.<option>`."""
    parts = [part if part.isascii() and part.isalnum() else word_for(part) for part in action_id.split(".")]
    if behavior == "select" and parts[-2:-1] != ["select"]:
        parts[-1:] = ["select", "item" if parts[-1] == "select" else parts[-1]]
    return ".".join([page, "action"][: max(0, 3 - len(parts))] + parts)


def _numbered(dotted: str, taken: set[str]) -> str:
    """The number goes after the first word, since the last ones have a meaning, such as `.base`."""
    first, dot, rest = dotted.partition(".")
    rivals = {name.removesuffix(dot + rest) for name in taken if name.endswith(dot + rest)}
    return unused(first, rivals) + dot + rest if dotted in taken else dotted


def as_query(search: Json) -> Json:
    return search | values_of(search)


def branches_of(transition: Json) -> Iterator[Json]:
    yield from transition.get("cases") or [transition]


def identifiers_of(schema: Json) -> list[str]:
    """The parameters of an action that may say which item it is for, likeliest first."""
    keys = [key for key, kind in schema.items() if key not in ("value", "to") and kind != "boolean"]
    return sorted(keys, key=lambda key: not key.lower().endswith("id"))


def title_of(path: str) -> str:
    parts = [part for part in path.split("/") if part and part[0] not in ":*"]
    return re.sub(r"[-_]+", " ", parts[-1]).capitalize() if parts else "Home"
