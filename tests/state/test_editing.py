from copy import deepcopy

from hypothesis import given
from hypothesis import strategies as st

from taskkit.state.diff import diff
from taskkit.state.edits import GONE, locate, path_of, reverted, rewritten, scalars, value_at
from taskkit.state.paths import parse

values = st.integers(0, 5) | st.sampled_from(["a", "b", "名"])
records = st.lists(
    st.fixed_dictionaries({"id": st.sampled_from(["r1", "r2", "r3", "r4"]), "text": values}),
    unique_by=lambda record: record["id"],
).map(lambda found: sorted(found, key=lambda record: record["id"]))
states = st.fixed_dictionaries(
    {"records": records, "settings": st.dictionaries(st.sampled_from(["x", "y", "z"]), values)}
)


@given(states)
def test_the_path_of_an_address_leads_back_to_it(state):
    for address, _ in scalars(state):
        assert locate(state, parse(path_of(state, address))) == address


@given(states)
def test_rewriting_changes_one_place_of_a_copy(state):
    original = deepcopy(state)
    for address, value in scalars(state):
        if address[-1] != "id":
            changed = rewritten(state, address, "new")
            assert [(c.path, c.before) for c in diff(state, changed)] == [(path_of(state, address), value)]
            assert value_at(rewritten(state, address, GONE), address) is None
    assert state == original


@given(states, states)
def test_reverting_every_change_gives_the_earlier_records(before, after):
    undone = reverted(after, diff(before, after))
    undone = {**undone, "records": sorted(undone["records"], key=lambda record: record["id"])}
    assert undone == before
