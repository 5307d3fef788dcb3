import json
import re
import socket

import pytest

import taskkit
from taskkit.author.new_task import FAMILIES
from tests.author.few_records import add_small_app


@pytest.fixture(scope="module")
def workspace(tmp_path_factory, is_slow_run):
    folder = tmp_path_factory.mktemp("新 workspace")
    if not is_slow_run:
        add_small_app(folder, "wechat")
    return folder


@pytest.fixture(scope="module")
def written(workspace):
    """What five runs with no option but --with-test write."""
    runs = [taskkit.new_task("wechat", with_test=True, seeds=2, workspace=workspace) for _ in FAMILIES]
    return [task for result in runs for task in result.tasks]


def test_each_run_proves_a_task_of_the_next_family(written):
    assert [(task.family, task.verdict) for task in written] == [(family, "proven") for family in FAMILIES]
    assert len({task.id for task in written}) == len(FAMILIES)


def test_the_files_are_short_and_clean(written, workspace, tool):
    for task in written:
        lines = (workspace / task.file).read_text(encoding="utf-8").splitlines()
        # The formatter gives each word of a sampler's list a line.
        assert len([line for line in lines if not re.fullmatch(r' +f?"[\w (){}.]+",', line)]) <= 60
        assert len(set(task.spec["templates"])) >= 2
        assert task.spec["parameters"]
    tool(workspace, "ruff", "check", "--no-cache", "tasks")
    tool(workspace, "ruff", "format", "--no-cache", "--check", "tasks")


def test_they_lint_clean(written, workspace):
    assert taskkit.lint_paths(profile="mobilegym", workspace=workspace).findings == []


def test_their_offline_tests_pass(written, workspace, tool):
    assert f"{2 * len(written)} passed" in tool(workspace, "pytest", "-q", "tasks")


def test_they_hold_on_fresh_seeds(written, workspace):
    proofs = taskkit.validate(
        seeds=[101, 202, 303], probes=["solution", "idle"], workspace=workspace, jobs=1
    ).tasks
    assert [proof.verdict for proof in proofs] == ["proven"] * len(written)


@pytest.mark.slow
def test_a_draft_is_proven_on_the_seeds_that_it_will_have(written, workspace):
    result = taskkit.validate(seeds=2, probes=["idle"], workspace=workspace, jobs=1)
    proofs = {proof.id: proof for proof in result.tasks}
    for task in written:
        assert [s.instruction for s in task.samples] == [s.instruction for s in proofs[task.id].samples]


def test_a_covered_action_is_not_written_over(written, workspace, run_here):
    before = (workspace / written[0].file).read_bytes()
    result = run_here("new-task", "wechat", "--action", written[0].actions[0], cwd=workspace)
    assert result.returncode == 1
    assert f"{written[0].file} covers it already" in result.stdout
    assert (workspace / written[0].file).read_bytes() == before


@pytest.mark.slow
def test_it_shows_the_instruction_the_steps_the_file_and_the_verdict(run_here, tmp_path):
    result = run_here("new-task", "WeChat", "--action", "general.darkMode.toggle", "--seeds", "1")
    assert result.returncode == 0
    for part in (
        "“Dark mode”",
        "4. general.darkMode.toggle",
        "tasks/wechat/defs/ToggleDarkMode.py",
        "proven",
    ):
        assert part in result.stdout
    assert (tmp_path / "tasks/wechat/defs/ToggleDarkMode.py").is_file()


@pytest.mark.slow
def test_what_is_learnt_of_items(run_here, tmp_path):
    add_small_app(tmp_path, "wechat")
    actions = [
        "chatInfo.mute.toggle",
        "manageContact.delete.submit",
        "requests.item.accept",
    ]
    options = [word for action in actions for word in ("--action", action)]
    result = json.loads(run_here("new-task", "WeChat", *options, "--seeds", "1", "--format", "json").stdout)
    mute, delete, accept = (task["spec"] for task in result["tasks"])
    assert {task["verdict"] for task in result["tasks"]} == {"proven"}
    assert mute["criteria"] == {"chats[id={chat_id}].muted": "{toggle}"}
    assert mute["expected_changes"] == ["chats[id={chat_id}].unread"]
    assert run_here("lint").returncode == 0
    assert accept["expected_changes"] == ["contacts[+1]"]
    assert delete["capabilities"] == ["delete"]
    assert all("{contact_id}" in path for path in delete["expected_changes"])
    assert result["skipped"] == []


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        (["wechta"], "Nearest: wechat"),
        (["wechat", "--action", "general.darkmod.toggle"], "Nearest: general.darkMode.toggle"),
        (["wechat", "--family", "swich"], "Nearest: set_switch"),
        (["wechat", "--name", "my task"], "cannot name a task"),
        (["wechat", "--suite", "../up"], "cannot name a suite"),
        (["wechat", "shop"], "Name one APP"),
        (["wechat", "--url", "nonsense"], "not a simulator's address"),
        (["--spec", "none.json"], "none.json: cannot read the file"),
        (["wechat", "--blank", "A", "--action", "x"], "cannot go with --blank"),
    ],
)
def test_bad_input_exits_2_and_writes_nothing(run_here, tmp_path, arguments, message):
    assert_refused(run_here("new-task", *arguments), message, tmp_path)


def test_no_browser(run, tmp_path):
    result = run("new-task", "wechat", env={"TASKKIT_CHROMIUM": str(tmp_path / "none")})
    assert_refused(result, "TASKKIT_CHROMIUM", tmp_path)


def test_dead_url(run_here, tmp_path):
    with socket.socket() as closed:
        closed.bind(("127.0.0.1", 0))
        result = run_here("new-task", "wechat", "--url", f"http://127.0.0.1:{closed.getsockname()[1]}")
    assert_refused(result, "Start the simulator", tmp_path)


def assert_refused(result, message, folder):
    assert (result.returncode, result.stdout) == (2, "")
    assert message in result.stderr
    assert "Traceback" not in result.stderr
    assert list(folder.iterdir()) == []
