import shutil
from xml.etree import ElementTree

import pytest
from hypothesis import given
from hypothesis import strategies as st

from taskkit.api.pictures import draw
from taskkit.base.errors import TaskkitError
from taskkit.nav.picture.scene import View, compose
from taskkit.nav.picture.text import wrapped
from tests.nav.samples import graph_of, move, route, write

needs_graphviz = pytest.mark.skipif(not shutil.which("dot"), reason="needs Graphviz")


@pytest.fixture
def file(tmp_path, garden):
    return write(tmp_path / "garden.json", garden)


def texts(picture, tag="text"):
    return [element.text for element in ElementTree.fromstring(picture.content).iterfind(f".//{{*}}{tag}")]


@needs_graphviz
def test_an_svg_has_its_labels_and_a_legend(file):
    shown = texts(draw(file))
    assert {"打开花圃", "/plant/:id", "?sheet=care&tab=water", "entry", "unreachable", "not declared"} <= set(
        shown
    )


@needs_graphviz
@pytest.mark.parametrize(
    "label", ['say "hi" \\', "\\N \\G \\l \\\\", "<b>x</b>", "&amp; &#65; & ]]>", "a\nb"]
)
def test_labels_stay_text(tmp_path, garden, label):
    garden["transitions"][0]["label"] = label
    garden["routes"][1]["description"] = garden["app"] = label + "\x07"
    picture = draw(write(tmp_path / "garden.json", garden))
    assert label.replace("\n", " ") in texts(picture)
    assert f"beds.open: / → /beds  {label}" in texts(picture, "title")


@needs_graphviz
def test_a_path_is_numbered_even_beyond_the_neighbourhood(file):
    picture = draw(file, path="plant.water.toggle", start="/seeds", around="/shed")
    assert {"1. plant.open", "2. care.open"} <= set(texts(picture))
    assert picture.boxes == 4


def test_views(file):
    assert draw(file, format="dot").boxes == 7
    assert draw(file, format="dot", by="route").boxes == 6
    assert [draw(file, format="dot", around="/seeds", radius=n).boxes for n in (0, 1, 2)] == [1, 3, 5]


PLACES = ["/", "/a", "/b", "/c", "/d"]
SOURCES = st.lists(st.sampled_from([*PLACES, "*", "/gone"]), min_size=1, unique=True)


@given(st.lists(st.tuples(SOURCES, st.sampled_from([*PLACES, "/lost"])), max_size=6), st.booleans())
def test_every_edge_is_drawn_or_counted_as_folded(moves, fold):
    graph = graph_of(list(map(route, PLACES)), [move(f"m{n}", *ends) for n, ends in enumerate(moves)])
    scene = compose(graph, View(fold=fold), "")
    drawn = [edge for arrow in scene.arrows for edge in arrow.edges]
    folded = [edge for box in scene.boxes.values() for edge in box.folded]
    assert sorted(map(repr, drawn + folded)) == sorted(map(repr, graph.edges))
    assert fold or not folded


def test_a_tab_bar_is_one_arrow_for_each_tab():
    graph = graph_of(list(map(route, PLACES)), [move(f"tab{tab}", PLACES, tab) for tab in PLACES])
    assert (len(graph.edges), len(compose(graph, View(), "").arrows)) == (20, 5)


@given(st.text("ab /&（）花圃", max_size=40))
def test_shortened_text_ends_in_an_ellipsis(text):
    shown = "".join(wrapped(text, 10, 2)).replace(" ", "")
    whole = text.replace(" ", "")
    assert shown == whole or (shown.endswith("…") and whole.startswith(shown[:-1]))


@needs_graphviz
def test_a_file_is_replaced_only_with_force(run_here, file, tmp_path):
    out = write(tmp_path / "花 园.PNG", "mine")
    assert "--force" in run_here("draw", file, "--out", out).stderr
    assert out.read_text() == "mine"
    assert run_here("graph", file, "--out", out, "--force").returncode == 0
    assert out.read_bytes().startswith(b"\x89PNG")


def test_only_dot_works_without_graphviz(run, file, tmp_path):
    env = {"PATH": str(tmp_path)}
    assert run("graph", file, "--format", "dot", env=env).stdout.startswith("digraph")
    done = run("draw", file, env=env)
    assert done.returncode == 2
    assert "Install Graphviz" in done.stderr


@needs_graphviz
def test_limits_come_with_advice(tmp_path, file):
    big = write(tmp_path / "big.json", {"routes": [route("/", *({"n": n} for n in range(1001)))]})
    with pytest.raises(TaskkitError, match=r"(?s)1,001 boxes.*--by route"):
        draw(big)
    assert draw(big, by="route").boxes == 1
    with pytest.raises(TaskkitError, match=r"(?s)did not finish.*--around"):
        draw(file, timeout=0)


@pytest.mark.parametrize(
    ("keywords", "message"),
    [
        ({"out": "a.jpg"}, "cannot tell"),
        ({"out": "a.png"}, "the name says png"),
        ({"radius": 2}, "needs a centre"),
        ({"start": "/"}, "needs a target"),
        ({"around": "/bed"}, "Nearest: /beds"),
        ({"path": "/shed"}, "cannot be reached"),
    ],
)
def test_bad_requests(file, keywords, message):
    with pytest.raises(TaskkitError, match=message):
        draw(file, format=None if message == "cannot tell" else "dot", **keywords)
