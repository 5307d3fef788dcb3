"""What differs between two graphs. Screens are compared by route and query, so key order is no change."""

from __future__ import annotations

from collections.abc import Callable, Hashable, Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass, field
from typing import Any, Literal

from taskkit.nav.model import Edge, NavGraph, Node

Status = Literal["added", "removed", "changed"]
_Fields = dict[str, Any]


@dataclass(frozen=True)
class Change:
    """`names` says which screen, edge or action it is. `fields` has the old and new value of what changed."""

    status: Status
    names: dict[str, str]
    fields: dict[str, tuple[Any, Any]] = field(default_factory=dict)

    def to_json(self) -> dict[str, Any]:
        fields = {name: {"old": old, "new": new} for name, (old, new) in self.fields.items()}
        return {**self.names, "fields": fields} if fields else dict(self.names)


@dataclass(frozen=True)
class Rename:
    """A guess: the one removed and the one added thing that are otherwise alike."""

    kind: Literal["screen", "transition", "action"]
    old: str
    new: str


@dataclass(frozen=True)
class Comparison:
    screens: tuple[Change, ...]
    edges: tuple[Change, ...]
    actions: tuple[Change, ...]
    renames: tuple[Rename, ...]

    def __bool__(self) -> bool:
        return bool(self.screens or self.edges or self.actions)

    def to_json(self) -> dict[str, Any]:
        parts = {"screens": self.screens, "edges": self.edges, "actions": self.actions}
        grouped = {
            part: {
                status: [change.to_json() for change in changes if change.status == status]
                for status in ("added", "removed", "changed")
            }
            for part, changes in parts.items()
        }
        return {**grouped, "renames": [vars(rename) for rename in self.renames]}


def compare(old: NavGraph, new: NavGraph) -> Comparison:
    screen_renames = list(_screen_renames(old, new))
    moved = {_place(old, rename.old): _place(new, rename.new) for rename in screen_renames}
    return Comparison(
        tuple(_changes(_screens(old), _screens(new))),
        tuple(_changes(_edges(old), _edges(new))),
        tuple(_changes(_actions(old), _actions(new))),
        (*screen_renames, *_id_renames(old, new, moved)),
    )


def screen_key(node: Node) -> Hashable:
    """What makes two screens the same one, however their ids are spelt."""
    if node.missing:
        path, _, query = node.id.partition("?")
        return path, frozenset(tuple(part.partition("=")[::2]) for part in query.split("&") if part)
    return node.route_path, frozenset(node.search.items())


def _place(graph: NavGraph, node_id: str) -> Hashable:
    return screen_key(graph.node(node_id))


@dataclass(frozen=True)
class _Item:
    """Items of one `group` may be versions of each other. Those that share a `variant` are paired first."""

    group: Hashable
    names: dict[str, str] = field(compare=False)
    fields: _Fields
    variant: Hashable = None


def _screens(graph: NavGraph) -> Iterator[_Item]:
    for node in graph.nodes:
        fields = {
            "description": node.description,
            "state": node.state_id,
            "component": node.component,
            "entry": node.id == graph.entry,
            "entry_point": node.entry_kind,
            "params": node.params,
            "query_params": node.query_params,
            "scroll_containers": [container.model_dump() for container in node.scroll_containers],
            "condition": node.condition,
        }
        yield _Item(screen_key(node), {"id": node.id}, fields)


_EDGE_FIELDS = (
    *("label", "gesture", "mode", "params", "search", "search_params", "placement", "icon"),
    *("condition", "when", "availability", "availability_note", "dangling"),
)


def _edges(graph: NavGraph) -> Iterator[_Item]:
    for edge in graph.edges:
        fields = {name: getattr(edge, name) for name in _EDGE_FIELDS}
        fields["preserve_params"] = sorted(edge.preserve_params)
        names = {"id": edge.id, "source": edge.source, "target": edge.target}
        yield _Item((edge.id, _place(graph, edge.source)), names, fields, _place(graph, edge.target))


def _actions(graph: NavGraph) -> Iterator[_Item]:
    for node, action in graph.actions():
        yield _Item((action.id, screen_key(node)), {"id": action.id, "screen": node.id}, action.model_dump())


