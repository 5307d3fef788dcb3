"""The code that every generated suite gets: a judge must refuse each way of being almost right."""

from copy import deepcopy
from random import Random
from types import SimpleNamespace

import pytest
from hypothesis import given
from hypothesis import strategies as st

from taskkit.runtime import draws
from taskkit.runtime.checks import Checks
from taskkit.runtime.mentions import Copy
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
        ([{**NEW, "title": " Eggs "}], True),
        ([{"id": "t", "kind": "stamp"}, NEW], True),
        ([], False),
        ([NEW, {**NEW, "id": "x8"}], False),
        ([{**NEW, "title": "Eggs or milk"}], False),
    ],
)
def test_a_new_record_is_judged_by_its_content(added, passes):
    checks = Checks(after({"notes[]": added}))
    (check,) = checks.only([checks.added(NOTES, {"title": "Eggs"}, among={"kind": "text"})], NOTES)
    assert check["passed"] is passes


@pytest.mark.parametrize(
    ("gone", "passes"), [(["n1"], True), ([], False), (["n10"], False), (["n1", "n2"], False)]
)
def test_a_deletion_leaves_the_neighbours(gone, passes):
    checks = Checks(after({f"notes[id={each}]": None for each in gone}))
    assert checks.only([checks.member(NOTES, "n1", present=False)], NOTES)[0]["passed"] is passes


@pytest.mark.parametrize(
    ("typed", "passes"), [("250", True), ("250.00", True), ("250 or 260", False), ("", False)]
)
def test_a_carried_number_may_be_spelt_as_the_page_does(typed, passes):
    assert (
        Checks(after({"settings": {"font": typed}})).value("apps.pad.settings.font", 250)["passed"] is passes
    )


@given(st.lists(st.text(min_size=1), min_size=5, max_size=5), st.integers(0, 5), st.booleans())
def test_a_start_patches_only_what_it_was_told(names, count, dark):
    pristine = deepcopy(STATE)
    start = Start(STATE)
    start.set_other("apps.pad.settings.dark", dark)
    start.exclude("apps.pad.liked", "n2")
    start.add_look_alike(f"{NOTES}[id=n1]", "twin", "title", "Milk (old)")
    start.set(f"{NOTES}[id=n1].size", 77)
    start.scatter(NOTES, "title", names, [count], like=["n2"])
    own = merge(STATE, start.patch)["apps"]["pad"]
    assert pristine == STATE
    assert own["settings"] == {"dark": not dark, "font": "small"}
    assert own["liked"] == []
    notes = {note["id"]: note for note in own["notes"]}
    assert (notes["twin"]["size"], notes["n1"]["size"]) == (9, 77)
    assert [(each["title"] in names, each["size"]) for key, each in notes.items() if key[0] == "c"] == [
        (True, 5)
    ] * count
    assert [key for key in notes if key[0] == "n"] == ["n10", "n1", "n2"]


def test_a_text_that_is_there_already_is_cleared():
    start = Start(STATE)
    start.clear_if("apps.pad.settings.font", "large")
    assert start.patch == {}
    start.clear_if("apps.pad.settings.font", "small")
    assert start.patch == {"apps": {"pad": {"settings": {"font": ""}}}}


def test_a_made_up_number_stays_a_text_where_the_app_keeps_one():
    start = Start(STATE, Random(1))
    for path in (f"{NOTES}[*].size", "apps.pad.settings.font"):
        start.draw(path, draws.some_number(20, 29))
    own = start.state["apps"]["pad"]
    assert all(each["size"] in range(20, 30) for each in own["notes"])
    assert own["settings"]["font"] in map(str, range(20, 30))


@pytest.mark.parametrize(
    ("ids", "passes"), [(["n2", "n10", "n1"], True), (["n10", "n1"], False), (["n7"] * 3, False)]
)
def test_an_order_for_anything_but_the_cart_is_refused(ids, passes):
    checks = Checks(after({"orders": [{"id": "o1", "lines": [{"id": each} for each in ids]}]}))
    lines = Copy(read(STATE, NOTES), ["id"])
    assert checks.added("apps.pad.orders", {"lines": lines})["passed"] is passes
