"""What `new-app` writes and refuses. No browser is needed."""

import json
import os
import shutil

import pytest

import taskkit
from taskkit.api.scaffold import new_app
from taskkit.base.errors import TaskkitError
from taskkit.scaffold import folders
from taskkit.workspace.builds import check_built
from taskkit.workspace.layout import find_layout


@pytest.mark.parametrize(
    ("app_id", "options", "name", "language"),
    [
        ("pantry", {}, "Pantry", "en"),
        ("tool_shed2", {"lang": "ZH"}, "Tool Shed2", "zh"),
        ("x9", {"name": "储物间"}, "储物间", "zh"),
        ("row", {"name": '<b>"A" `${1}` \\ @@{id}'}, '<b>"A" `${1}` \\ @@{id}', "en"),
    ],
)
def test_the_starter_is_found_and_keeps_every_convention(either, app_id, options, name, language):
    result = new_app(app_id, workspace=either, **options)
    app = find_layout(either).app(app_id)
    assert (app.name, app.language, app.folder) == (name, language, either / result.folder)
    assert {action.behavior for _, action in app.graph().actions()} == {"toggle", "select", "input", "submit"}
    assert all((either / file).is_file() for file in result.files)
    assert taskkit.lint_paths(app.folder, workspace=either, profile="mobilegym").findings == []


def test_the_command_says_what_to_run_next(run_here, tmp_path):
    done = run_here("new-app", "pantry", "--color", "#F80", "--format", "json")
    assert "taskkit generate pantry" in [step["command"] for step in json.loads(done.stdout)["next"]]
    assert json.loads((tmp_path / "apps_nav/pantry/manifest.json").read_text())["color"] == "#ff8800"
    again = run_here("new-app", "PANTRY")
    assert (again.returncode, again.stdout) == (2, "")
    assert "clashes with the app pantry in apps_nav/pantry" in again.stderr


@pytest.mark.parametrize(
    "app_id",
    [
        "wechat",
        "WeChat",
        "answersheet",
        "class",
        "none",
        "os",
        "con",
        "Pantry",
        "my-app",
        "9lives",
        "储物",
        "../up",
        "a" * 41,
        "",
    ],
)
def test_a_refused_id_comes_with_one_that_works(tmp_path, app_id):
    with pytest.raises(TaskkitError) as refusal:
        new_app(app_id, workspace=tmp_path)
    assert not list(tmp_path.iterdir())
    offered = refusal.value.remedy.partition("such as ")[2].partition(".")[0]
    assert new_app(offered, workspace=tmp_path).id == offered


@pytest.mark.parametrize(
    ("options", "message"),
    [
        ({"name": "clock"}, "already named"),
        ({"name": "two\nlines"}, "cannot be an app's name"),
        ({"color": "red; }"}, "not a colour"),
        ({"lang": "fr"}, "unknown language"),
        ({"declaration": "absent.json"}, "no such file"),
    ],
)
def test_bad_options_write_nothing(tmp_path, options, message):
    with pytest.raises(TaskkitError, match=message):
        new_app("pantry", workspace=tmp_path, **options)
    assert not list(tmp_path.iterdir())


def test_a_folder_that_is_no_app_is_kept_too(tmp_path, contents):
    (tmp_path / "apps_nav" / "PANTRY").mkdir(parents=True)
    before = contents(tmp_path)
    with pytest.raises(TaskkitError, match="nothing is overwritten"):
        new_app("pantry", workspace=tmp_path)
    assert contents(tmp_path) == before


def test_a_failed_write_leaves_nothing(tmp_path):
    with pytest.raises(TaskkitError, match="cannot write"):
        folders.write_folder(tmp_path / "apps_nav" / "pantry", {"a.js": "", "a.js/b.js": ""})
    assert not list(tmp_path.iterdir())


def test_a_build_that_lacks_the_app_or_a_control_is_named(bare_checkout):
    layout, dist = find_layout(bare_checkout), bare_checkout / "dist"
    (dist / "assets").mkdir(parents=True)

    def build(script):
        (dist / "assets" / "index.js").write_text(script, encoding="utf-8")
        (dist / "index.html").touch()
        os.utime(dist / "index.html", (1, 1))

    app = bare_checkout / new_app("pantry", workspace=bare_checkout).folder
    build('const word = "pantry";')
    for command in (taskkit.crawl_app, taskkit.crawl_apps):
        with pytest.raises(
            TaskkitError, match=r"(?s)dist/ is older than apps/Pantry.*no app pantry.*npm run build"
        ):
            command("pantry", workspace=bare_checkout)
    check_built(layout, ["pantry"], "http://127.0.0.1:1")

    whole = "".join(
        (app / name).read_text(encoding="utf-8") for name in ("manifest.ts", "navigation.declaration.ts")
    )
    build(whole.replace("settings.reminders.toggle", ""))
    with pytest.raises(TaskkitError, match=r"has no settings\.reminders\.toggle"):
        check_built(layout, ["pantry"], None)
    build(whole)
    check_built(layout, ["pantry"], None)


def test_a_declaration_may_be_saved_in_any_way(tmp_path, library, contents):
    written = []
    saved = tmp_path / "我的 Library.JSON"
    saved.write_bytes(library.read_text(encoding="utf-8").replace("\n", "\r\n").encode("utf-8-sig"))
    for source in (library, saved):
        folder = tmp_path / new_app("library", declaration=source, workspace=tmp_path).folder
        written.append(contents(folder))
        shutil.rmtree(folder)
    assert written[0] == written[1]