def _changes(old: Iterable[_Item], new: Iterable[_Item]) -> Iterator[Change]:
    groups: dict[Hashable, tuple[list[_Item], list[_Item]]] = {}
    for side, items in enumerate((old, new)):
        for item in items:
            groups.setdefault(item.group, ([], []))[side].append(item)
    for before, after in groups.values():
        yield from _group_changes(
            [a for a in before if a not in after], [b for b in after if b not in before]
        )


def _group_changes(removed: list[_Item], added: list[_Item]) -> Iterator[Change]:
    only_pair = len(removed) == len(added) == 1
    for before in removed:
        after = next((item for item in added if only_pair or item.variant == before.variant), None)
        if after is None:
            yield Change("removed", before.names)
            continue
        added.remove(after)
        pairs = {key: (before.fields.get(key), after.fields.get(key)) for key in before.fields | after.fields}
        if before.variant != after.variant:
            pairs = {"target": (before.names["target"], after.names["target"]), **pairs}
        if fields := {key: pair for key, pair in pairs.items() if pair[0] != pair[1]}:
            yield Change("changed", after.names, fields)
    yield from (Change("added", item.names) for item in added)


def _alike(old: Mapping[str, Hashable], new: Mapping[str, Hashable]) -> Iterator[tuple[str, str]]:
    """The names that have a trait in common with each other and with no third."""
    holders: dict[Hashable, tuple[list[str], list[str]]] = {}
    for side, traits in enumerate((old, new)):
        for name, trait in traits.items():
            if trait:
                holders.setdefault(trait, ([], []))[side].append(name)
    return ((before[0], after[0]) for before, after in holders.values() if len(before) == len(after) == 1)


def _screen_renames(old: NavGraph, new: NavGraph) -> Iterator[Rename]:
    shared = set(map(screen_key, old.nodes)) & set(map(screen_key, new.nodes))
    gone, fresh = ({n.id: n for n in graph.nodes if screen_key(n) not in shared} for graph in (old, new))
    traits: list[Callable[[Node], Hashable]] = [
        lambda node: node.state_id != "base" and node.state_id,
        lambda node: node.component and (node.component, frozenset(node.search.items())),
        lambda node: node.description,
        lambda node: frozenset(action.id for action in node.actions),
    ]
    for trait in traits:
        for before, after in _alike(*({k: trait(n) for k, n in side.items()} for side in (gone, fresh))):
            del gone[before], fresh[after]
            yield Rename("screen", before, after)


def _id_renames(old: NavGraph, new: NavGraph, moved: dict[Hashable, Hashable]) -> Iterator[Rename]:
    def place(graph: NavGraph, node_id: str) -> Hashable:
        key = _place(graph, node_id)
        return moved.get(key, key)

    def ends(graph: NavGraph, edge: Edge) -> Hashable:
        return place(graph, edge.source), place(graph, edge.target)

    moves = [[(edge.id, ends(graph, edge), edge.label) for edge in graph.edges] for graph in (old, new)]
    deeds = [
        [
            (action.id, (place(graph, node.id), action.behavior), action.label)
            for node, action in graph.actions()
        ]
        for graph in (old, new)
    ]
    yield from (Rename("transition", *pair) for pair in _renamed_ids(*moves))
    yield from (Rename("action", *pair) for pair in _renamed_ids(*deeds))


def _renamed_ids(
    old: Sequence[tuple[str, Hashable, str]], new: Sequence[tuple[str, Hashable, str]]
) -> Iterator[tuple[str, str]]:
    """Pair ids by their places and labels, and then the rest by their places alone."""
    settled = {name for name, _, _ in old} & {name for name, _, _ in new}
    for with_label in (True, False):
        sides: list[dict[str, frozenset[Hashable]]] = [{}, {}]
        for traits, uses in zip(sides, (old, new), strict=True):
            for name, place, label in uses:
                if name not in settled:
                    traits[name] = traits.get(name, frozenset()) | {(place, with_label and label)}
        for pair in _alike(*sides):
            settled.update(pair)
            yield pair
