from hypothesis import given
from hypothesis import strategies as st

from taskkit.state.values import fingerprint, same
from tests.state.strategies import values


def respelt(value, number):
    """What Python calls equal: keys in reverse order, and each 0 or 1 passed through `number`."""
    if isinstance(value, dict):
        return {key: respelt(value[key], number) for key in reversed(value)}
    if isinstance(value, list):
        return [respelt(item, number) for item in value]
    return number(value) if value in (0, 1) else value


def test_a_boolean_is_no_number_at_any_depth():
    assert same({"a": [{"b": 1, "c": True}]}, {"a": [{"c": True, "b": 1.0}]})
    assert not same({"a": [{"b": 1, "c": True}]}, {"a": [{"c": 1, "b": True}]})


@given(values, st.sampled_from([bool, int, float, lambda number: number]))
def test_values_are_the_same_when_their_fingerprints_are(value, number):
    other = respelt(value, number)
    assert same(value, other) == (fingerprint(value) == fingerprint(other))
