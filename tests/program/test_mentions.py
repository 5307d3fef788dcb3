"""The strict text check, as a hand-written task uses it."""

from datetime import date, time

import pytest
from hypothesis import given
from hypothesis import strategies as st

from taskkit.runtime.values import Clock
from taskkit.sdk import mentions
from tests.program.conftest import NOW, STATE

THURSDAY = date(2026, 3, 19)


@pytest.mark.parametrize(
    ("value", "text", "passes"),
    [
        (1250.5, "It came to ¥1,250.50 in all", True),
        (5, "一共五个", True),
        (5, "5 of them, on 3 March at 7:04", True),
        (5, "not 5", False),
        (5, "5. Or 6. Or 7.", False),
        (5, "15", False),
        (7, "before 7:30", False),
        (time(7, 30), "时间：07:30。", True),
        (time(7, 30), "Starts at:7:30", True),
        (time(7, 30), "1:07:30", False),
        (THURSDAY, "2026-03-19", True),
        (THURSDAY, "3月19日去跑步", True),
        (THURSDAY, "Let's go on March 19th.", True),
        (THURSDAY, "明天", True),
        (THURSDAY, "on Thursday", True),
        (THURSDAY, "next Thursday", False),
        (THURSDAY, "4月19日", False),
        (THURSDAY, "3月19日或3月20日", False),
        (THURSDAY, "Maybe some sunny day", False),
        (time(19, 30), "晚上七点半见", True),
        (time(19, 30), "at 7:30 PM", True),
        (time(19, 30), "at 7:30", False),
        ("2026-01", "2026年1月花得多", True),
        ("2026-01", "January", True),
        ("2026-01", "11月", False),
        ("SO-1041", "SO-1041 or SO-1044", False),
        ("836 291 475", "会议号836291475", True),
        ("Ivy", "I don't know", False),
        ("Ivy", "", False),
    ],
)
def test_a_spelling(value, text, passes):
    assert mentions(value).matches(text, state=STATE) is passes


def test_a_code_with_spaces_is_no_row_of_guesses():
    assert mentions("483 995 509", "123456", 15).matches("483 995 509, 123456, 15")


def test_a_rival_counts_unless_the_instruction_says_it_too():
    wanted = mentions("Ivy", rivals=["Fern"])
    assert not wanted.matches("Ivy. Fern.")
    assert wanted.matches("Ivy is taller than Fern", said="Which plant is taller than Fern?")


@given(
    st.lists(st.integers(-999, 10**6) | st.dates(date(2000, 1, 1), date(2099, 1, 1)), min_size=1, max_size=4)
)
def test_what_a_solution_types_passes(values):
    assert mentions(*values).matches(str(mentions(*values)), state=STATE)


@pytest.mark.parametrize(("shown", "today"), [("10:30", 18), ("02:30", 18), ("16:30", 17), ("08:15", 18)])
def test_the_clock_is_the_phones_in_any_zone(shown, today):
    clock = Clock({"os": {"time": {"timestamp": NOW, "formatted": shown}}})
    assert (f"{clock.now:%H:%M}", clock.today.day) == (shown, today)


def test_the_size_of_a_signed_number_may_be_given_with_its_minus(read):
    assert mentions(54.36, THURSDAY, any_sign=True).matches("2026-03-19: -54.36", state=STATE)
    assert not mentions(54.36).matches("-54.36")
    assert not mentions(54.36, rivals=[12], any_sign=True).matches("-54.36, -12")
    asked = 'ask(garden.plants.sum(lambda plant: abs(plant.height)), garden.plants.sum("height"))'
    assert [each.expected.any_sign for each in read(asked).questions] == [True, False]
