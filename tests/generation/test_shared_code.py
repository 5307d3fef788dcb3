"""The code that every generated suite gets: a judge must refuse each way of being almost right."""

from copy import deepcopy
from random import Random
from types import SimpleNamespace

import pytest
from hypothesis import given
from hypothesis import strategies as st

from taskkit.runtime import draws
from taskkit.runtime.checks import Checks
from taskkit.runtime.facts import Facts
from taskkit.runtime.places import read
from taskkit.runtime.start import Start
from taskkit.state.merge import merge
from taskkit.state.paths import lookup

NOTES = "apps.pad.notes"
STATE = {
    "apps": {
        "pad": {
            "notes": [
                {"id": "n10", "title": "Trip list", "pinned": False, "size": 3},
                {"id": "n1", "title": "Milk", "pinned": False, "size": 9},
                {"id": "n2", "title": "Trip plan", "pinned": False, "size": 5},
            ],
            "liked": ["n2"],
            "settings": {"dark": False, "font": "small"},
        }
    }
}


def after(patch, reply=None):
    final = merge(STATE, {"apps": {"pad": patch}})
    seen = [SimpleNamespace(state=state) for state in (STATE, final)]
    return SimpleNamespace(init_obs=seen[0], last_obs=seen[1], answer=reply)


def test_a_filter_may_be_dotted_as_in_any_other_path():
    state = {"a": [{"id": 1, "user": {"name": "Noor"}}, {"id": 2, "user": {"name": "Ida"}}]}
    assert read(state, "a[user.name=Ida].id") == lookup(state, "a[user.name=Ida].id") == 2


def test_a_filter_never_falls_back_on_a_longer_id():
    assert read(STATE, f"{NOTES}[id=n1].title") == "Milk"
    assert read(after({"notes[id=n1]": None}).last_obs.state, f"{NOTES}[id=n1]") is None


NEW = {"id": "x7", "title": "Eggs", "kind": "text", "photos": []}


@pytest.mark.parametrize(
    ("added", "passes"),
    [
        ([NEW], True),
        ([{**NEW, "id": "n1", "title": " Eggs "}], True),
        ([{"id": "t", "kind": "stamp"}, NEW], True),
        ([], False),
        ([NEW, {**NEW, "id": "x8"}], False),
        ([{**NEW, "title": "Eggs or milk"}], False),
        ([{**NEW, "photos": ["a.jpg"]}], False),
        ([{**NEW, "repeat": "daily"}], False),
        ([{**NEW, "kind": "list"}], False),
    ],
)
def test_a_new_record_is_judged_by_its_content(added, passes):
    checks = Checks(after({"notes[]": added}))
    assert (
        checks.created(NOTES, {"title": "Eggs"}, {"kind": "text"}, ["id"], {"kind": "stamp"})["passed"]
        is passes
    )


@pytest.mark.parametrize(
    ("gone", "passes"), [(["n1"], True), ([], False), (["n10"], False), (["n1", "n2"], False)]
)
def test_a_deletion_leaves_the_neighbours(gone, passes):
    checks = Checks(after({f"notes[id={each}]": None for each in gone}))
    assert checks.holds(NOTES, "n1", False, "id")["passed"] is passes


@pytest.mark.parametrize("goal", [{"pinned": True}, None])
@pytest.mark.parametrize(
    ("changed", "passes"), [(["n10", "n2"], True), (["n2"], False), (["n10", "n1", "n2"], False), ([], False)]
)
def test_a_bulk_change_takes_every_match_and_no_other(goal, changed, passes):
    checks = Checks(after({f"notes[id={each}]": goal for each in changed}))
    assert checks.each(NOTES, "id", "title", "Trip", goal)["passed"] is passes


def test_doing_both_branches_of_a_condition_fails():
    def passes(settings, takes_first):
        checks = Checks(after({"settings": settings}))
        goals = checks.value("apps.pad.settings.dark", True), checks.value("apps.pad.settings.font", "large")
        return checks.either(takes_first, *goals)["passed"]

    assert passes({"dark": True}, True)
    assert passes({"font": "large"}, False)
    assert not passes({"dark": True}, False)
    assert not passes({"dark": True, "font": "large"}, True)


@pytest.mark.parametrize(
    ("reply", "passes"), [("3", True), ("3.0 left", True), ("3 or 4", False), ("13", False), (None, False)]
)
def test_an_answer_names_one_number(reply, passes):
    assert Checks(after({}, reply)).answered(3)["passed"] is passes


@pytest.mark.parametrize(
    ("typed", "passes"), [("250", True), ("250.00", True), ("250 or 260", False), ("", False)]
)
def test_a_carried_number_may_be_spelt_as_the_page_does(typed, passes):
    assert (
        Checks(after({"settings": {"font": typed}})).value("apps.pad.settings.font", 250)["passed"] is passes
    )


def test_facts_look_only_at_the_records_with_the_word():
    facts = Facts(after({"notes": []}))
    assert facts.count(NOTES, "title", "Trip", -1) == 1
    assert facts.largest(NOTES, "title", "Trip", "size") == "Trip plan"
    assert facts.smallest(NOTES, "title", "Trip", "size") == "Trip list"
    with pytest.raises(LookupError):
        facts.value("apps.pad.nothing")


@given(st.lists(st.text(min_size=1), min_size=1, max_size=5), st.integers(0, 5), st.booleans())
def test_a_start_patches_only_what_it_was_told(names, count, dark):
    pristine = deepcopy(STATE)
    start = Start(STATE)
    start.set_other("apps.pad.settings.dark", dark)
    start.exclude("apps.pad.liked", "n2")
    start.add_look_alike(f"{NOTES}[id=n1]", "twin", "title", "Milk (old)")
    start.set(f"{NOTES}[id=n1].size", 77)
    start.add_copies(f"{NOTES}[id=n2]", "title", {f"c{at}": name for at, name in enumerate(names)}, count)
    own = merge(STATE, start.patch)["apps"]["pad"]
    assert pristine == STATE
    assert own["settings"] == {"dark": not dark, "font": "small"}
    assert own["liked"] == []
    notes = {note["id"]: note for note in own["notes"]}
    assert (notes["twin"]["size"], notes["n1"]["size"]) == (9, 77)
    assert sorted(note["title"] for key, note in notes.items() if key[0] == "c") == sorted(names[:count])
    assert [key for key in notes if key[0] != "c"] == ["n10", "twin", "n1", "n2"]


def test_a_text_that_is_there_already_is_cleared():
    start = Start(STATE)
    start.clear_if("apps.pad.settings.font", "large")
    assert start.patch == {}
    start.clear_if("apps.pad.settings.font", "small")
    assert start.patch == {"apps": {"pad": {"settings": {"font": ""}}}}


def test_both_sides_of_a_limit_are_drawn():
    drawn = [draws.either_side("sum", "is_above", 50, 9)(STATE, Random(seed)) for seed in range(40)]
    assert {each["is_above"] for each in drawn} == {True, False}
    assert all(each["sum"] != 50 and (each["sum"] > 50) == each["is_above"] for each in drawn)


@pytest.mark.parametrize(
    ("ids", "passes"), [(["n2", "n10", "n1"], True), (["n10", "n1"], False), (["n7"] * 3, False)]
)
def test_an_order_for_anything_but_the_cart_is_refused(ids, passes):
    checks = Checks(after({"orders": [{"id": "o1", "lines": [{"id": each} for each in ids]}]}))
    made = checks.created("apps.pad.orders", {}, {}, ["id", "lines"])
    assert checks.copying(made, "apps.pad.orders", {"lines": [NOTES, ["id"]]})["passed"] is passes
