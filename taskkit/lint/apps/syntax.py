"""Small questions about JavaScript syntax."""

from __future__ import annotations

from collections.abc import Iterator

from tree_sitter import Node

from taskkit.nav.ts_module import parts_of, text_of

FUNCTIONS = ("arrow_function", "function_expression", "function_declaration")


def arguments_of(call: Node) -> list[Node]:
    arguments = call.child_by_field_name("arguments")
    return parts_of(arguments) if arguments else []


def string_of(node: Node) -> str | None:
    """The text of a string, of a template with nothing to fill in, or of an object's key."""
    if node.type == "property_identifier":
        return text_of(node)
    if node.type == "string" or (node.type == "template_string" and "${" not in text_of(node)):
        return text_of(node)[1:-1]
    return None


def callee_name(call: Node) -> str:
    function = call.child_by_field_name("function") or call
    return text_of(function.child_by_field_name("property") or function)


def key_of(node: Node) -> str:
    return string_of(node) or text_of(node)


def declarations_in(block: Node) -> Iterator[Node]:
    for statement in block.named_children:
        declared = statement.child_by_field_name("declaration") or statement
        if declared.type in ("lexical_declaration", "variable_declaration"):
            yield from declared.named_children
        elif declared.type == "function_declaration":
            yield declared


def results_of(body: Node) -> Iterator[Node]:
    pending = [body]
    while pending:
        node = pending.pop()
        if node.type == "return_statement":
            yield from parts_of(node)
        elif node.type.endswith(
            ("_block", "_clause", "if_statement", "try_statement")
        ) or node.type.startswith("switch"):
            pending += node.named_children


def keys_to(pattern: Node | None, name: str) -> list[str | Node] | None:
    """How a pattern gets to `name`: keys to take, and defaults to add. None if it does not bind it."""
    if pattern is None or name.encode() not in (pattern.text or b""):
        return None
    if pattern.type in ("identifier", "shorthand_property_identifier_pattern"):
        return [] if text_of(pattern) == name else None
    if pattern.type in ("object_pattern", "array_pattern"):
        index = 0
        for part in pattern.children:
            index += part.type == ","
            inner = part.child_by_field_name("value") if part.type == "pair_pattern" else part
            if (keys := keys_to(inner, name)) is not None:
                if part.type == "rest_pattern":
                    return keys
                key = part.child_by_field_name("key")
                return [
                    str(index) if pattern.type == "array_pattern" else key_of(key) if key else name,
                    *keys,
                ]
        return None
    if not pattern.type.endswith(("_parameter", "assignment_pattern", "rest_pattern")):
        return None
    keys = keys_to(pattern.child_by_field_name("pattern") or parts_of(pattern)[0], name)
    default = pattern.child_by_field_name("right") or pattern.child_by_field_name("value")
    return [default, *keys] if default and keys is not None else keys
