"""The controls that take a declaration's transitions."""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Iterator
from dataclasses import replace
from typing import Any

from taskkit.base.names import words
from taskkit.nav import analyzer_rules, runtime_rules
from taskkit.nav.data.declared_edges import path_parameters
from taskkit.nav.declaration import Case, Declaration, Transition
from taskkit.nav.model import ANYWHERE, Edge, Node
from taskkit.nav.screens import ANY_VALUE, Screens, Source, values_of
from taskkit.scaffold.declared.data import FIRST_ID, Collection
from taskkit.scaffold.declared.lists import Lists
from taskkit.scaffold.declared.model import Control, Look, Move, constant, member, sample, typed
from taskkit.scaffold.declared.overlays import page_under

# The icons that both phones have, and the words in a declaration that ask for each.
ICONS = {
    "search": {"search", "find"},
    "plus": {"add", "plus", "new", "create", "publish", "compose"},
    "settings": {"settings", "setting", "gear"},
    "more": {"more", "menu"},
    "home": {"home"},
    "person": {"me", "my", "mine", "user", "profile", "person", "account"},
    "people": {"contacts", "friends", "people", "following"},
    "chat": {"chat", "chats", "message", "messages", "inbox"},
    "cart": {"cart", "shop", "mall", "market", "store"},
    "globe": {"discover", "explore", "world", "globe"},
    "star": {"star", "favorites", "favourites"},
    "feed": set(),
}
_IN_TITLE_BAR = ("search", "plus", "settings", "more")


class Moves:
    def __init__(self, declaration: Declaration, screens: Screens, lists: Lists) -> None:
        self._screens = screens
        self._lists = lists
        self._leaving: defaultdict[str, dict[str, Transition]] = defaultdict(dict)
        for transition in declaration.transitions:
            for origin in transition.origins:
                named = {source.id for source in analyzer_rules.sources(origin, screens)}
                needed = set() if isinstance(origin, str) else values_of(origin.search).keys()
                sources = runtime_rules.sources(origin, screens)
                allowed = {source.id for source in sources if needed <= source.search.keys()}
                for node in screens.nodes.values() if ANYWHERE in named else map(screens.nodes.get, allowed):
                    # An overlay has only the controls that are declared for it by name.
                    if node and (node.id in named or not self._is_overlay(node)):
                        self._leaving[node.id][transition.id] = transition
        self.tabs = {
            transition.id: transition for transition in declaration.transitions if _is_tab(transition)
        }

    def controls(self, node: Node, typed_text: str | None) -> Iterator[Control]:
        """`typed_text` is the text of the page's first field, which a free query value is taken from."""
        for transition in self._leaving[node.id].values():
            ways: dict[Move, tuple[Node, Collection | None]] = {}
            for case in transition.cases or [Case()]:
                for target in self._targets(transition, case, node):
                    move, each = self._move(transition, case, node, target, typed_text)
                    ways.setdefault(move, (target, each))
            for move, (target, each) in ways.items():
                yield self._control(transition, move, node, target, each, is_one_of_several=len(ways) > 1)

    def current_tab(self, node: Node) -> Control | None:
        """The tab of this page itself, which leads nowhere."""
        for transition in self.tabs.values():
            if transition.to == node.route_path:
                return replace(self._tab(transition), value="true")
        return None

    def _is_overlay(self, node: Node) -> bool:
        return page_under(node, self._screens.of_route[node.route_path]) is not None

    def _targets(self, transition: Transition, case: Case, node: Node) -> list[Node]:
        edge = Edge(
            node.id,
            node.id,
            transition.id,
            search=transition.search if case.search is None else case.search,
            search_params=_supplied(transition, case),
            preserve_params=tuple(transition.preserve_params),
        )
        to = str(case.to or transition.to)
        edges = runtime_rules.edges(edge, Source(node.id, node.search), to, self._screens, is_case=False)
        return [self._screens.nodes.get(found.target) or self._screens.of_route[to][0] for found in edges]

    def _move(
        self, transition: Transition, case: Case, node: Node, target: Node, typed_text: str | None
    ) -> tuple[Move, Collection | None]:
        params: dict[str, str] = {}
        each = None
        names = path_parameters(target.route_path)
        own = set(path_parameters(node.route_path))
        if target.id == node.id:
            own -= set(names[-1:])  # to its own screen, it opens another item
        listed = [name for name in names if name not in own][-1:]
        for name in names:
            kind = transition.params[name]
            if name in listed:
                each = self._lists.offered_by(transition, target.route_path, name)
                params[name] = typed("item.id", kind)
            else:
                params[name] = typed(member("params", name), kind) if name in own else sample(kind)
        for key, kind in _supplied(transition, case).items():
            if key in target.search:
                params[key] = constant(FIRST_ID if target.search[key] == ANY_VALUE else target.search[key])
            elif key in target.query_params and key not in params:
                params[key] = typed_text if typed_text and kind == "string" else sample(kind)
        params |= {key: constant(value) for key, value in _meeting(case.when).items() if key not in names}
        is_anywhere = ANYWHERE in transition.origins
        return Move(transition.id, tuple(params.items()), transition.ui.gesture, is_anywhere), each

    def _control(
        self,
        transition: Transition,
        move: Move,
        node: Node,
        target: Node,
        each: Collection | None,
        *,
        is_one_of_several: bool,
    ) -> Control:
        label = f"{transition.label}: {target.description}" if is_one_of_several else transition.label
        stays = target.route_path == node.route_path
        if each or self._is_overlay(node):
            return Control("row", label, move, each=each)
        if stays and transition.mode == "replace" and not self._is_overlay(target) and target.search:
            name = _own_part(target, self._screens.of_route[target.route_path])
            is_shown = f"state === {constant(target.state_id)}"
            return Control(
                "chip", name if is_one_of_several else label, move, value=is_shown, group=target.state_id
            )
        # Of several cases the last, which always applies, is the tab.
        is_usual = transition.cases and target in self._targets(transition, transition.cases[-1], node)
        if transition.id in self.tabs and (is_usual or not is_one_of_several):
            return replace(self._tab(transition), move=move, value="true" if stays else None)
        icon = _icon(transition)
        in_bar = transition.ui.placement in ("topbar", "fab") and icon in _IN_TITLE_BAR
        look: Look = "icon" if in_bar and not is_one_of_several else "row"
        return Control(look, label, move, icon=icon if look == "icon" else "")

    def _tab(self, transition: Transition) -> Control:
        route = self._screens.routes[str(transition.to)]
        label = min(filter(None, (transition.label, route.description)), key=len)
        icon = _icon(transition) or ("home" if route.entry_point in ("home", "both") else "feed")
        return Control("tab", label, icon=icon, group=transition.id)


