import ast

import pytest
from hypothesis import given
from hypothesis import strategies as st

from taskkit.lint.fixes import apply_fixes
from taskkit.lint.rule import Fix, Replacement


def replacing(node, source):
    return Fix(
        "Replace", (Replacement(node.lineno, node.col_offset, node.end_lineno, node.end_col_offset, source),)
    )


@pytest.mark.parametrize(
    ("before", "new", "after"),
    [
        ("x = (1, 2)\n", "[1]", "x = [1]\n"),
        ("x = ((1, 2))\n", "(3,)", "x = ((3,))\n"),
        ("x = (  # why\n  'a'\n  'b')\n", "'c'", "x = (  # why\n  'c')\n"),
        ("x = [1]\r\n", "[\n    2,\n]", "x = [\r\n    2,\r\n]\r\n"),
        ("x = [1,  # why\n  2]\n", "[]", "x = [1,  # why\n  2]\n"),
    ],
)
def test_brackets_comments_and_line_ends_stay(before, new, after):
    fix = replacing(ast.parse(before).body[0].value, new)
    assert apply_fixes(before.encode(), [fix]) == (after.encode(), int(before != after))


def test_of_two_fixes_that_disagree_the_first_is_applied():
    node = ast.parse("x = 1").body[0].value
    assert apply_fixes(b"x = 1", [replacing(node, "2"), replacing(node, "3"), replacing(node, "2")]) == (
        b"x = 2",
        1,
    )


@given(st.text(), st.sampled_from(["\n", "\r\n"]), st.sampled_from(["", "\ufeff"]))
def test_only_the_span_changes(neighbour, newline, mark):
    source = f"# note{newline}x = [{neighbour!r},  %s ]{newline}"
    head, _, tail = source.rpartition("%s")
    fix = replacing(ast.parse(f"{head}1{tail}").body[0].value.elts[1], "'二'")
    assert apply_fixes(f"{mark}{head}1{tail}".encode(), [fix])[0].decode() == f"{mark}{head}'二'{tail}"
