"""Applying fixes to Python source. Everything outside the replaced expressions stays, byte for byte."""

from __future__ import annotations

import re
from collections.abc import Mapping, Sequence
from itertools import combinations

import libcst as cst
from libcst import matchers
from libcst.metadata import CodeRange, MetadataWrapper, PositionProvider

from taskkit.base.errors import TaskkitError
from taskkit.lint.rule import Fix, Replacement
from taskkit.source.python import parsed

_Span = tuple[tuple[int, int], tuple[int, int]]


def apply_fixes(source: bytes, fixes: Sequence[Fix]) -> tuple[bytes, int]:
    """The new source, and how many fixes it holds.

    A fix is applied whole, or left out if it overlaps an earlier one or would drop a comment.
    """
    try:
        module = cst.parse_module(source)
        # libcst drops a last lone CR, for one.
        if module.bytes != source:
            raise TaskkitError("its layout would not be kept")
        expressions = _expressions(module)
        chosen: dict[_Span, str] = {}
        applied = 0
        for fix in dict.fromkeys(fixes):
            wanted = {_span(replacement): replacement.source for replacement in fix.replacements}
            is_safe = all(
                span in expressions and _keeps_comments(expressions[span], text)
                for span, text in wanted.items()
            )
            if is_safe and not _overlap(wanted, chosen):
                chosen |= wanted
                applied += 1
        fixed = module.visit(_Replacer(module, {expressions[span]: text for span, text in chosen.items()}))
        parsed(fixed.bytes)
    except (cst.ParserSyntaxError, SyntaxError, ValueError, RecursionError) as error:
        raise TaskkitError(f"it cannot be edited safely ({type(error).__name__})") from error
    return fixed.bytes, applied


def _span(replacement: Replacement) -> _Span:
    return (replacement.line, replacement.column), (replacement.end_line, replacement.end_column)


def _expressions(module: cst.Module) -> dict[_Span, cst.BaseExpression]:
    """Each expression by the span that `ast` gives it."""
    ranges = MetadataWrapper(module, unsafe_skip_copy=True).resolve(PositionProvider)
    lines = re.split(r"\r\n?|\n", module.code)

    def in_bytes(first: CodeRange, last: CodeRange) -> _Span:
        start, end = (
            (point.line, len(lines[point.line - 1][: point.column].encode()))
            for point in (first.start, last.end)
        )
        return start, end

    return {
        in_bytes(ranges[node.lpar[-1]], ranges[node.rpar[0]])
        if _owns_parentheses(node)
        else in_bytes(ranges[node], ranges[node]): node
        for node in ranges
        if isinstance(node, cst.BaseExpression)
    }


def _owns_parentheses(node: cst.BaseExpression) -> bool:
    return isinstance(node, cst.Tuple | cst.GeneratorExp) and bool(node.lpar)


def _keeps_comments(node: cst.BaseExpression, source: str) -> bool:
    inner = node if _owns_parentheses(node) else node.with_changes(lpar=(), rpar=())
    comments = matchers.findall(inner, matchers.Comment())
    return all(cst.ensure_type(comment, cst.Comment).value in source for comment in comments)


def _overlap(wanted: Mapping[_Span, str], chosen: Mapping[_Span, str]) -> bool:
    """Two fixes may share a replacement, if they agree on it."""
    pairs = [*combinations(wanted.items(), 2), *((a, b) for a in wanted.items() for b in chosen.items())]
    return any(a != b and a[0][0] < b[0][1] and b[0][0] < a[0][1] for a, b in pairs)


class _Replacer(cst.CSTTransformer):
    def __init__(self, module: cst.Module, sources: Mapping[cst.BaseExpression, str]) -> None:
        super().__init__()
        self._newline = module.default_newline
        self._sources = sources

    def on_leave(self, original_node: cst.CSTNodeT, updated_node: cst.CSTNodeT) -> cst.CSTNodeT:
        if not isinstance(original_node, cst.BaseExpression) or original_node not in self._sources:
            return updated_node
        # In brackets, because the source may span lines as it did inside the brackets of its file.
        holder = cst.parse_expression(f"[{self._sources[original_node]}]".replace("\n", self._newline))
        (element,) = cst.ensure_type(holder, cst.List).elements
        own = int(_owns_parentheses(original_node))
        opening, closing = original_node.lpar[: len(original_node.lpar) - own], original_node.rpar[own:]
        new = element.value
        return new.with_changes(lpar=[*opening, *new.lpar], rpar=[*new.rpar, *closing])  # type: ignore[return-value]
