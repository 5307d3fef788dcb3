"""Which answers can be told from chance when a page shows them."""

from taskkit.proof.solver.facts import facts_of
from taskkit.proof.sources import Source

QUESTION = "How many songs has the album, and when did it come out?"


def test_a_short_answer_without_a_source_is_sought_beside_a_longer_one():
    (fact,) = facts_of(["9", "2007-11-02"], [], QUESTION)
    assert (fact.items, fact.can_be_traced) == (("9", "2007-11-02"), True)


def test_short_answers_alone_cannot_be_traced():
    assert not any(each.can_be_traced for each in facts_of(["9", "3"], [], QUESTION))


def test_answers_with_sources_are_sought_one_by_one():
    source = Source(("apps", "music", "count"), 9, 10, frozenset({0}))
    assert [each.items for each in facts_of(["9", "2007-11-02"], [source], QUESTION)] == [
        ("9",),
        ("2007-11-02",),
    ]
