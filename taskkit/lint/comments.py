"""The real comments of a file: text in a string that only looks like one is left out."""

from __future__ import annotations

import io
import re
import tokenize
from collections.abc import Callable, Iterator
from contextlib import suppress
from itertools import accumulate

from taskkit.source.script import descendants, parse_script

Span = tuple[int, int]
"""Where a comment starts and ends in the text."""

SCRIPT_SUFFIXES = (".ts", ".tsx", ".mts", ".js", ".jsx", ".mjs")

_JSON_STRING_OR_COMMENT = re.compile(r'"(?:[^"\\\n]|\\.)*+"?|(//[^\n]*|/\*.*?(?:\*/|\Z))', re.DOTALL)


def comment_spans(text: str, suffix: str) -> list[Span]:
    if suffix in SCRIPT_SUFFIXES:
        return list(_in_script(text, with_jsx=not suffix.endswith("ts")))
    return list(_FINDERS[suffix](text)) if suffix in _FINDERS else []


def _in_python(text: str) -> Iterator[Span]:
    starts = [0, *accumulate(len(line) + 1 for line in text.split("\n"))]
    # A syntax error is another rule's finding. The comments before it still count.
    with suppress(tokenize.TokenError, SyntaxError):
        for token in tokenize.generate_tokens(io.StringIO(text).readline):
            if token.type == tokenize.COMMENT:
                start = starts[token.start[0] - 1] + token.start[1]
                yield start, start + len(token.string)


def _in_script(text: str, *, with_jsx: bool) -> Iterator[Span]:
    source = text.encode()
    byte = character = 0
    for node in descendants(parse_script(source, with_jsx=with_jsx)):
        if node.type == "comment":
            start = character + len(source[byte : node.start_byte].decode())
            byte, character = node.end_byte, start + len(source[node.start_byte : node.end_byte].decode())
            yield start, character


def _in_json(text: str) -> Iterator[Span]:
    return (match.span() for match in _JSON_STRING_OR_COMMENT.finditer(text) if match[1])


def _in_split(text: str) -> Iterator[Span]:
    return (match.span() for match in re.finditer("#.*", text))


_FINDERS: dict[str, Callable[[str], Iterator[Span]]] = {
    ".py": _in_python,
    ".json": _in_json,
    ".txt": _in_split,
}
