import re

import pytest
from hypothesis import given
from hypothesis import strategies as st

from taskkit.proof.answers import as_entries, wrong_answers


def wrong(entries, *fields):
    return [answer.entries for answer in wrong_answers(entries, fields) if answer.submitted]


@pytest.mark.parametrize(
    ("right", "field", "expected"),
    [
        ("7", {"type": "number"}, ["8", "6"]),
        ("0", {"type": "number"}, ["1"]),
        ("2.50", {"type": "number"}, ["3.50", "1.50", "2.55"]),
        ("23:15", {"type": "text", "matcher": "time"}, ["00:15"]),
        ("2026-02-28", {"type": "text", "matcher": "date"}, ["2026-03-01"]),
        ("b", {"type": "choice", "options": ["a", "b", "c"]}, ["a", "c"]),
        (["1", "2"], {"type": "number", "repeatable": True}, [["1", "2", "0"], ["1", "0"], ["1"]]),
    ],
)
def test_near_misses(right, field, expected):
    assert wrong([right], field) == [[entry] for entry in expected]


def test_a_large_number_is_off_by_more_than_the_tolerance():
    assert all(abs(int(entry) - 10**9) > 10**3 for (entry,) in wrong([str(10**9)], {"type": "number"}))


def test_only_different_values_of_one_kind_are_swapped():
    number, text = {"type": "number"}, {"type": "text"}
    assert ["9", "4"] in wrong(["4", "9"], number, number)
    assert ["4.0", "4"] not in wrong(["4", "4.0"], number, number)
    assert ["x", "4"] not in wrong(["4", "x"], number, text)


def test_only_a_sheet_can_be_left_unsubmitted():
    assert [answer.submitted for answer in wrong_answers(["x"], [{"type": "text"}])] == [True, False]
    assert [answer.submitted for answer in wrong_answers(["x"], [])] == [True]


@given(st.text(min_size=1, max_size=20))
def test_a_wrong_answer_is_never_the_right_one(right):
    answers = wrong([right], {"type": "text"})
    assert answers
    assert all(entry.strip().casefold() != right.strip().casefold() for (entry,) in answers)


def test_what_cannot_be_typed_gives_no_entries():
    assert as_entries([re.compile("a|b")], [{"type": "text"}]) is None
    assert as_entries([1, 2], [{"type": "number"}]) is None
    assert as_entries([[1, 2]], [{"type": "number", "repeatable": True}]) == [["1", "2"]]
