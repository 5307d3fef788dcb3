from hypothesis import strategies as st

names = st.sampled_from(["a", "b", "c", "id", "名"])
plain_values = st.none() | st.booleans() | st.integers(0, 2) | st.sampled_from(["", "x", "x]", '"y', "p.q"])
values = st.recursive(
    plain_values,
    lambda inner: st.lists(inner, max_size=4) | st.dictionaries(names, inner, max_size=3),
    max_leaves=14,
)
states = st.dictionaries(names, values, max_size=3)
