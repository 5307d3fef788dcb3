from textwrap import dedent

import libcst as cst
import pytest

from taskkit.author.promotion.matrix import with_rows
from taskkit.author.promotion.source import Imported, Source
from taskkit.workspace.layout import find_layout
from taskkit.workspace.suite_layout import suite_layout_of


@pytest.fixture
def listed(tmp_path):
    def add_rows(code):
        file = tmp_path / "tasks/own/tests/test_tasks.py"
        tests = Source(file, "tasks.own.tests.test_tasks", cst.parse_module(dedent(code)))
        module = Imported("tasks.own.tests", "test_New")
        result = with_rows(tests, "New", module, ("solved", "idle"), suite_layout_of(find_layout(tmp_path)))
        return result and result.tree.code

    return add_rows


def test_rows_are_laid_out_as_the_others_and_comments_stay_with_theirs(listed):
    before = """\
        import pytest
        LIVE_POSITIVE_CASES = [("Live", live)]
        POSITIVE_CASES: list = [  # one each
          ("A", a),  # the first
          # more to come
        ]
        NEGATIVE_CASES = [("A", not_a)]
        EXTRA_NEGATIVE_CASES = [("A_2", other)]
        def test_complete():
            assert names(POSITIVE_CASES) == {"A"}
    """
    after = """\
        import pytest
        from . import test_New as _New_cases
        LIVE_POSITIVE_CASES = [("Live", live)]
        POSITIVE_CASES: list = [  # one each
          ("A", a),  # the first
          # more to come
          ("New", _New_cases.solved),
        ]
        NEGATIVE_CASES = [("A", not_a), ("New", _New_cases.idle)]
        EXTRA_NEGATIVE_CASES = [("A_2", other)]
        def test_complete():
            assert names(POSITIVE_CASES) == {"A", "New"}
    """
    assert listed(before) == dedent(after)


def test_lists_of_another_shape_are_left_alone(listed):
    assert listed('POSITIVE_CASES = [("A", a, 1)]\nNEGATIVE_CASES = [("A", b, 0)]\n') is None
