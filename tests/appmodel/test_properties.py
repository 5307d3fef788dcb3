import json

from hypothesis import given
from hypothesis import strategies as st

from taskkit.appmodel.calls import Call, fill, names_in
from taskkit.appmodel.crawl.record import StateChange
from taskkit.appmodel.facts import facts_of
from taskkit.appmodel.format import Operation
from taskkit.appmodel.store import readable_json
from taskkit.appmodel.world import World
from taskkit.base.templates import constant
from taskkit.state.diff import diff

data = st.recursive(
    st.none() | st.booleans() | st.integers() | st.text('{}.:a 中"\n', max_size=40),
    lambda inner: (
        st.lists(inner, max_size=5) | st.dictionaries(st.text("{}ab", max_size=4), inner, max_size=5)
    ),
)


@given(data)
def test_a_constant_gives_itself_and_names_nothing(value):
    assert (fill(constant(value), {}), names_in(constant(value))) == (value, set())


@given(data)
def test_the_file_is_json(value):
    assert json.loads(readable_json(value)) == value


@given(st.text(min_size=1), st.integers(0, 23), st.integers(0, 59))
def test_what_is_given_reaches_the_steps_as_it_is(text, hour, minute):
    operation = Operation(
        name="wake",
        arguments=[{"name": "note", "type": "text"}, {"name": "at", "type": "time"}],
        steps=[{"id": "system.type", "params": {"value": "{note}", "field": "{at.hour:02}h{at.minute}"}}],
    )
    [step] = Call.of(operation, {"note": text, "at": f"{hour}:{minute:02}"}, World("a", {}, {})).steps()
    assert step.params == {"value": text, "field": f"{hour:02}h{minute}"}


@given(st.from_regex(r"n[0-9]{1,9}", fullmatch=True), st.text(min_size=1))
def test_the_facts_of_a_new_record_do_not_depend_on_its_id(new_id, text):
    def slots(own_id):
        old = {"id": "old", "text": ""}
        states = ({"apps": {"a": {"notes": notes}}} for notes in ([old], [old, {"id": own_id, "text": text}]))
        facts = facts_of(map(StateChange.of, diff(*states)))
        return {slot: value for slot, value in facts.items() if slot.field == "text"}

    assert slots(new_id) == slots("other") != {}
