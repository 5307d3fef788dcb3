"""Functions that only write a value out, so that their arguments can be put in without running them."""

from __future__ import annotations

from dataclasses import dataclass

from tree_sitter import Node

from taskkit.source.script import FUNCTIONS, parts_of, text_of, wrapped_in


@dataclass(frozen=True)
class Parameter:
    name: str
    default: Node | None = None
    takes_the_rest: bool = False


@dataclass(frozen=True)
class Formula:
    parameters: list[Parameter]
    result: Node


def formula_of(node: Node) -> Formula | None:
    """Of a function whose parameters are names, and whose body is one expression or one `return`."""
    while inner := wrapped_in(node):
        node = inner
    body = node.child_by_field_name("body")
    if node.type not in FUNCTIONS or body is None or node.children[0].type == "async":
        return None
    if body.type == "statement_block":
        statements = parts_of(body)
        if [each.type for each in statements] != ["return_statement"] or not parts_of(statements[0]):
            return None
        body = parts_of(statements[0])[0]
    listed = node.child_by_field_name("parameters")
    parameters = [_parameter(each) for each in (parts_of(listed) if listed else parts_of(node)[:1])]
    return Formula([*filter(None, parameters)], body) if all(parameters) else None


def _parameter(node: Node) -> Parameter | None:
    pattern = node.child_by_field_name("pattern") or node
    takes_the_rest = pattern.type == "rest_pattern"
    name = parts_of(pattern)[0] if takes_the_rest else pattern
    if name.type != "identifier":
        return None
    return Parameter(text_of(name), node.child_by_field_name("value"), takes_the_rest)
