import pytest
from hypothesis import given
from hypothesis import strategies as st

from taskkit.api.inspection.pagination import PAGE_CHARACTERS, page_of
from taskkit.api.inspection.state import view_of
from taskkit.base.errors import TaskkitError
from taskkit.cli.state_text import state_lines
from taskkit.state.paths import lookup

PLANTS = [{"id": f"p{n}", "name": f"Fern {n}", "bed": n % 2, "notes": "dry " * 60} for n in range(200)]
DIARY = "rain " * 2_000 + "蕨类 frost" + " sun" * 50
STATE = {
    "os": {"locale": "en"},
    "apps": {"garden": {"plants": PLANTS, "settings": {"hose": {"on": False}, "gate": None}, "diary": DIARY}},
}


@pytest.mark.parametrize("start", ["apps.garden.", "garden.", "garden:", " .apps.garden."])
def test_a_path_may_start_as_in_a_task(start):
    view = view_of(STATE, f"{start}plants[name=Fern 3].bed")
    assert (view.path, view.type, view.value) == ("apps.garden.plants[name=Fern 3].bed", "number", 1)


def test_a_null_is_no_missing_key():
    assert view_of(STATE, "garden.settings.gate").type == "null"


def test_pages_are_short_and_leave_nothing_out():
    paths, offset = [], 0
    while offset is not None:
        page = view_of(STATE, "garden.plants", offset=offset).entries
        assert len(page.model_dump_json(exclude_defaults=True)) < PAGE_CHARACTERS + 100
        paths += [entry.path for entry in page.items]
        offset = page.next_offset
    assert paths == [f"apps.garden.plants[id=p{n}]" for n in range(200)]


def test_a_long_text_comes_in_parts():
    first = view_of(STATE, "garden.diary")
    rest = view_of(STATE, "garden.diary", offset=first.next_offset)
    assert (first.value + rest.value, rest.next_offset) == (DIARY, None)
    assert "--offset 6000" in list(state_lines(first, "--offset {}"))[-1]


def test_an_outline_tells_keys_and_counts():
    plants, settings, diary = view_of(STATE, "garden").entries.items
    assert (plants.size, plants.outline) == (200, "[200 items] with the keys id, name, bed, notes")
    assert (settings.value, settings.outline) == (STATE["apps"]["garden"]["settings"], None)
    assert diary.outline.endswith("more characters)")


@pytest.mark.parametrize("path", ["garden.plants[name]", "garden.plants[].name", "apps.*.plants[name]"])
def test_a_path_may_take_every_item(path):
    page = view_of(STATE, path, limit=2).entries
    assert ([entry.value for entry in page.items], page.total) == (["Fern 0", "Fern 1"], 200)


def test_a_filter_that_fits_several_items_is_remarked_on():
    assert view_of(STATE, "garden.plants[bed=1].id").notes[0].startswith("100 items fit")


@pytest.mark.parametrize(
    ("path", "advice"),
    [
        ("gardn.plants", "Nearest: apps.garden"),
        ("garden.setings", "Nearest: apps.garden.settings"),
        ("garden.on", "apps.garden.settings.hose.on"),
        ("garden.plants[name=Fren 12]", "Nearest: apps.garden.plants[name=Fern 12]"),
        ("garden.plants[title=x]", "with the keys id, name, bed, notes"),
        ("garden.plants[200]", "[200 items]"),
        ("garden.plants[nam]", "Nearest: apps.garden.plants[id=p0].name"),
        ("os.locale.region", 'os.locale is the text "en"'),
        ("garden.plants[id=p1", "Close it"),
    ],
)
def test_an_unknown_path_says_what_there_is(path, advice):
    with pytest.raises(TaskkitError) as raised:
        view_of(STATE, path)
    assert advice in raised.value.remedy


def test_a_search_gives_equal_values_first_and_shows_the_match():
    found = view_of(STATE, find="fern 1").entries
    assert (found.items[0].path, found.total) == ("apps.garden.plants[id=p1].name", 111)
    [diary] = view_of(STATE, "garden", find="蕨类").entries.items
    assert "蕨类 frost" in diary.outline
    assert [entry.path for entry in view_of(STATE, find="hose").entries.items] == [
        "apps.garden.settings.hose"
    ]
    assert view_of(STATE, "os", find="fern").entries.total == 0


@pytest.mark.parametrize("page", [{"offset": 3}, {"offset": -1}, {"limit": 0}])
def test_a_page_that_cannot_be_is_refused(page):
    with pytest.raises(TaskkitError):
        page_of([1, 2, 3], **page)


texts = st.text('ab1 []="*蕨', max_size=4)
values = st.recursive(
    st.none() | st.integers(0, 2) | texts,
    lambda inner: st.lists(inner, max_size=3) | st.dictionaries(texts | st.just("id"), inner, max_size=3),
    max_leaves=8,
)


@given(st.lists(st.fixed_dictionaries({"id": values}) | values, min_size=1, max_size=4))
def test_each_listed_path_reads_its_own_value(items):
    state = {"apps": {"a": {"items": items}}}
    entries = view_of(state, "a.items[]").entries.items
    assert [lookup(state, entry.path) for entry in entries] == items
