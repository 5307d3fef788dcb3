from hypothesis import given
from hypothesis import strategies as st

from taskkit.author.recording.solution import solution_of
from taskkit.author.recording.stored_values import with_placeholders
from taskkit.phone.gestures import Act
from taskkit.phone.steps import Step


def act(step_id, role="step", **params):
    step = Step(step_id, params)
    return Act(replays=step, step=None if role in ("scroll", "focus", "idle") else step, role=role)


SCROLL = act("system.swipe", "scroll", direction="up")
FOCUS = act("system.tap", "focus", point=[5, 5])


def steps(*acts):
    return [str(each.step) for each in solution_of(acts)]


def test_scrolling_stays_only_before_a_step_that_goes_by_place():
    assert steps(SCROLL, act("a"), SCROLL, act("system.tap", point=[1, 2])) == [
        "a",
        'system.swipe(direction="up")',
        "system.tap(point=[1, 2])",
    ]


def test_a_back_that_closed_the_keyboard_stays_only_before_another():
    closing = act("system.back", "focus")
    assert steps(FOCUS, act("a", "value", value="x"), closing, act("b")) == ['a(value="x")', "b"]
    assert steps(act("a", "value", value="x"), closing, act("system.back"))[1:] == ["system.back"] * 2


def test_the_last_value_of_a_field_counts_until_another_step_is_taken():
    name, city = (lambda text, field=field: act(field, "value", value=text) for field in ("name", "city"))
    assert steps(name("A"), name("Al"), city("R"), name("Alf"), act("send"), name("B")) == [
        'city(value="R")',
        'name(value="Alf")',
        "send",
        'name(value="B")',
    ]


def test_keys_spell_one_value_and_opening_an_app_needs_no_home():
    keys = [act("pad", "key", value=digit) for digit in "407"]
    assert steps(*keys, act("system.home"), act("system.open", app="x")) == [
        'pad(value="407")',
        'system.open(app="x")',
    ]


@given(st.text("ab1 :{}你", max_size=12), st.lists(st.text("ab1{你", min_size=1, max_size=3), max_size=3))
def test_a_text_with_placeholders_renders_to_itself(text, parts):
    names = [(part, f"p{number}") for number, part in enumerate(parts)]
    assert with_placeholders(text, names).format(**{name: part for part, name in names}) == text


def test_equal_parts_get_one_mention_each():
    assert with_placeholders("07:07 or 107", [("07", "hour"), ("07", "minute")]) == "{hour}:{minute} or 107"
