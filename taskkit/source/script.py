"""The syntax of TypeScript and JavaScript, and the values of their literals."""

from __future__ import annotations

import math
import re
from collections.abc import Iterator
from functools import cache
from pathlib import Path

import tree_sitter_typescript
from tree_sitter import Language, Node, Parser

from taskkit.base.errors import TaskkitError

MAX_SOURCE_BYTES = 4 * 1024 * 1024

FUNCTIONS = ("arrow_function", "function_expression", "function_declaration")
NAMES = ("identifier", "shorthand_property_identifier")
KEYWORDS = {"true": True, "false": False, "null": None}

# Syntax that changes no value, and which of its parts is the expression.
_WRAPPERS = {
    "as_expression": 0,
    "satisfies_expression": 0,
    "non_null_expression": 0,
    "parenthesized_expression": 0,
    "computed_property_name": 0,
    "jsx_expression": 0,
    "type_assertion": -1,
}
_ESCAPE = re.compile(r"\\(?:u\{([0-9a-fA-F]+)\}|u([0-9a-fA-F]{4})|x([0-9a-fA-F]{2})|(.))", re.DOTALL)
_ESCAPED = {"n": "\n", "t": "\t", "r": "\r", "b": "\b", "f": "\f", "v": "\v", "0": "\0", "\n": ""}


def parse_script(source: bytes, *, with_jsx: bool = False) -> Node:
    """`<T>value` is a cast without JSX, and an element with it."""
    return Parser(_language(with_jsx)).parse(source).root_node


@cache
def _language(with_jsx: bool) -> Language:
    grammars = tree_sitter_typescript
    return Language(grammars.language_tsx() if with_jsx else grammars.language_typescript())


def syntax_error_in(node: Node, file: Path, language: str) -> TaskkitError | None:
    if not node.has_error:
        return None
    while inner := next((child for child in node.children if child.has_error), None):
        node = inner
    problem = f"`{node.type}` is missing" if node.is_missing else f"this is not valid {language}"
    remedy = "Check the commas, quotes and brackets here."
    return TaskkitError(f"syntax error: {problem}", file=file, line=line_of(node), remedy=remedy)


def text_of(node: Node) -> str:
    return (node.text or b"").decode()


def line_of(node: Node) -> int:
    return node.start_point[0] + 1


def parts_of(node: Node) -> list[Node]:
    return [child for child in node.named_children if child.type != "comment"]


def descendants(root: Node) -> Iterator[Node]:
    """In the order of the text."""
    pending = [root]
    while pending:
        node = pending.pop()
        yield node
        pending.extend(reversed(node.children))


def wrapped_in(node: Node) -> Node | None:
    """The expression inside a cast, or in brackets."""
    parts = parts_of(node) if node.type in _WRAPPERS else []
    return parts[_WRAPPERS[node.type]] if parts else None


def number_of(node: Node) -> int | float | None:
    """None for one that JSON cannot hold."""
    digits = text_of(node).lower()
    try:
        number = float(int(digits, 0) if digits.startswith(("0x", "0o", "0b")) else digits)
    except (ValueError, OverflowError):
        return None
    return None if not math.isfinite(number) else int(number) if number.is_integer() else number


def arguments_of(call: Node) -> list[Node]:
    arguments = call.child_by_field_name("arguments")
    return parts_of(arguments) if arguments else []


def string_of(node: Node) -> str | None:
    """The text of a string, of a template with nothing to fill in, or of an object's key."""
    if node.type == "property_identifier":
        return text_of(node)
    text = text_of(node)[1:-1] if node.type in ("string", "template_string") else None
    if text is None or (
        "${" in text and any(part.type == "template_substitution" for part in parts_of(node))
    ):
        return None
    return unescaped(text)


def unescaped(text: str) -> str | None:
    """None if an escape names no character."""
    try:
        # Through UTF-16, so that two escaped surrogates become one character.
        return (
            _ESCAPE.sub(_unescape, text).encode("utf-16", "surrogatepass").decode("utf-16")
            if "\\" in text
            else text
        )
    except (ValueError, OverflowError):
        return None


def _unescape(match: re.Match[str]) -> str:
    digits = match[1] or match[2] or match[3]
    return chr(int(digits, 16)) if digits else _ESCAPED.get(match[4], match[4])


def callee_name(call: Node) -> str:
    function = call.child_by_field_name("function") or call
    while inner := wrapped_in(function):
        function = inner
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
