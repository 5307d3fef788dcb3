from hypothesis import given

from taskkit.state.diff import diff
from taskkit.state.signatures import NewIds, digest
from tests.state.strategies import states


def hashed(before, after):
    before, after = ({"apps": {"shop": each}} for each in (before, after))
    changes = diff(before, after)
    return digest(
        [[each.path, each.before, each.after] for each in NewIds(changes, before).in_changes(changes)]
    )


def test_the_ids_of_new_records_do_not_count_wherever_they_stand():
    def ordered(order, call, total=5):
        orders = [{"id": "o1"}, {"id": order, "total": total}]
        return {"orders": orders, "last": f"/order/{order}", "call": {"id": call}, "notes": {order: "x"}}

    before = {"orders": [{"id": "o1"}], "notes": {}}
    assert hashed(before, ordered("order_17", "call_1_a")) == hashed(before, ordered("order_4", "call_2_b"))
    assert hashed(before, ordered("order_17", "call_1_a")) != hashed(
        before, ordered("order_17", "call_1_a", 6)
    )


def test_an_id_that_names_something_known_does_count():
    before = {"products": [{"id": "p1"}, {"id": "p2"}], "cart": []}
    assert len({hashed(before, before | {"cart": [{"id": product}]}) for product in ("p1", "p2")}) == 2


def test_the_order_of_keys_and_nulls_do_not_count():
    assert hashed({}, {"a": 1, "b": {"c": 2, "d": None}}) == hashed({}, {"b": {"c": 2}, "a": 1})


@given(states, states)
def test_a_state_that_differs_has_another_hash_than_one_that_does_not(before, after):
    assert (hashed(before, after) == hashed(before, before)) == (not diff(before, after))
