import datetime
import pickle

import pytest
from hypothesis import given
from hypothesis import strategies as st

from taskkit.phone.steps import InvalidStep, Step, parse_step
from taskkit.sdk.placeholders import fill_text


def test_placeholders_are_filled_in_ids_and_params():
    raw = {"id": "tone.select.{tone}", "params": {"count": "{n}", "note": "{n} times", "path": [["{n}"]]}}
    step = parse_step(raw, {"tone": "harp", "n": 3})
    assert step == Step("tone.select.harp", {"count": 3, "note": "3 times", "path": [[3]]})
    assert str(step) == 'tone.select.harp(count=3, note="3 times", path=[[3]])'


def test_a_step_returns_to_its_written_shape():
    for raw in ("tab.me", {"id": "chat.open", "params": {"chatId": "c1"}}):
        step = parse_step(raw, {})
        assert step.to_json() == raw
        assert {pickle.loads(pickle.dumps(step))} == {step}


@given(st.text())
def test_filled_text_is_never_expanded_again(text):
    step = parse_step({"id": "a", "params": {"whole": "{x}", "part": "<{x}>"}}, {"x": text, "y": "no"})
    assert step.params == {"whole": text, "part": f"<{text}>"}


@given(st.text(alphabet="{}ab"))
def test_doubled_braces_are_literal(text):
    escaped = text.replace("{", "{{").replace("}", "}}")
    assert parse_step({"id": "a", "params": {"value": escaped}}, {}).params["value"] == text


@given(st.integers(0, 200), st.sampled_from(["{n}:", "{n:02d}", "at {n:>4}", "{n!r}", "{n:.1f}"]))
def test_a_format_means_the_same_in_a_step_an_instruction_and_a_path(number, template):
    values = {"n": number}
    step = parse_step({"id": "a", "params": {"value": template}}, values)
    assert {step.params["value"], fill_text(template, values)} == {template.format(**values)}


def test_a_format_that_does_not_suit_its_value_is_refused():
    with pytest.raises(InvalidStep, match="cannot show 'seven'"):
        parse_step({"id": "a", "params": {"value": "{n:02d}"}}, {"n": "seven"})


def nested(depth):
    return [nested(depth - 1)] if depth else 0


@pytest.mark.parametrize(
    ("raw", "said"),
    [
        (7, "Write an id"),
        ({"params": {}}, "Write an id"),
        (" ", "empty id"),
        ({"id": "a", "value": "x"}, "unknown key 'value'"),
        ({"id": "a", "params": ["x"]}, "not a dict"),
        ("open.{nmae}", "Nearest: {name}"),
        ("open.{name", "lone {"),
        ("system.tapp", "system.tap"),
        ("system.open", "system.open takes app"),
        ({"id": "system.type", "params": {"text": "x"}}, "takes value, optionally field"),
        ({"id": "system.type", "params": {"value": "x", "field": -1}}, "index from 0"),
        ({"id": "system.tap", "params": {"text": "x", "gesture": "pinch"}}, "longPress"),
        ({"id": "system.swipe", "params": {"direction": "north"}}, "up, down"),
        ({"id": "system.drag", "params": {"from": [0, 0], "to": [5, 1001]}}, "0 to 1000"),
        ({"id": "system.wait", "params": {"seconds": 61}}, "0 to 60"),
        ({"id": "a", "params": {"day": datetime.date(2020, 1, 1)}}, "Use text"),
        ({"id": "a", "params": {"n": float("nan")}}, "Use text"),
        ({"id": "a", "params": {"deep": nested(20)}}, "deeper than 16"),
    ],
)
def test_a_bad_step_says_what_to_write(raw, said):
    with pytest.raises(InvalidStep) as caught:
        parse_step(raw, {"name": "x"})
    assert said in str(caught.value)
