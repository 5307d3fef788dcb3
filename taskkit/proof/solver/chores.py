"""What a task's checks want done to files, or to any records that have paths."""

from __future__ import annotations

from collections.abc import Iterator
from dataclasses import dataclass
from posixpath import basename, dirname
from typing import Any, Literal

from taskkit.appmodel.world import Record
from taskkit.proof.solver.forecast import State
from taskkit.proof.solver.planner import Planner
from taskkit.proof.solver.progress import Check
from taskkit.state.edits import Address, rewritten, scalars, value_at

_DEEPEST_TREE = 4


@dataclass(frozen=True)
class Chore:
    tree: Address
    """Of the list that holds the records."""
    old: str | None
    new: str | None

    @property
    def verb(self) -> Literal["create", "delete", "rename", "move"]:
        if not (self.old and self.new):
            return "delete" if self.old else "create"
        return "rename" if dirname(self.old) == dirname(self.new) else "move"

    @property
    def folder(self) -> str:
        """Where it is begun."""
        return dirname(self.old or self.new or "")

    def forecast(self, state: State) -> State:
        records: list[Record] = value_at(state, self.tree)
        if self.old is None:
            parent = next(each for each in records if each["path"] == self.folder)
            after = [*records, self._placed({**parent, "id": f"planned_{len(records)}"}, records)]
        else:
            after = [each for each in records if not self._is_within(each)]
            after += [self._placed(each, records) for each in records if self.new and self._is_within(each)]
        changed: State = rewritten(state, self.tree, after)
        return changed

    def _is_within(self, record: Record) -> bool:
        return f"{record['path']}/".startswith(f"{self.old}/")

    def _placed(self, record: Record, records: list[Record]) -> Record:
        """The field that holds the id of its folder is known by that value."""
        assert self.new is not None
        if self.old and record["path"] != self.old:
            return {**record, "path": self.new + record["path"].removeprefix(self.old)}
        ids = {each["path"]: each.get("id") for each in records}
        now = {basename(record["path"]): basename(self.new)}
        if home := ids.get(dirname(record["path"])):
            now[home] = ids.get(dirname(self.new)) or home
        fields = {key: now.get(own, own) if isinstance(own, str) else own for key, own in record.items()}
        return {**fields, "path": self.new}


def paths_in(state: State, tree: Address) -> set[str]:
    return {each["path"] for each in value_at(state, tree)}


def chores_for(planner: Planner, state: State, apps: list[str]) -> list[Chore]:
    """In the order of the checks. Those of a check count only if their forecast meets it, and loses none."""
    found, roots = list[Chore](), [("os",), *(("apps", app) for app in apps)]
    for tree in [own for root in roots for own in _trees(value_at(state, root), root)]:
        for name, check in (planner.unmet(state) or {}).items():
            own, after = _asked_by(check, tree, paths_in(state, tree)), state
            for chore in own:
                after = chore.forecast(after)
            if own and {name, *planner.held(state)} <= planner.held(after):
                found, state = [*found, *own], after
    return found


def deletions_beside(start: State, end: State, tree: Address) -> list[Chore]:
    """Of files in other folders than those that differ at the end, the nearest to the root first."""
    if not _is_a_tree(value_at(start, tree)):
        return []
    before, after = paths_in(start, tree), paths_in(end, tree)
    busy = {*map(dirname, before ^ after)}
    files = (each for each in before - {*map(dirname, before | after)} if "." in basename(each))
    spare = sorted((each for each in files if dirname(each) not in busy), key=lambda p: (p.count("/"), p))
    return [Chore(tree, each, None) for each in spare]


def _trees(node: Any, address: Address) -> Iterator[Address]:
    if isinstance(node, dict) and len(address) < _DEEPEST_TREE:
        yield from (tree for key, value in node.items() for tree in _trees(value, (*address, key)))
    elif _is_a_tree(node):
        yield address


def _is_a_tree(node: Any) -> bool:
    records = node if isinstance(node, list) else []
    return bool(records) and all(map(path_in, records))


def path_in(record: object) -> str | None:
    """Of a file, or of a like record."""
    return record["path"] if isinstance(record, dict) and _is_a_path(record.get("path")) else None


def _is_a_path(value: object) -> bool:
    return isinstance(value, str) and value.startswith("/")


def _asked_by(check: Check, tree: Address, there: set[str]) -> list[Chore]:
    """A path that is there is to go, and one that is not is to come. Side by side, they are a move."""
    named = [(place[-1:], str(own)) for place, own in scalars(check.get("expected")) if _is_a_path(own)]
    old = [path for _, path in named if path in there]
    new = [path for _, path in named if path not in there]
    pairs = [(str(key[0]), path) for key, path in named if key and key[0] in there and path in new]
    if pairs := pairs or ([*zip(old, new, strict=True)] if len(old) == len(new) else []):
        folders = sorted({dirname(path) for _, path in pairs} - there)
        return [*_creating(folders, tree, there), *(Chore(tree, *pair) for pair in pairs)]
    return [*_creating(new, tree, there), *(Chore(tree, path, None) for path in old)]


def _creating(folders: list[str], tree: Address, there: set[str]) -> Iterator[Chore]:
    return (Chore(tree, None, each) for each in folders if dirname(each) in there)
