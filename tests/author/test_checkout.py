import json
import shlex
from pathlib import Path

import pytest

import taskkit
from benchmarks.bench_env_replay import scratch_checkout
from taskkit.author.new_task import FAMILIES

PROJECT = Path(__file__).parents[2]


@pytest.fixture(scope="module")
def workspace(checkout, tmp_path_factory):
    return scratch_checkout(checkout, tmp_path_factory.mktemp("checkout"))


@pytest.fixture(scope="module")
def written(workspace):
    options = {"with_test": True, "seeds": 2, "workspace": workspace}
    return [taskkit.new_task("wechat", family=family, **options).tasks[0] for family in FAMILIES]


def test_each_family_yields_a_proven_task_that_needs_only_bench_env(written, workspace, tool):
    assert [(task.family, task.verdict) for task in written] == [(family, "proven") for family in FAMILIES]
    suite = workspace / "bench_env/generated_task/wechat_gen"
    assert all((workspace / task.file).parent == suite / "defs" for task in written)
    assert not any("taskkit" in file.read_text(encoding="utf-8") for file in suite.rglob("*.py"))
    tool(workspace, "ruff", "check", "--no-cache", suite, "bench_env/tests/wechat_gen")
    tool(workspace, "ruff", "format", "--no-cache", "--check", suite)


def test_they_lint_clean_under_the_profile(written, workspace):
    suite = "bench_env/generated_task"
    assert taskkit.lint_paths(suite, profile="mobilegym", workspace=workspace).findings == []


def test_their_offline_tests_pass(written, workspace, tool):
    assert "10 passed" in tool(workspace, "pytest", "-q", "bench_env/tests/wechat_gen")


def test_the_runner_finds_them(written, workspace, tool):
    words = shlex.split(written[0].runner_command)
    listed = tool(workspace, *words[words.index("-m") + 1 : words.index("--task-id")], "--list")
    assert all(task.id.partition(".")[2] in listed for task in written)


def test_with_bench_envs_own_clicks_they_pass_and_fail_when_idle(written, workspace, tool):
    proofs = workspace / "proofs.json"
    proofs.write_text(
        taskkit.validate("wechat_gen", seeds=[77], workspace=workspace).model_dump_json(), "utf-8"
    )
    output = tool(PROJECT, "benchmarks.bench_env_replay", workspace, proofs)
    rows = [json.loads(line) for line in output.splitlines()]
    assert [(row["passes"], row["passes_idle"]) for row in rows] == [(True, False)] * len(FAMILIES)


def test_hand_written_tasks(workspace):
    names = ("wechat.OpenBlacklist", "wechat.ReadMyWxid", "wechat.EnableDarkMode")
    proofs = taskkit.validate(*names, seeds=1, workspace=workspace).tasks
    assert [proof.verdict for proof in proofs] == ["proven", "proven", "unproven"]


def test_a_blank_uses_the_apps_own_accessors(workspace):
    (task,) = taskkit.blank_task("TellBalance", "alipay", "wechat", workspace=workspace).tasks
    assert "from bench_env.task.alipay.app import Alipay" in (workspace / task.file).read_text()


def test_a_suite_of_the_benchmark_is_refused(workspace):
    with pytest.raises(taskkit.TaskkitError, match="already has a suite named 'wechat'"):
        taskkit.new_task("wechat", suite="wechat", workspace=workspace)


def test_no_dist(checkout, tmp_path, run):
    (scratch_checkout(checkout, tmp_path) / "dist").unlink()
    result = run("new-task", "wechat")
    assert result.returncode == 2
    assert "npm run build" in result.stderr
    assert not (tmp_path / "bench_env/generated_task").exists()