def _is_tab(transition: Transition) -> bool:
    return transition.ui.placement == "tabbar" and not path_parameters(str(transition.to))


def _supplied(transition: Transition, case: Case) -> dict[str, Any]:
    return transition.search_params if case.search_params is None else case.search_params


def _icon(transition: Transition) -> str:
    for text in (transition.ui.icon, transition.id):
        for word in reversed(words(text)):
            if icon := next((name for name, asking in ICONS.items() if word in asking), None):
                return icon
    return ""


def _own_part(state: Node, siblings: list[Node]) -> str:
    """Of "Shelf - Fiction" beside "Shelf - Poetry", "Fiction"."""
    for separator in (" · ", " - ", "-", "：", ": "):
        head, _, rest = state.description.partition(separator)
        if rest and sum(other.description.startswith(head + separator) for other in siblings) > 1:
            return rest
    return state.description or state.state_id


def _meeting(condition: object) -> dict[str, Any]:
    """Parameters with which a case's condition holds, as far as parameters decide it."""
    match condition:
        case {"op": "and" | "or" as op, "items": list(items)}:
            parts = map(_meeting, items if op == "and" else items[:1])
            return {key: value for part in parts for key, value in part.items()}
        case {"op": "exists", "ref": {"ref": "param", "key": str(key)}}:
            return {key: FIRST_ID}
        case {"op": str(op), "left": {"ref": "param", "key": str(key)}, "right": right}:
            if op == "in" and isinstance(right, list) and right:
                op, right = "eq", right[0]
            if op in ("gt", "lt") and isinstance(right, int | float):
                return {key: right + (1 if op == "gt" else -1)}
            if op in ("eq", "gte", "lte") and isinstance(right, str | int | float):
                return {key: right}
    return {}
