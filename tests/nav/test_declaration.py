import json
import subprocess
import sys

import pytest

from taskkit.base.errors import TaskkitError
from taskkit.nav.graph import build_graph
from taskkit.nav.load import load_declaration
from tests.conftest import PROJECT
from tests.nav.samples import GARDEN, triples, write


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16"])
@pytest.mark.parametrize("suffix", [".ts", ".TS", ".json", ".JSON"])
def test_a_file_as_people_save_it(tmp_path, suffix, encoding):
    text = json.dumps(GARDEN, indent=2, ensure_ascii=False)
    if suffix.lower() == ".ts":
        text = f"export const NAVIGATION_DECLARATION = {text} as const;"
    path = tmp_path / f"我的 app{suffix}"
    path.write_bytes(f"// 花园\n{text}".replace("\n", "\r\n").encode(encoding))
    assert load_declaration(path).to_json() == {"version": 1, **GARDEN}


def test_unknown_fields_are_kept(tmp_path):
    value = {"app": "a", "owner": None, "routes": [{"path": "/", "uiStates": [{"notes": [1]}], "x": {}}]}
    assert load_declaration(write(tmp_path / "a.json", value)).to_json() == {"version": 1, **value}


def test_a_sloppy_declaration_gives_its_graph(tmp_path):
    sloppy = {
        "routes": [{"path": "/list", "uiStates": [{"id": "list"}, {"search": {"page": 2}}]}, {"path": "/"}],
        "transitions": [
            {"id": "open", "from": "/", "to": "/list", "mode": "modal", "label": None, "ui": None},
            {"id": "next", "from": "/list", "to": "/list", "search": {"page": "2"}, "params": None},
        ],
    }
    graph = build_graph(load_declaration(write(tmp_path / "todo" / "navigation.declaration.json", sloppy)))
    assert (graph.app, graph.entry) == ("todo", "/")
    assert triples(graph) == [("/", "/list", "open"), ("/list", "/list?page=2", "next")]


def test_the_other_spelling_of_the_export(tmp_path):
    source = "export const navigationDeclaration = {appId: 'abacus', routes: [{path: '/'}]};"
    assert load_declaration(write(tmp_path / "a.ts", source)).app == "abacus"


@pytest.mark.parametrize(
    ("body", "line", "message"),
    [
        ("routes: [\n{path: '/'},\n{pth: '/a'}]", 3, r"routes\[1\]: the key 'path' is missing.*\n.*'pth'"),
        ("routes: [\n{path: '/', uistates: []}]", 2, "must be spelt 'uiStates'"),
        ("routes: [{path: '/'}], transitions: [{id: 'a',\nfrom: [\n7]}]", 3, "text in quotes or an object"),
        ("\nroutes: []", 2, "at least one route"),
        ("routes: [],\nversion: 2", 2, "Upgrade taskkit"),
    ],
)
def test_what_gives_no_graph_names_its_line(tmp_path, body, line, message):
    with pytest.raises(TaskkitError, match=message) as caught:
        load_declaration(write(tmp_path / "a.ts", f"export default {{{body}}};"))
    assert caught.value.line == line


def test_the_schema_check_notices_a_stale_file(tmp_path):
    def schemas(*options):
        command = [sys.executable, PROJECT / "scripts" / "schemas.py", "--folder", tmp_path, *options]
        return subprocess.run(command, capture_output=True, text=True)

    assert schemas().returncode == schemas("--check").returncode == 0
    write(tmp_path / "app-manifest.schema.json", "{}")
    stale = schemas("--check")
    assert stale.returncode == 1
    assert "app-manifest.schema.json is out of date" in stale.stderr
