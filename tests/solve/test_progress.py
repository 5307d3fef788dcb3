"""What tells the solver that it is getting nearer."""

import asyncio

import pytest
from hypothesis import given
from hypothesis import strategies as st

from taskkit.phone.steps import Step
from taskkit.proof.solver.clues import parts_of
from taskkit.proof.solver.counts import counted
from taskkit.proof.solver.progress import is_out_of_order, missing, nearness, shortfall
from taskkit.proof.solver.recipes import Recipe
from taskkit.proof.sources import MAX_PLACES, marked, sources_of
from taskkit.proof.views import Edit, View
from taskkit.workspace.adapters import Snapshot


@pytest.mark.parametrize(
    ("expected", "actual", "short"),
    [
        (">= 3", 1, 2),
        ("Ana >= 2 (in Mix)", 0, 2),
        (0, 3, -3),
        (">= 30%", 12.5, 17.5),
        (True, False, None),
        ("07:30", 7, None),
    ],
)
def test_a_check_says_how_far_its_number_is_off(expected, actual, short):
    assert shortfall({"expected": expected, "actual": actual}) == short


def test_a_check_says_which_items_are_astray():
    assert missing({"expected": ["a", "b"], "actual": ["b", "c"]}) == ["a", "c"]
    assert missing({"expected": ["a", "b"], "actual": {"titles": ["b"], "missing": ["a"]}}) == ["a"]
    assert missing({"expected": ["a"], "actual": "a text"}) is None


@given(st.integers(2, 500), st.data())
def test_a_nearer_check_counts_more_and_less_than_one_that_holds(wanted, data):
    held = data.draw(st.integers(0, wanted - 2))
    far, near = (nearness([{"expected": wanted, "actual": each}]) for each in (held, held + 1))
    assert 0 < far < near < 0.5


def test_a_recipe_knows_its_steps_under_the_tags_of_another_page():
    recipe = Recipe([Step("home.menu.open", {"id": "t1"}), Step("home.addTo.open")])
    menu, add = Step("search.menu.open", {"id": "t9"}), Step("search.addTo.open")
    assert [recipe.credit(menu, add), recipe.credit(None, add), recipe.credit(menu, Step("tab.me"))] == [
        1,
        0.5,
        0,
    ]


def test_one_of_several_spellings_is_enough_to_type():
    assert parts_of({"expected": {"any_of": ["19 March", "Thursday"], "words": ["a", "b"]}}) == [
        "19 March",
        "a",
        "b",
    ]


@pytest.mark.parametrize("expected", ["messages without ['a', 'b']", "不包含 ['a', 'b']"])
def test_words_that_a_check_forbids_are_not_typed(expected):
    assert parts_of({"expected": expected}) == []
    assert parts_of({"expected": "messages with ['without', 'b']"}) == ["without", "b"]


def test_a_list_is_out_of_order_only_if_it_has_the_right_items():
    places = [{"expected": "a", "actual": "b"}, {"expected": "b", "actual": "a"}]
    assert is_out_of_order(places)
    assert is_out_of_order([{"expected": [1, 2], "actual": [2, 1]}])
    assert not is_out_of_order([{"expected": [1, 2], "actual": [2, 3]}, places[0]])
    assert not is_out_of_order([{"expected": each, "actual": not each} for each in (True, False)])


def test_a_page_is_the_same_however_long_the_way_to_it_took():
    early, late = (View(edits=[Edit(address=["os", "time", "timestamp"], value=each)]) for each in (1, 2))
    assert early.key == late.key != View(edits=[Edit(address=["apps", "shop", "cart"], value=[])]).key


def test_the_source_of_an_answer_is_found_at_the_end_of_a_long_catalogue():
    books = [{"title": f"Book {at}", "rating": at} for at in range(MAX_PLACES + 50)]
    start = Snapshot({"apps": {"books": {"store": books}}, "os": {}}, {})

    async def rating(start, _):
        store = start.state["apps"]["books"]["store"]
        return [str(each["rating"]) for each in store if each["title"] == books[-1]["title"]]

    sources = asyncio.run(sources_of(rating, start, start, ["books"], marked("")))
    assert ("apps", "books", "store", len(books) - 1, "rating") in [each.address for each in sources]


def test_the_records_on_both_sides_of_a_comparison_of_counts_are_evidence():
    events = [{"id": at, "day": day} for at, day in enumerate("aaaabc")]
    start = Snapshot({"apps": {"calendar": {"events": events}}, "os": {}}, {})

    async def busier(start, _):
        days = [each["day"] for each in start.state["apps"]["calendar"]["events"]]
        return [max("ab", key=days.count)]

    sources = asyncio.run(counted(busier, start, start, ["calendar"]))
    assert sorted(each.value["day"] for each in sources) == [*"aaaab"]
