"""A row for a new task in the lists of cases that a suite's tests keep, and check against its tasks."""

from __future__ import annotations

import re

import libcst as cst
from libcst import matchers

from taskkit.author.promotion.imports import with_imports
from taskkit.author.promotion.renames import with_nodes_replaced
from taskkit.author.promotion.source import Imported, Source
from taskkit.workspace.suite_layout import SuiteLayout

Listing = cst.List | cst.Set

_OTHER_LISTS = {"LIVE", "EXTRA", "HYBRID"}


def with_rows(
    tests: Source, task: str, cases_module: Imported, builders: tuple[str, str], suites: SuiteLayout
) -> Source | None:
    """`builders` name a passing and a failing case of that module. None if the tests have no such lists."""
    lists = [_main_list(tests, word) for word in ("POSITIVE", "NEGATIVE")]
    if not (lists[0] and lists[1]):
        return None
    alias = f"_{task}_cases"
    longer: dict[cst.CSTNode, cst.CSTNode] = {
        rows: _appended(rows, f'("{task}", {alias}.{builder})')
        for rows, builder in zip(lists, builders, strict=True)
        if rows
    }
    listed = {_text(cst.ensure_type(row.value, cst.Tuple).elements[0].value) for row in lists[0].elements}
    for node in matchers.findall(tests.tree, matchers.Set() | matchers.List()):
        # Some tests spell out which tasks must have a row.
        if isinstance(node, Listing) and {_text(each.value) for each in node.elements} == listed:
            longer[node] = _appended(node, f'"{task}"')
    return with_imports(with_nodes_replaced(tests, longer), {alias: cases_module}, suites)


def _main_list(tests: Source, word: str) -> cst.List | None:
    """The first whose rows are each a name and a function."""
    for name, line in tests.definitions.items():
        words = set(re.split("_+", name))
        if {word, "CASES"} <= words and words.isdisjoint(_OTHER_LISTS):
            value = (
                getattr(line.body[0], "value", None) if isinstance(line, cst.SimpleStatementLine) else None
            )
            if isinstance(value, cst.List) and value.elements and all(map(_is_row, value.elements)):
                return value
    return None


def _is_row(element: cst.BaseElement) -> bool:
    row = element.value
    return isinstance(row, cst.Tuple) and len(row.elements) == 2 and _text(row.elements[0].value) is not None


def _text(node: cst.BaseExpression) -> object:
    return node.evaluated_value if isinstance(node, cst.SimpleString) else None


def _appended(listing: Listing, code: str) -> Listing:
    """On a line of its own if the others are, and below any comment on the last of them."""
    *others, last = listing.elements
    opening = listing.lbrace if isinstance(listing, cst.Set) else listing.lbracket
    closing = listing.rbrace if isinstance(listing, cst.Set) else listing.rbracket
    new = cst.Element(cst.parse_expression(code), comma=last.comma)
    gap, end = opening.whitespace_after, closing.whitespace_before
    if not isinstance(gap, cst.ParenthesizedWhitespace):
        return listing.with_changes(
            elements=[*others, last.with_changes(comma=cst.MaybeSentinel.DEFAULT), new]
        )
    gap = gap.with_changes(first_line=cst.TrailingWhitespace(), empty_lines=())
    if isinstance(end, cst.ParenthesizedWhitespace):
        gap = gap.with_changes(first_line=end.first_line, empty_lines=end.empty_lines)
        end = end.with_changes(first_line=cst.TrailingWhitespace(), empty_lines=())
    elements = [*others, last.with_changes(comma=cst.Comma(whitespace_after=gap)), new]
    side = "rbrace" if isinstance(listing, cst.Set) else "rbracket"
    return listing.with_changes(elements=elements, **{side: closing.with_changes(whitespace_before=end)})
