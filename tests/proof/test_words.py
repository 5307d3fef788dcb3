"""How the probes read text: spellings, hints, alternatives and traces."""

import re
from types import SimpleNamespace

import pytest
from hypothesis import given
from hypothesis import strategies as st

from taskkit.appmodel.traces import is_trace
from taskkit.phone.bridge import FROZEN_TIME
from taskkit.phone.steps import Step
from taskkit.proof.alternatives import alternatives_in
from taskkit.proof.answers import guesses_around, hedges, unrelated
from taskkit.proof.hints import examples_in
from taskkit.proof.probes.answer_visible import _is_shown_as_a_span
from taskkit.proof.probes.hedged_answer import _says
from taskkit.proof.probes.instruction import _is_a_stamp
from taskkit.proof.spellings import shows, spells

words = st.text("abcXYZ019 .|(\\*山水", min_size=1, max_size=8)


@pytest.mark.parametrize(
    ("text", "value", "is_spelt"),
    [
        ("¥1,234.50", 1234.5, True),
        ("１２ items", 12, True),
        ("112 items", 12, False),
        ("Romero", "Rome", False),
        ("在北京市", "北京", True),
        ("3 May", "2026-05-03", True),
        ("5月3日", "2026-05-03", True),
        ("13 May", "2026-05-03", False),
        ("7:05 PM", "19:05", True),
        ("483 995 509", "483995509", True),
        ("1483 995 509", "483995509", False),
        ("anything", "", False),
    ],
)
def test_spellings(text, value, is_spelt):
    assert spells(text, value) is is_spelt


def test_a_page_shows_a_value_that_is_split_over_runs_of_text():
    assert shows([["12", ".50"]], "12.5")
    assert not shows([["Oslo"]], ["Oslo", "Rome"])


@pytest.mark.parametrize(
    ("hint", "example"),
    [
        ("e.g. 7", "7"),
        ("A city (such as Oslo or Rome)", "Rome"),
        ("如：晴、阴", "阴"),
        ("For example: 1.5.", "1.5"),
    ],
)
def test_examples_in_a_hint(hint, example):
    assert example in examples_in(hint)


def test_a_hint_without_an_example():
    assert examples_in("The whole text, please") == []


def test_a_pattern_that_allows_spaces_gives_its_text_without_them():
    assert alternatives_in(re.compile(r"4\s*8\s*3")) == ["483"]


@given(st.lists(words, min_size=1, max_size=4))
def test_the_branches_of_a_pattern_are_its_alternatives(branches):
    pattern = re.compile("|".join(map(re.escape, branches)))
    assert alternatives_in(pattern) == alternatives_in(str(pattern)) == branches


@pytest.mark.parametrize(
    ("expected", "alternatives"),
    [
        ("sunny/cloudy", ["sunny", "cloudy"]),
        ("3/5", []),
        ("Oslo", []),
        (re.compile(r"\d+"), []),
        ([1, 2], ["1", "2"]),
    ],
)
def test_other_alternatives(expected, alternatives):
    assert alternatives_in(expected) == alternatives


@given(words.filter(str.strip))
def test_a_hedge_holds_the_answer_and_is_not_it(right):
    assert unrelated(right) != right
    assert all(right in hedge and hedge != right for hedge in hedges(right))


def test_a_time_is_not_hedged_with_times_within_the_tolerance():
    assert guesses_around("06:26", ["06:25", "06:24"]) == ["07:26", "06:26", "08:26"]


@pytest.mark.parametrize(
    ("path", "expected"),
    [
        ("apps.shop.searchHistory[0]", True),
        ("apps.wechat.chats[id=c1].unread", True),
        ("apps.shop.settings.keepSearchHistory", False),
        ("apps.wechat.user.lastName", False),
        ("apps.search.bookmarks", False),
    ],
)
def test_traces(path, expected):
    assert is_trace(path) is expected


@pytest.mark.parametrize(("words", "is_said"), [("15", False), ("09:15", True), ("30", True), ("3", False)])
def test_a_part_of_a_time_is_not_dictated(words, is_said):
    assert _says("If it starts before 09:15, ring 30 minutes earlier", words) is is_said


@pytest.mark.parametrize(
    ("instruction", "text", "is_shown"),
    [
        ("Its length in minutes?", "1 h 30 min", True),
        ("时长是多少分钟", "1小时30分钟", True),
        ("Its length in minutes?", "2 h", False),
        ("Its length in minutes?", "18 May 09:00-10:30", True),
        ("Its length in minutes?", "09:00-10:00", False),
        ("Its price?", "1 h 30 min", False),
    ],
)
def test_minutes_can_be_read_off_a_span(instruction, text, is_shown):
    assert _is_shown_as_a_span(instruction, [[["Review", text]]], "90") is is_shown


@pytest.mark.parametrize(
    ("stored", "typed", "is_a_stamp"),
    [("10:30", "Hello", True), ("10:30", "10:30", False), ("14:30", "Hello", False)],
)
def test_the_time_above_a_new_message_was_not_entered(stored, typed, is_a_stamp):
    run = SimpleNamespace(
        episode=SimpleNamespace(now=FROZEN_TIME), steps=[Step("system.type", {"value": typed})]
    )
    assert _is_a_stamp(run, stored) is is_a_stamp
