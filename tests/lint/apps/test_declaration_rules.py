import json
from pathlib import Path

import pytest

from taskkit.base.resources import bundled

FILE = "apps_nav/notes/navigation.declaration.json"
NEWCOMER = """{
  "app": "memo",
  "routes": [
    { "path": "/", "component": "List", "entryPoint": "home",
      "uiStates": [{ "id": "list.base" }] },
    { "path": "/help", "component": "Help", "entryPoint": "none" }
  ],
  "transitions": [
    { "id": "help.open", "from": "/", "to": "/help", "searchParams": {},
      "mode": "modal" }
  ]
}"""
MANIFEST = {"apps_nav/notes/manifest.json": '{"id": "notes", "name": "Notes", "language": "en"}'}


def declared(**transition):
    states = [{"id": "list.base", "search": {}}, {"id": "list.menu", "search": {"menu": "open"}}]
    routes = [
        {"path": "/", "entryPoint": "home", "uiStates": states},
        {"path": "/note/:id", "params": {"id": "string"}},
    ]
    move = {"id": "move", "from": "/", "to": "/note/:id", **transition}
    return {FILE: json.dumps({"app": "notes", "routes": routes, "transitions": [move]}, indent=1)}


@pytest.mark.parametrize("encode", [str.encode, lambda text: text.replace("\n", "\r\n").encode("utf-8-sig")])
def test_each_mistake_of_a_newcomer_has_its_own_finding(lint_files, encode):
    result = lint_files({**MANIFEST, FILE: encode(NEWCOMER)})
    assert sorted((problem.line, rule.name, problem.key.split()[0]) for rule, problem in result.found) == [
        (2, "app-id-mismatch", "memo"),
        (5, "missing-field", "search"),
        *((9, "missing-field", key) for key in ("label", "params", "search", "ui")),
        (10, "invalid-value", "mode"),
    ]
    assert "convention" not in {rule.severity for rule, _ in result.found}


def test_a_dangling_edge_points_at_its_key_and_offers_the_near_miss(lint_files):
    files = declared(to="/", search={"menu": "opened"})
    (problem,) = lint_files(files).of("dangling-edge")
    assert problem.key == "move / /?menu=opened"
    assert '"search"' in files[FILE].splitlines()[problem.line - 1]
    assert problem.remedy.endswith("/?menu=open.")


def test_a_state_id_in_from_is_explained(lint_files):
    (problem,) = lint_files(declared(**{"from": "list.menu"})).of("dangling-edge")
    assert "/?menu=open" in problem.remedy


def test_a_misspelt_parameter_is_one_finding(lint_files):
    (problem,) = lint_files(declared(params={"noteId": "string"})).of("path-parameter-mismatch")
    assert problem.remedy == "Rename `noteId` to `id`."


def test_a_parameter_of_the_page_that_is_left_is_inherited(lint_files):
    assert not lint_files(declared(params={}, **{"from": "/note/:id"})).of("path-parameter-mismatch")


@pytest.mark.parametrize(
    ("fields", "rule"),
    [
        ({"ui": {"gesture": "longpress"}}, "invalid-value"),
        ({"params": {"id": "str"}}, "invalid-value"),
        ({"lable": "Open"}, "unknown-key"),
        ({"preserveParams": ["tab"]}, "unknown-query-key"),
        ({"dataSource": {"ref": "books[id={book}].notes", "paramMapping": {}}}, "data-source-mismatch"),
        ({"dataSource": [{"from": "/trash", "ref": "notes", "paramMapping": {}}]}, "data-source-mismatch"),
        ({"ui": {"condition": {"op": "not", "item": {"op": "isEmpty"}}}}, "invalid-condition"),
        ({"ui": {"condition": {"op": "eq", "ref": "open"}}}, "invalid-condition"),
        ({"cases": [{"when": {"op": "always"}}, {"when": {"op": "always"}}]}, "missing-final-case"),
    ],
)
def test_a_faulty_field_is_found_once(lint_files, fields, rule):
    assert len(lint_files(declared(**fields)).of(rule)) == 1


def test_an_unreadable_declaration_leaves_the_other_apps_checked(lint_files):
    result = lint_files({"apps_nav/a/navigation.declaration.json": '{\n"routes": [}', FILE: NEWCOMER})
    assert [error.line for error in result.project.unreadable.values()] == [2]
    assert result.of("invalid-value")


@pytest.mark.parametrize("named", ["drafts/plan.json", "more/notes", "more"])
def test_a_named_path_is_checked_wherever_it_lies(lint_files, named):
    files = {"drafts/plan.json": NEWCOMER, "more/notes/navigation.declaration.json": NEWCOMER, FILE: NEWCOMER}
    (problem,) = lint_files(files, named).of("invalid-value")
    assert named in problem.file.as_posix()


def test_bundled_apps_are_checked_only_when_named_and_are_clean(lint_folder, tmp_path):
    assert not lint_folder(tmp_path).project.counts["declarations"]
    result = lint_folder(tmp_path, [Path(bundled("apps_nav"))])
    assert result.project.counts["declarations"] == 4
    assert (result.found, result.project.unreadable) == ([], {})


def test_the_checkout(lint_folder, checkout):
    result = lint_folder(checkout)
    assert (result.project.counts["declarations"], result.project.unreadable) == (26, {})
    assert len(set(result.keys("dangling-edge"))) == len(result.of("dangling-edge")) == 55
    assert result.keys("undeclared-transition") == ["settings.about.open"]
    assert result.keys("wrong-page").count("tab.explore") == 2
    assert len(result.of("unused-transition")) == 17
