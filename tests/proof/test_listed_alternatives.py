"""A near miss is no wrong answer if the check names it as an alternative."""

from types import SimpleNamespace

import pytest

from taskkit.proof.probes.wrong_answer import _is_listed_too


@pytest.mark.parametrize(
    ("right", "other", "expected", "is_listed"),
    [
        ("03-28", "03-29", "any of ['03-28', '03-29']", True),
        ("03-28", "03-29", "any of ['03-28', 'Saturday']", False),
        ("03-28", "03-29", "any of ['03-28', 'Saturday']…", True),
        ("18.50", "18.55", "any of ['18.50', '18.5']…", False),
    ],
)
def test_a_list_that_is_cut_short_may_hold_it(right, other, expected, is_listed):
    fact, judgement = (
        SimpleNamespace(text=right, typed=right),
        SimpleNamespace(checks=[{"expected": expected}]),
    )
    assert _is_listed_too(fact, other, judgement) is is_listed
