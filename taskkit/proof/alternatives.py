"""The answers that a check names as equally right: in a list, in a pattern, or as "this/that"."""

from __future__ import annotations

import ast
import re

_PRINTED_PATTERN = re.compile(r"re\.compile\((['\"].*['\"])(?:, re\.[A-Z|.re]+)?\)", re.DOTALL)
_PLAIN_BRANCH = re.compile(r"(?:[^\\.^$*+?{}\[\]()|]|\\[^A-Za-z0-9])+")
_BRANCH = re.compile(r"(?:\\.|[^\\|])+", re.DOTALL)
_OPTIONAL_SPACE = re.compile(r"\\s[*?]")
_BETWEEN_WORDS = re.compile(r"(?<![0-9])/|\||或|\sor\s")


def pattern_in(value: object) -> str | None:
    """The source of a regular expression, be it compiled or, as in a check's `expected`, printed."""
    if isinstance(value, re.Pattern):
        return str(value.pattern)
    printed = _PRINTED_PATTERN.fullmatch(value) if isinstance(value, str) else None
    try:
        return str(ast.literal_eval(printed[1])) if printed else None
    except (SyntaxError, ValueError):  # a long one is printed without its end
        return ""


def texts_of_pattern(pattern: str) -> list[str]:
    """The branches of `a|b|c` that are plain text, once optional spaces are left out."""
    branches = _BRANCH.findall(_OPTIONAL_SPACE.sub("", pattern))
    texts = [
        re.sub(r"\\(.)", r"\1", each, flags=re.DOTALL) for each in branches if _PLAIN_BRANCH.fullmatch(each)
    ]
    try:
        return [text for text in texts if re.search(pattern, text)]
    except re.error:
        return []


def alternatives_in(expected: object) -> list[str]:
    if isinstance(expected, dict):
        return [text for inner in expected.values() for text in alternatives_in(inner)]
    if isinstance(expected, list | tuple):
        return [str(item) for item in expected]
    if (pattern := pattern_in(expected)) is not None:
        return texts_of_pattern(pattern)
    words = _BETWEEN_WORDS.split(expected) if isinstance(expected, str) else []
    return [word.strip() for word in words] if len(words) > 1 else []
