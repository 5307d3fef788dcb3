from hypothesis import given
from hypothesis import strategies as st

from taskkit.author.promotion.case_module import TEMPLATE, written
from taskkit.author.promotion.differences import applied, edits_for
from taskkit.state.diff import diff

PLAIN = st.integers(0, 3) | st.sampled_from(["a", "b.c"])
VALUES = st.recursive(
    PLAIN,
    lambda inner: (
        st.lists(inner, max_size=4)
        | st.dictionaries(st.sampled_from(["x", "y", "a.b"]), inner)
        | st.lists(st.fixed_dictionaries({"id": st.integers(0, 5), "x": inner}), max_size=4)
    ),
    max_leaves=10,
)


def edited_as_in_a_written_test(state, edits):
    text = TEMPLATE.read_text("utf-8")
    scope = {}
    exec("from copy import deepcopy\n" + text[text.index("def _edited") : text.index("def _case")], scope)
    return scope["_edited"](state, written(edits))


@given(VALUES, VALUES)
def test_the_edits_lead_from_one_state_to_the_other(old, new):
    before, after = {"app": old}, {"app": new}
    edits = edits_for(diff(before, after))
    assert applied(before, edits) == after == edited_as_in_a_written_test(before, edits)


@given(st.permutations(range(7)), st.permutations(range(2, 9)))
def test_records_may_come_go_change_and_move_at_once(old, new):
    before = {"chats": [{"id": each, "lines": [each]} for each in old]}
    after = {"chats": [{"id": each, "lines": [0] * (each % 2) + [each]} for each in new]}
    edits = edits_for(diff(before, after))
    assert applied(before, edits) == after == edited_as_in_a_written_test(before, edits)


def test_a_chat_that_goes_to_the_top_is_two_small_edits():
    chats = [{"id": each, "lines": ["hello"] * 50} for each in range(100)]
    after = [{"id": 60, "lines": [*chats[60]["lines"], "bye"]}, *chats[:60], *chats[61:]]
    assert edits_for(diff({"chats": chats}, {"chats": after})) == [
        ("insert", ("chats", 60, "lines", 50), "bye"),
        ("move", ("chats", 60), 0),
    ]
