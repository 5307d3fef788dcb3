"""What `init` writes and keeps, and that all which it names exists."""

import json
import os
import re
import shlex
import subprocess
import sys
import textwrap

import click
import pytest

import taskkit
from taskkit.api.scaffold import init, new_app
from taskkit.base.errors import TaskkitError
from taskkit.cli.main import cli
from taskkit.lint.settings import Settings, read_settings

WORKFLOW = ".github/workflows/taskkit.yml"


def statuses(result):
    return {file.file: file.status for file in result.files}


def note_on(result, name):
    return next(file.note for file in result.files if file.file == name)


def test_a_second_run_changes_nothing(run_here, tmp_path, contents):
    root = tmp_path / "new" / "我的 tasks"
    first = json.loads(run_here("init", "-C", root, "--format", "json").stdout)
    names = ["taskkit.toml", ".gitignore", WORKFLOW, ".mcp.json", "AGENTS.md"]
    assert [(file["file"], file["status"]) for file in first["files"]] == [
        (name, "written") for name in names
    ]
    assert read_settings(root / "taskkit.toml") == Settings()
    assert json.loads((root / ".mcp.json").read_text())["mcpServers"]["taskkit"]["args"][-1] == "mcp"
    before = contents(root)
    assert statuses(init(workspace=root)) == dict.fromkeys(names, "kept")
    assert contents(root) == before


def test_the_users_files_stay_and_the_report_says_what_to_add(tmp_path, contents):
    own = {
        "Agents.md": "Be brief.\r\n",
        ".gitignore": "node_modules\n",
        ".mcp.json": '{"mcpServers": {}}',
        "pyproject.toml": '[tool.taskkit.lint]\nignore = ["TK102"]\n',
    }
    for name, text in own.items():
        (tmp_path / name).write_bytes(text.encode())
    before = contents(tmp_path)
    result = init(workspace=tmp_path)
    assert before.items() <= contents(tmp_path).items()
    written = [".taskkit/.gitignore", WORKFLOW, "TASKKIT.md"]
    assert statuses(result) == dict.fromkeys(own, "kept") | dict.fromkeys(written, "written")
    assert "read TASKKIT.md" in note_on(result, "Agents.md")
    assert '"taskkit": {' in note_on(result, ".mcp.json")
    assert set(statuses(init(workspace=tmp_path)).values()) == {"kept"}


def test_a_file_in_a_folders_place_stops_it_before_it_writes(tmp_path):
    (tmp_path / ".github").touch()
    with pytest.raises(TaskkitError, match="not a folder"):
        init(workspace=tmp_path)
    assert [path.name for path in tmp_path.iterdir()] == [".github"]


def test_a_checkout_fails_only_on_findings_that_come_later(bare_checkout):
    def break_app(app_id):
        folder = bare_checkout / new_app(app_id, workspace=bare_checkout).folder
        (folder / "pages" / "SettingsPage.tsx").write_text("export default () => null;")

    break_app("old")
    assert "2 findings" in note_on(init(workspace=bare_checkout), "taskkit-baseline.json")
    break_app("later")
    init(workspace=bare_checkout)
    assert {finding.app for finding in taskkit.lint_paths(workspace=bare_checkout).findings} == {"later"}


@pytest.mark.parametrize(
    "source",
    ["taskkit", "git+https://me:token@example.test/a", "git+https://token@example.test/a", "/", "a\nb"],
)
def test_a_source_that_ci_could_not_or_should_not_use_is_refused(tmp_path, source):
    with pytest.raises(TaskkitError):
        init(source=source, workspace=tmp_path)
    assert not list(tmp_path.iterdir())


@pytest.mark.parametrize(
    ("written", "variable", "requirement"),
    [
        ("my wheels/a.whl", "", "./my wheels/a.whl{extras}"),
        ("git+ssh://git@example.test/a@1", "", "gui-taskkit{extras} @ git+ssh://git@example.test/a@1"),
        ("my wheels/a.whl", "https://example.test/b.whl", "gui-taskkit{extras} @ https://example.test/b.whl"),
    ],
)
def test_the_workflow_hands_pip_the_source(either, written, variable, requirement):
    (either / "my wheels").mkdir()
    (either / "my wheels" / "a.whl").touch()
    init(source=written, workspace=either)
    workflow = (either / WORKFLOW).read_text()
    script = textwrap.dedent(re.search(r"run: \|\n(.*?esac\n)", workflow, re.DOTALL)[1])

    def install(**sources):
        command = ["bash", "-ec", 'python() { echo "${@: -1}"; }\n' + script]
        return subprocess.run(command, env={**os.environ, **sources}, capture_output=True, text=True)

    source = json.loads(re.search("WRITTEN_SOURCE: (.*)", workflow)[1])
    extras = "[mobilegym]" if (either / "bench_env").exists() else ""
    assert install(WRITTEN_SOURCE=source, TASKKIT_SOURCE=variable).stdout.strip() == requirement.format(
        extras=extras
    )
    neither = install(WRITTEN_SOURCE="", TASKKIT_SOURCE="")
    assert (neither.returncode, neither.stdout[:9]) == (1, "::error::")


def test_every_command_and_flag_that_is_named_exists(either):
    result = init(workspace=either)
    app = new_app("pantry", workspace=either)
    text = "\n".join(
        (either / name).read_text(encoding="utf-8") for name in (result.guide, WORKFLOW, "taskkit.toml")
    )
    lines = re.findall(r"`(taskkit [^`]+)`", text) + re.findall(
        r"^ +(?:- run: )?(taskkit .+)", text, re.MULTILINE
    )
    lines += [step.command for step in (*result.next, *app.next) if step.command.startswith("taskkit ")]
    named = set()
    for _, name, *words in map(shlex.split, lines):
        command = cli.get_command(click.Context(cli), name)
        flags = {flag for parameter in command.params for flag in parameter.opts}
        assert {word for word in words if word.startswith("--")} <= flags, name
        named.add(name)
    assert named >= {"mcp", "screen", "state", "helpers", "try", "promote", "explore", "lint", "validate"}
    [flag] = re.findall(r"`pytest (--[\w-]+)`", text)
    assert (
        flag
        in subprocess.run(
            [sys.executable, "-m", "pytest", "--help"], cwd=either, capture_output=True, text=True
        ).stdout
    )
