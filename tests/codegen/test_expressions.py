import ast
import inspect
from types import SimpleNamespace

from hypothesis import given
from hypothesis import strategies as st

from taskkit.base.templates import escape, strict
from taskkit.program.expressions import template_code
from taskkit.program.tree import TEXT, Picked
from taskkit.source.python_literals import docstring
from taskkit.state.excerpt import excerpt
from taskkit.state.merge import as_patch, merge
from taskkit.state.paths import lookup

texts = st.text(st.sampled_from("{}\"'\\\n\r\x1b\u202e 字a[].") | st.characters(), max_size=12)


def evaluated(template, **params):
    code = template_code(strict(template), {name: Picked(name, TEXT) for name in params})
    return eval(code, {"self": SimpleNamespace(p=SimpleNamespace(**params))})


@given(texts, texts, texts)
def test_text_around_a_placeholder_stays_text(before, value, after):
    assert evaluated(f"{escape(before)}<{{name}}>{escape(after)}", name=value) == f"{before}<{value}>{after}"
    assert evaluated(escape(before)) == before


def test_a_brace_that_is_no_placeholder_stays_text():
    assert evaluated("{name} { [0-9]{4} {a: 1}", name="x") == "x { [0-9]{4} {a: 1}"


@given(texts)
def test_any_text_makes_one_docstring(text):
    (definition,) = ast.parse(f"class A:\n    {docstring(f'<{text}>')}\n").body
    assert len(definition.body) == 1
    assert inspect.cleandoc(definition.body[0].value.value).split() == f"<{text}>".split()


def test_a_sole_placeholder_keeps_its_type():
    assert evaluated({"on": "{flag}"}, flag=False) == {"on": False}


def test_a_patch_reaches_the_record_that_a_filter_picks():
    patch = as_patch({"apps.clock.alarms[id=b].on": False, "apps.clock.volume": 3})
    state = {"apps": {"clock": {"alarms": [{"id": "a", "on": True}, {"id": "b", "on": True}], "volume": 9}}}
    assert merge(state, patch)["apps"]["clock"] == {
        "alarms": [{"id": "a", "on": True}, {"id": "b", "on": False}],
        "volume": 3,
    }


STATE = {"a": {"b": 1, "c": [3, 4]}, "rows": [{"id": "x", "n": 1, "m": 2}, {"id": "y", "n": 5, "m": 6}]}
PATHS = ["a.b", "a.c[1]", "a.none", "rows[id=y].n", "rows[n=1].m", "rows[id=z].n", "rows[0].m", "rows[id=x]"]


@given(st.lists(st.sampled_from(PATHS), min_size=1))
def test_an_excerpt_reads_like_the_whole(paths):
    assert [lookup(excerpt(STATE, paths), path) for path in paths] == [lookup(STATE, path) for path in paths]


def test_an_excerpt_leaves_the_rest_out():
    assert excerpt(STATE, ["rows[id=y].n"]) == {"rows": [{"id": "y", "n": 5}]}
