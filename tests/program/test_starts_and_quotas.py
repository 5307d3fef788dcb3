"""What set-up draws, and what a program's replays allow."""

from random import Random
from types import SimpleNamespace

from hypothesis import given
from hypothesis import strategies as st

from taskkit.program.changes import Turn, allowed_by
from taskkit.runtime.start import Start
from taskkit.runtime.steps import allow_list
from taskkit.state.diff import diff

CALL = SimpleNamespace(operation=SimpleNamespace(also_changes=[]), arguments={})


@given(st.integers(0, 1000))
def test_a_small_amount_of_a_long_list_stays_small(seed):
    bills = [{"id": f"b{at}", "amount": round(2 * 1.2**at)} for at in range(40)]
    start = Start({"apps": {"bank": {"bills": bills}}}, Random(seed))
    start.vary("apps.bank.bills[*].amount")
    fare, *_, rent = start.state["apps"]["bank"]["bills"]
    assert fare["amount"] < 30 < 200 < rent["amount"]


def test_a_look_alike_has_a_phone_number_of_its_own():
    noor = {"id": "c1", "name": "Noor", "phones": [{"number": "+86 13900138001"}]}
    start = Start({"apps": {"book": {"people": [noor]}}})
    start.add_look_alike("apps.book.people[name=Noor]", "c2", "name", ["Noor 2"])
    numbers = {each["name"]: each["phones"][0]["number"] for each in start.state["apps"]["book"]["people"]}
    assert numbers["Noor"] == "+86 13900138001" != numbers["Noor 2"]


def test_the_quota_of_an_inner_list_comes_before_that_of_the_outer():
    outer, inner = "apps.talk.chats[+1]", "apps.talk.chats[id=c1].messages[+3]"
    assert allow_list({}, [outer, inner]) == [inner, outer]


def test_the_id_of_a_new_record_is_not_written_into_the_allow_list():
    def board(*own):
        user = {"postIds": ["old", *own], "votes": {"old": "up", **dict.fromkeys(own, "up")}}
        return {"apps": {"board": {"posts": {each: {"id": each} for each in ("old", *own)}, "user": user}}}

    allowed = allowed_by([Turn(CALL, {}, diff(board(), board("post_1773")))])
    assert {*allowed} == {f"apps.board.{each}[+1]" for each in ("posts", "user.postIds", "user.votes")}


@given(st.integers(0, 1000), st.integers(0, 9))
def test_a_look_alike_does_not_push_its_record_down_the_list(seed, place):
    people = [{"id": f"c{at}", "name": f"Name {at}"} for at in range(10)]
    start = Start({"apps": {"book": {"people": people}}}, Random(seed))
    start.add_look_alike(f"apps.book.people[id=c{place}]", "twin", "name", ["Twin"])
    ids = [each["id"] for each in start.state["apps"]["book"]["people"]]
    assert ids[place] == f"c{place}"
    assert sorted(ids) == [*(each["id"] for each in people), "twin"]


def test_a_record_whose_id_is_a_part_of_another_is_allowed_by_another_field():
    songs = [{"id": "s1", "artist": "Ana", "title": "Rain"}, {"id": "s10", "artist": "Ana", "title": "Sun"}]
    paths = ["apps.radio.songs[id=s1]", "apps.radio.songs[id=s10]", "apps.radio.songs[id=s1].title"]
    assert allow_list({"apps": {"radio": {"songs": songs}}}, paths) == [
        "apps.radio.songs[title=Rain]",
        *paths[1:],
    ]
