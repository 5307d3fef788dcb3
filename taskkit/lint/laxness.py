"""Shared helpers and allow-lists that let a wrong run pass, as far as their source tells."""

from __future__ import annotations

import ast
from collections.abc import Sequence
from typing import Any

from taskkit.base.names import words

SEEKS_A_SUBSTRING = 'it only seeks its value in the text, so "A or B" and a longer number pass'

_TEXT_WORDS = {"text", "joined", "content", "actual", "answer", "body", "message", "reply", "norm", "str"}
_STRICT = ("refuses_guesses", "without_guesses")


def seeks_a_substring(function: ast.FunctionDef) -> bool:
    """Whether it gives a verdict by `value in text`, where the value is an argument or is made of one."""
    nodes = list(ast.walk(function))
    gives_a_check = any(getattr(each, "value", None) == "passed" for each in nodes)
    is_a_matcher = function.returns is None or ast.unparse(function.returns) == "bool"
    forbids = {*words(function.name)} & {"excludes", "no", "not", "deleted"}
    if is_strict(function) or forbids or not (gives_a_check or is_a_matcher):
        return False
    given = {each.arg for each in nodes if isinstance(each, ast.arg)} - {"self", "cls"}
    for node in nodes:
        match node:
            case ast.comprehension(target=ast.Name(id=name), iter=value) | ast.Assign(
                [ast.Name(id=name)], value
            ):
                given |= {name} if _names(value) & given else set()
    tests = [each for each in nodes if isinstance(each, ast.Compare) and _is_a_text(each.comparators[0])]
    seeks = any(isinstance(each.ops[0], ast.In) and _names(each.left) & given for each in tests)
    return seeks and not any(isinstance(each.ops[0], ast.NotIn) for each in tests)


def is_strict(function: ast.FunctionDef | ast.AsyncFunctionDef) -> bool:
    return any(name in ast.unparse(each) for each in function.decorator_list for name in _STRICT)


def holds_records(values: Sequence[Any]) -> bool:
    """Whether a path leads to a list that has records at the start, any of which could be lost."""
    return any(isinstance(each, list) and sum(isinstance(own, dict) for own in each) > 1 for each in values)


def _is_a_text(node: ast.expr) -> bool:
    return any({*words(name)} & _TEXT_WORDS for name in _names(node))


def _names(node: ast.AST) -> set[str]:
    return {each.id for each in ast.walk(node) if isinstance(each, ast.Name)}
