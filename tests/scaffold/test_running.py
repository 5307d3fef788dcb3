"""Scaffolded apps on the bundled phone, in a real browser."""

import pytest

import taskkit
from taskkit.api.scaffold import init, new_app
from tests.scaffold.following import follow_alone


def unproven(proofs):
    return {proof.id: proof.reason for proof in proofs if proof.verdict != "proven"}


def test_an_empty_folder_gets_proven_tasks(tmp_path, is_slow_run):
    init(workspace=tmp_path)
    new_app("pantry", workspace=tmp_path)
    families = [] if is_slow_run else ["set_switch", "act_on_item"]
    tasks = taskkit.generate("pantry", families=families, count=3, seeds=1, jobs=1, workspace=tmp_path).tasks
    assert (len(tasks), unproven(tasks)) == (3, {})
    assert taskkit.lint_paths(workspace=tmp_path).findings == []


@pytest.mark.slow
def test_a_chinese_app_gets_a_whole_suite(tmp_path):
    new_app("tool_shed", name="工具间", workspace=tmp_path)
    tasks = taskkit.generate("tool_shed", seeds=1, workspace=tmp_path).tasks
    assert unproven(tasks) == {}
    assert {"set_switch", "create_record", "delete_record", "read_value"} <= {task.family for task in tasks}
    assert taskkit.lint_paths(workspace=tmp_path).findings == []


def test_the_guides_form_and_tasks_work_as_written(tmp_path):
    guide = tmp_path / init(workspace=tmp_path).guide
    new_app("pantry", workspace=tmp_path)
    follow_alone(tmp_path, guide.read_text(encoding="utf-8"))
    assert taskkit.lint_paths(workspace=tmp_path).findings == []
    proofs = taskkit.validate("pantry", seeds=[0], jobs=1, workspace=tmp_path).tasks
    assert (len(proofs), unproven(proofs)) == (3, {})


@pytest.mark.slow
def test_every_control_of_a_given_declaration_works(tmp_path, library):
    app = new_app("library", declaration=library, workspace=tmp_path)
    crawl = taskkit.crawl_app("library", workspace=tmp_path)
    assert [screen.status for screen in crawl.screens] == ["reached"] * app.screens
    assert {edge.status for edge in crawl.edges} == {"worked"}
    assert len({edge.id for edge in crawl.edges}) == app.transitions
    assert [action.id for action in crawl.actions if not action.changes] == []
    changed = {action.id: [change.path for change in action.changes] for action in crawl.actions}
    assert changed["book.pinned.toggle"] == changed["shelf.item.pinned.toggle"]
    assert changed["newBook.form.submit"] == ["apps.library.shelf.books[id=4]"]
    assert changed["rename.form.submit"] == ["apps.library.shelf.books[id=1].name"]
