import pytest
from hypothesis import given
from hypothesis import strategies as st

from taskkit.base.errors import TaskkitError
from taskkit.state.paths import (
    MAX_PATH_LENGTH,
    Added,
    AnyItem,
    AnyKey,
    Filter,
    Index,
    Key,
    Projection,
    Quota,
    Removed,
    lookup,
    parse,
    render,
)

LIBRARY = {
    "open": False,
    "hosts": {"example.org": {"port": 80}},
    "books": [
        {"id": 12, "title": "Dune Messiah", "lent": False, "author": {"name": "Frank"}},
        {"id": 1, "title": "Dune", "lent": True, "due": "18:30"},
        {"id": 3, "title": "Notes [draft] v1.2"},
        {"id": 4, "title": "odd ].[ one"},
    ],
}

awkward_text = st.text('ab.[]="\\*+- 名\n', max_size=8)
segments = st.one_of(
    st.builds(Key, awkward_text.filter(lambda name: "." not in name)),
    st.builds(Index, st.integers(0, 999)),
    st.builds(Filter, st.sampled_from(["id", "user.name"]), awkward_text),
    st.builds(Added, awkward_text),
    st.builds(Removed, awkward_text),
    st.builds(Quota, st.integers(0, 9)),
    st.sampled_from([AnyKey(), AnyItem(), Projection("name")]),
)


def test_each_kind_of_segment_is_read():
    assert parse(".a.*[2][user.name=x.y][+=v][-=w][][+3][name]") == (
        *(Key("a"), AnyKey(), Index(2), Filter("user.name", "x.y"), Added("v"), Removed("w")),
        *(AnyItem(), Quota(3), Projection("name")),
    )


@given(st.lists(segments, max_size=5))
def test_a_rendered_path_reads_back(parts):
    assert parse(render(parts)) == tuple(parts)


@given(st.text('ab01.[]="\\*+-', max_size=14))
def test_any_text_is_a_path_or_a_clear_error(text):
    try:
        parts = parse(text)
    except TaskkitError as error:
        assert "not closed" in error.message
    else:
        assert lookup(LIBRARY, parts) == lookup(LIBRARY, text)


@pytest.mark.parametrize(
    ("path", "value"),
    [
        ("open", False),
        ("open.deeper", None),
        ("books[1].id", 1),
        ("books.1.id", 1),
        ("books[9]", None),
        ("books[-1]", None),
        ("hosts[0]", None),
        ("books[title=Dune].id", 1),
        ("books[title=Messiah]", None),
        ("books[id=2]", None),
        ("books[lent=true].id", 1),
        ("books[lent=False].id", 12),
        ("books[due=None]", None),
        ("books[due=18:30].id", 1),
        ("books[author.name=Frank].id", 12),
        ("books[title=Notes [draft] v1.2].id", 3),
        ('books[title="odd ].[ one"].id', 4),
        ("hosts.example.org.port", 80),
        ('hosts["example.org"].port', 80),
    ],
)
def test_lookup(path, value):
    assert lookup(LIBRARY, path) == value


def test_an_unclosed_bracket_is_named():
    with pytest.raises(TaskkitError, match="column 6"):
        parse("books[id=1.title")


def test_an_overlong_path_is_refused():
    with pytest.raises(TaskkitError, match="limit"):
        parse("a" * (MAX_PATH_LENGTH + 1))
