"""The literals that an expression may stand for, found by following names back. Nothing is run.

It follows constants, imports, tables, conditions, loops, callbacks, arguments and props. Whatever it cannot
follow contributes nothing, so an empty answer means unknown.
"""

from __future__ import annotations

from collections.abc import Collection, Iterator
from dataclasses import dataclass

from tree_sitter import Node

from taskkit.nav.code.files import Files, Spot
from taskkit.source.script import (
    FUNCTIONS,
    arguments_of,
    callee_name,
    declarations_in,
    key_of,
    keys_to,
    parts_of,
    results_of,
    string_of,
    text_of,
    wrapped_in,
)

MAX_DEPTH = 40

_LITERALS = ("string", "template_string", "object", "array", *FUNCTIONS)
_OVER_ITEMS = ("map", "flatMap", "forEach", "filter", "find", "some", "every")
_SAME_ITEMS = ("filter", "slice", "sort", "toSorted", "reverse")
_PASS_THROUGH = ("memo", "useCallback", "forwardRef", "freeze")
_TAKE_FIRST = (*_PASS_THROUGH, "useMemo", "map", "keys", "values", "entries")


@dataclass(frozen=True)
class _Props:
    """The attributes of a JSX element, as its component receives them."""

    element: Spot


@dataclass(frozen=True)
class _List:
    """A list that no literal spells, such as the result of `Object.entries`."""

    items: tuple[tuple[_Value, ...], ...]


_Value = Spot | _Props | _List


