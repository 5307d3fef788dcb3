"""Data for what a declaration refers to: the list behind each path parameter, and what conditions read."""

from __future__ import annotations

import re
from collections.abc import Iterator
from typing import Any

from inflection import pluralize

from taskkit.base.names import words
from taskkit.nav.data.declared_edges import path_parameters
from taskkit.nav.declaration import Condition, Declaration, Transition
from taskkit.scaffold.declared.data import FIRST_ID, Collection, Data, KeyPath, camel, is_key

# `contacts`, `settings.sound` or `contacts[wxid={id}].starred`. Any other ref gets no data.
_REF = re.compile(r"(?P<path>[\w.]+)(?:\[(?P<key>\w+)=\{\w+\}\](?:\.(?P<field>\w+))?)?")
_NO_NOUNS = {"id", "detail", "details", "edit", "view", "info"}


class Lists:
    """Fills `data`. What the declaration names comes first, so that it has the very path that it names."""

    def __init__(self, declaration: Declaration, data: Data) -> None:
        self._data = data
        self._of_parameter: dict[tuple[str, str], Collection] = {}
        self._of_transition: dict[tuple[str, str], Collection] = {}
        for transition in declaration.transitions:
            self._follow_sources(transition)
        for condition in _conditions(declaration):
            self._seed(condition)
        inherited = [
            (origin if isinstance(origin, str) else origin.path, target, name)
            for transition in declaration.transitions
            for origin in transition.origins
            for target in _targets(transition)
            for name in path_parameters(target)
        ]
        inherited = [move for move in inherited if move[2] in path_parameters(move[0])]
        for route in sorted(declaration.routes, key=lambda route: route.path.count("/")):
            for name in path_parameters(route.path):
                self._hand_on(inherited)
                if (route.path, name) not in self._of_parameter:
                    self._of_parameter[route.path, name] = self.named(_noun(route.path, name))

    def of_parameter(self, path: str, name: str) -> Collection:
        return self._of_parameter[path, name]

    def offered_by(self, transition: Transition, target: str, name: str) -> Collection:
        """The list that has a control for the transition on each of its items."""
        return self._of_transition.get((transition.id, name)) or self.of_parameter(target, name)

    def named(self, noun: str) -> Collection:
        return self.known([noun]) or self._data.samples((pluralize(noun),))

    def known(self, nouns: list[str]) -> Collection | None:
        """The sample list that the first of these words names, in the singular or the plural."""
        lists = {each.path[-1].lower(): each for each in self._data.collections() if each.has_samples}
        return next((lists[name] for noun in nouns if (name := pluralize(noun).lower()) in lists), None)

    def _hand_on(self, inherited: list[tuple[str, str, str]]) -> None:
        """A page that is opened with its opener's parameter shows the same item."""
        for origin, target, name in inherited:
            if (origin, name) in self._of_parameter:
                self._of_parameter.setdefault((target, name), self._of_parameter[origin, name])

    def _follow_sources(self, transition: Transition) -> None:
        sources = transition.data_source or []
        for source in sources if isinstance(sources, list) else [sources]:
            ref, fields = _REF.fullmatch(str(source.get("ref"))), source.get("paramMapping")
            if not ref or ref["field"] or not isinstance(fields, dict):
                continue
            for name, key in fields.items():
                if is_key(str(key)) and (collection := self._list_at(ref["path"], ref["key"], str(key))):
                    self._of_transition.setdefault((transition.id, name), collection)
                    for target in _targets(transition):
                        self._of_parameter.setdefault((target, name), collection)

    def _list_at(self, ref: str, *aliases: str | None) -> Collection | None:
        path = _path(ref)
        if not isinstance(self._data.at(path), Collection):
            self._data.put(path, Collection(path, fields={"name": "", "detail": ""}))
        collection = self._data.at(path)
        if not isinstance(collection, Collection):
            return None
        for alias in filter(None, aliases):
            collection.add_alias(alias)
        return collection

    def _seed(self, condition: object, truth: bool = True) -> None:
        """So that the condition comes out as `truth` at the start, unless an earlier one says otherwise."""
        match condition:
            case {"op": "and" | "or", "items": list(items)}:
                for item in items:
                    self._seed(item, truth)
            case {"op": "not", "item": item}:
                self._seed(item, not truth)
            case {"op": "eq", "left": {"ref": "appState", "key": str(ref)}, "right": value}:
                self._set(ref, value if truth else _other_than(value))
            case {"op": "eq" | "equals" | "notEquals" as op, "ref": str(ref), **rest}:
                value = rest.get("equals" if op == "eq" else "value")
                self._set(ref, value if truth != (op == "notEquals") else _other_than(value))
            case {"op": "exists", "ref": {"ref": "appState", "key": str(ref)}}:
                self._set(ref, FIRST_ID if truth else "")
            # These hold for the first item and for no other, so both outcomes are there.
            case {"op": "paramEq" | "paramNeq", "ref": str(ref)}:
                self._set(ref, FIRST_ID)
            case {"op": "memberOf", "ref": str(ref), **rest} if rest.get("field") in (None, "$value"):
                self._data.put(_path(ref), [FIRST_ID])
            case {"op": "memberOf" | "notEmpty" | "empty" as op, "ref": str(ref), **rest}:
                if truth != (op == "empty"):
                    self._list_at(ref, str(rest.get("field") or "id"))
                else:
                    self._data.put(_path(ref), [])

    def _set(self, ref: str, value: Any) -> None:
        parts = _REF.fullmatch(ref)
        if not parts or isinstance(value, dict | list):
            return
        if not parts["key"]:
            self._data.put(_path(ref), value)
            return
        collection, field = self._list_at(parts["path"], parts["key"]), parts["field"] or ""
        if collection and is_key(field) and field not in ("id", *collection.aliases):
            collection.fields.setdefault(field, value)


def _path(ref: str) -> KeyPath:
    return tuple(ref.split("."))


def _targets(transition: Transition) -> list[str]:
    return [str(branch.to) for branch in transition.cases] or [str(transition.to)]


def noun_of(parameter: str) -> str:
    """`noteId` is for a note. A bare `id` does not say."""
    parts = words(parameter)
    return camel(*parts[:-1], fallback="") if parts[-1:] == ["id"] else ""


def _noun(path: str, parameter: str) -> str:
    before = [part for part in path.partition(f"/:{parameter}")[0].split("/") if not part.startswith(":")]
    kept = [[word for word in words(part) if word not in _NO_NOUNS] for part in reversed(before)]
    return noun_of(parameter) or next((camel(*part, fallback="item") for part in kept if part), "item")


def _other_than(value: object) -> object:
    if isinstance(value, bool):
        return not value
    return value + 1 if isinstance(value, int | float) else "other" if value != "other" else ""


def _conditions(declaration: Declaration) -> Iterator[Condition | None]:
    states = [state for route in declaration.routes for state in route.ui_states]
    yield from (action.condition for state in states for action in state.actions)
    yield from (transition.ui.condition for transition in declaration.transitions)
    yield from (case.when for transition in declaration.transitions for case in transition.cases)
    yield from (state.state_condition for state in states)
