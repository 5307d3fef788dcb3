"""Words from an app and a task go through every command, and stay words."""

import ast
import json
import re
from html.parser import HTMLParser
from xml.etree import ElementTree

import pytest

from tests.faults.house import TASK, build_house, files_of

WORDS = "../\"'''{x}\\<b>&\x1b[2J$y"
LONG_WORDS = WORDS + '"""\n::error::y\n##[error]\n]]><script>z()</script>[a](b)\\'


@pytest.fixture
def house(tmp_path):
    app = build_house(tmp_path / "deep/house") / "apps_nav/hall"
    for name, old, new in (
        ("manifest.json", '"Hall"', WORDS),
        ("screens.js", '"Lamp"', WORDS),
        ("screens.js", '"Room"', LONG_WORDS),
        ("navigation.declaration.json", '"lamp"', WORDS),
        ("navigation.declaration.json", '"Home", "actions"', None),
    ):
        text = json.dumps(new) if new else f'{json.dumps(LONG_WORDS)}, "actions"'
        (app / name).write_text((app / name).read_text().replace(old, text))
    faulty = TASK.format(name="Odd", device="lamp", judged="fan")
    template = repr(LONG_WORDS.replace("{x}", "{{x}}"))
    faulty = faulty.replace('"Turn on the lamp."', template)
    (app.parents[1] / "tasks/own/defs/Odd.py").write_text(faulty)
    broken = TASK.format(name="Broken", device="fan", judged="fan") + f"    difficulty = {LONG_WORDS!r}\n"
    (app.parents[1] / "tasks/own/defs/Broken.py").write_text(broken)
    return app.parents[1]


@pytest.fixture
def said(house, run_here):
    def output_of(line, status=0):
        ended = run_here(*line.split(), cwd=house)
        assert ended.returncode == status, ended.stdout + ended.stderr
        assert "\x1b" not in ended.stdout + ended.stderr, line
        assert [file.name for file in house.parent.iterdir()] == ["house"]
        return ended.stdout

    return output_of


def test_in_the_terminal_in_pictures_and_in_annotations(house, said):
    for line in ("apps", "graph hall", "path hall lamp.toggle", "tour hall --cover actions", "tasks"):
        said(line)
    assert "<b>&\\u001b[2J" in said("path hall lamp.toggle")
    picture = ElementTree.fromstring(said("draw hall --format svg"))
    assert "<b>&" in "".join(picture.itertext())
    assert {"b", "script"}.isdisjoint(each.tag.rpartition("}")[2] for each in picture.iter())
    findings = json.loads(said("lint --format json", 1))["findings"]
    assert any("::error::y" in finding["message"] for finding in findings)
    annotations = said("lint --format github", 1).splitlines()
    assert [bool(re.match(r"::\w+ file=", line)) for line in annotations] == [True] * len(findings)
    results = json.loads(said("lint --format sarif", 1))["runs"][0]["results"]
    assert any(r"\[a\](b)" in result["message"]["text"] for result in results)


def test_in_reports(house, said):
    printed = said("validate Odd Broken --seeds 1 --probe solution --junit a.xml --html a.html", 1)
    assert "1 faulty, 1 error" in printed
    assert printed.count("Broken.py:4") == 1
    assert not re.search(r"^\s*::error|##\[", printed, re.MULTILINE)
    assert "<script>z()</script>" in "".join(ElementTree.parse(house / "a.xml").getroot().itertext())
    texts, page = [], HTMLParser()
    page.handle_data = texts.append
    page.feed((house / "a.html").read_text(encoding="utf-8"))
    assert any("<script>z()</script>" in text for text in texts)
    assert "z()" not in texts


@pytest.mark.parametrize(
    "line",
    [
        "new-task hall --action lamp.toggle --with-test",
        pytest.param("generate hall -j1 --family set_switch", marks=pytest.mark.slow),
    ],
)
def test_in_written_tasks_and_the_names_of_files(line, house, said):
    before = files_of(house)
    tasks = json.loads(said(f"{line} --seeds 1 --format json"))["tasks"]
    (task,) = (each for each in tasks if "Lamp" in each["id"])
    assert {each["verdict"] for each in tasks} == {"proven"}
    said(f"export demos {task['id']} -o demos --seeds 1 -j1")
    rows = next((house / "demos").glob("*.jsonl")).read_bytes().splitlines()
    assert "{x}\\<b>&" in json.loads(rows[0])["instruction"]
    for name, content in files_of(house).items() - before.items():
        assert re.fullmatch(r"(\w+/)*\w+\.\w+", name)
        if name.endswith(".py"):
            assert "\x1b" not in content.decode()
            ast.parse(content)