class Values:
    def __init__(self, files: Files, tables: Collection[str] = ()) -> None:
        """A member of one of `tables`, such as `routes.home`, counts as a literal."""
        self._tables = tables
        self._files = files
        self._known: dict[Spot, list[_Value]] = {}
        self._known_members: dict[tuple[Spot, str | None], list[_Value]] = {}
        self._declarations: dict[Spot, list[tuple[Node, Node, str]]] = {}
        self._depth = 0

    def of(self, spot: Spot) -> list[Spot]:
        return [value for value in self._values(spot) if isinstance(value, Spot)]

    def field(self, value: Spot, key: str) -> list[Spot]:
        return [found for found in self._members([value], key) if isinstance(found, Spot)]

    def items(self, value: Spot) -> list[Spot]:
        """What a list holds, or the values of an object."""
        return [found for found in self._members([value], None) if isinstance(found, Spot)]

    def _values(self, spot: Spot) -> list[_Value]:
        if spot not in self._known and self._depth < MAX_DEPTH:
            self._known[spot] = []  # what a definition in terms of itself finds
            self._depth += 1
            self._known[spot] = list(dict.fromkeys(self._evaluate(spot)))
            self._depth -= 1
        return self._known.get(spot, [])

    def _part(self, spot: Spot, name: str) -> list[_Value]:
        node = spot.node.child_by_field_name(name)
        return self._values(spot.at(node)) if node else []

    def _evaluate(self, spot: Spot) -> list[_Value]:
        node = spot.node
        match node.type:
            case kind if kind in _LITERALS:
                return [spot]
            case _ if inner := wrapped_in(node):
                return self._values(spot.at(inner))
            case "ternary_expression":
                return self._part(spot, "consequence") + self._part(spot, "alternative")
            case "binary_expression":
                operator = text_of(node.child_by_field_name("operator") or node)
                if operator in ("||", "??"):
                    return self._part(spot, "left") + self._part(spot, "right")
                return self._part(spot, "right") if operator == "&&" else [spot] if operator == "+" else []
            case "identifier" | "shorthand_property_identifier":
                return self._variable(spot)
            case "member_expression" if text_of(parts_of(node)[0]) in self._tables:
                return [spot]
            case "member_expression":
                return self._members(self._part(spot, "object"), text_of(parts_of(node)[-1]))
            case "subscript_expression":
                owners, index = self._part(spot, "object"), parts_of(node)[-1]
                keys = (
                    [text_of(index)]
                    if index.type == "number"
                    else [string_of(key.node) for key in self.of(spot.at(index))]
                )
                return [value for key in keys or [None] for value in self._members(owners, key)]
            case "call_expression":
                return self._result(spot)
        return []

    def _members(self, owners: list[_Value], key: str | None) -> list[_Value]:
        """The member `key` of each owner, or all their members."""
        found: list[_Value] = []
        for owner in owners:
            if isinstance(owner, _List):
                found += [
                    v for index, item in enumerate(owner.items) if key in (None, str(index)) for v in item
                ]
                continue
            place = (owner.element if isinstance(owner, _Props) else owner, key)
            if place not in self._known_members and self._depth < MAX_DEPTH:
                self._known_members[place] = []
                self._depth += 1
                self._known_members[place] = list(dict.fromkeys(self._written_members(*place)))
                self._depth -= 1
            found += self._known_members.get(place, [])
        return list(dict.fromkeys(found))

    def _written_members(self, owner: Spot, key: str | None) -> Iterator[_Value]:
        is_list = owner.node.type == "array"
        if not is_list and not owner.node.type.startswith(("object", "jsx")):
            return
        for index, part in enumerate(parts_of(owner.node)):
            inner = parts_of(part)
            if part.type == "jsx_expression" and inner:
                part, inner = inner[0], parts_of(inner[0])
            if part.type == "spread_element" and inner:
                yield from self._members(self._values(owner.at(inner[0])), key)
            elif is_list:
                yield from self._values(owner.at(part)) if key in (None, str(index)) else ()
            elif part.type in ("pair", "jsx_attribute") and key in (None, key_of(inner[0])):
                yield from self._values(owner.at(inner[-1]))
            elif part.type == "shorthand_property_identifier" and key in (None, text_of(part)):
                yield from self._values(owner.at(part))

    def _result(self, call: Spot) -> list[_Value]:
        name, arguments = callee_name(call.node), arguments_of(call.node)
        function = call.at(call.node.child_by_field_name("function") or call.node)
        first = self._values(call.at(arguments[0])) if arguments and name in _TAKE_FIRST else []
        if name in _PASS_THROUGH:
            return first
        if name == "useMemo":
            return self._returned(first)
        if name == "map":
            return [_List((tuple(self._returned(first)),))]
        if name in ("keys", "values", "entries") and first:
            keys = tuple(
                table.at(parts_of(pair)[0])
                for table in first
                if isinstance(table, Spot)
                for pair in table.node.named_children
                if pair.type == "pair"
            )
            values = tuple(self._members(first, None))
            return [_List(({"keys": keys, "values": values}.get(name, (_List((keys, values)),)),))]
        if name in _SAME_ITEMS:
            return self._part(function, "object")
        if name == "find":
            return self._members(self._part(function, "object"), None)
        # What a function returns depends on its arguments, which are not told apart by call.
        return self._returned(self._values(function)) if function.node.type == "identifier" else []

    def _returned(self, functions: list[_Value]) -> list[_Value]:
        found: list[_Value] = []
        for function in functions:
            if isinstance(function, Spot) and (body := function.node.child_by_field_name("body")):
                for result in results_of(body) if body.type == "statement_block" else [body]:
                    found += self._values(function.at(result))
        return found

    def _variable(self, spot: Spot) -> list[_Value]:
        name = text_of(spot.node)
        for scope in spot.ancestors():
            if (found := self._bound(spot.at(scope), name)) is not None:
                return found
        if definition := self._files.definition(spot.file, name):
            file, name = definition
            return self._bound(Spot(file, file.root), name) or []
        return []

    def _bound(self, scope: Spot, name: str) -> list[_Value] | None:
        """The values of `name`, or None if this scope does not bind it."""
        node = scope.node
        if node.type in (*FUNCTIONS, "method_definition"):
            listed = node.child_by_field_name("parameters")
            for index, parameter in enumerate(parts_of(listed) if listed else parts_of(node)[:1]):
                if (keys := keys_to(parameter, name)) is not None:
                    return self._unpacked(scope, self._passed(scope, index), keys)
        elif node.type == "for_in_statement":
            if (keys := keys_to(node.child_by_field_name("left"), name)) is not None:
                is_of = any(child.type == "of" for child in node.children)
                return self._unpacked(
                    scope, self._members(self._part(scope, "right"), None) if is_of else [], keys
                )
        elif node.type in ("program", "statement_block", "switch_case"):
            if scope not in self._declarations:
                self._declarations[scope] = [
                    (declared, pattern, text_of(pattern))
                    for declared in declarations_in(node)
                    if (pattern := declared.child_by_field_name("name"))
                ]
            for declared, pattern, text in self._declarations[scope]:
                if name in text and (keys := keys_to(pattern, name)) is not None:
                    if declared.type != "variable_declarator":
                        return [scope.at(declared)]
                    return self._unpacked(scope, self._part(scope.at(declared), "value"), keys)
        return None

    def _unpacked(self, scope: Spot, values: list[_Value], keys: list[str | Node]) -> list[_Value]:
        found: list[_Value] = []
        # One by one, since a default counts only for a value that lacks the key.
        for current in [[value] for value in values] or [[]]:
            for key in keys:
                current = (
                    self._members(current, key)
                    if isinstance(key, str)
                    else current or self._values(scope.at(key))
                )
            found += current
        return found

    def _passed(self, function: Spot, index: int) -> list[_Value]:
        """What the callers of a function hand it as this argument."""
        named = function.node if function.node.type == "function_declaration" else None
        for outer in () if named else list(function.ancestors())[1:]:
            if outer.type == "call_expression" and callee_name(outer) in _OVER_ITEMS:
                return self._items_of_receiver(function.at(outer), index)
            if outer.type == "variable_declarator":
                named = outer
            if outer.type != "arguments" and not (
                outer.type == "call_expression" and callee_name(outer) in _PASS_THROUGH
            ):
                break
        name = named.child_by_field_name("name") if named else None
        if name is None:
            return []
        found: list[_Value] = []
        for reference in self._files.references(function.file, text_of(name)):
            user = reference.node.parent
            if user is None or function not in self._values(reference):
                continue
            if user.type in ("jsx_opening_element", "jsx_self_closing_element") and index == 0:
                found.append(_Props(reference.at(user)))
            elif user.type == "call_expression":
                found += [
                    v
                    for given in arguments_of(user)[index : index + 1]
                    for v in self._values(reference.at(given))
                ]
            elif user.type == "arguments" and user.parent and callee_name(user.parent) in _OVER_ITEMS:
                found += self._items_of_receiver(reference.at(user.parent), index)
        return found

    def _items_of_receiver(self, call: Spot, index: int) -> list[_Value]:
        method = call.at(call.node.child_by_field_name("function") or call.node)
        return self._members(self._part(method, "object"), None) if index == 0 else []
