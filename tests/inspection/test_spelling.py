import json

import pytest
from hypothesis import given
from hypothesis import strategies as st

from taskkit.api.inspection.offers import written
from taskkit.api.inspection.step_syntax import read_step, read_steps
from taskkit.phone.steps import InvalidStep, Step, parse_step
from taskkit.proof.render.phrases import step_text


@pytest.mark.parametrize(
    "words",
    [
        ["a.open", "id=007", "value=x, y=z", "back"],
        ['a.open(id=007, value="x, y=z")', "back"],
        ['a.open id=007 value="x, y=z"', "back"],
        ["a.open(id='007')", "value=x, y=z", "back"],
        ['{"id": "a.open", "params": {"id": "007", "value": "x, y=z"}}', "back"],
        ['[{"id": "a.open", "params": {"id": "007", "value": "x, y=z"}}, "back"]'],
    ],
)
def test_every_spelling_gives_the_same_steps(words):
    assert read_steps(words) == [{"id": "a.open", "params": {"id": "007", "value": "x, y=z"}}, "back"]


@pytest.mark.parametrize(
    ("words", "params"),
    [
        (["system.type", "value=1.50", "field=0"], {"value": "1.50", "field": 0}),
        (["system.type(value=1.50, field=Price)"], {"value": "1.50", "field": "Price"}),
        (["system.type(value=true)"], {"value": "true"}),
        (["system.type(value=hello, you)"], {"value": "hello, you"}),
        (["system.tap", "point=500,20"], {"point": [500, 20]}),
        (["system.tap(text=设置, index=-1)"], {"text": "设置", "index": -1}),
        (["row.open(id=12345678901234567890)"], {"id": "12345678901234567890"}),
        (["row.open", "id={row}"], {"id": "{row}"}),
        (["row.open id=007 title='a b'"], {"id": "007", "title": "a b"}),
    ],
)
def test_what_is_typed_stays_as_it_is_typed(words, params):
    assert read_steps(words)[0]["params"] == params


@pytest.mark.parametrize("words", [["id=1"], ["a(id"], ["a(1)"], ['{"id": '], ["a b id=1"], ["[1]", "id=1"]])
def test_a_badly_written_step_is_refused(words):
    with pytest.raises(InvalidStep):
        read_steps(words)


@given(
    st.dictionaries(st.sampled_from(["id", "value", "to"]), st.text() | st.lists(st.integers(), max_size=2))
)
def test_a_step_as_it_is_shown_reads_back(params):
    step = Step("row.open", params)
    for shown in (step_text(written(step)), json.dumps([written(step)])):
        [raw] = read_steps([shown])
        assert parse_step(raw, {}) == step


def test_a_placeholder_is_no_json():
    assert read_step("{tab}.open") == "{tab}.open"
