"""`generate` on the bundled phone. The tests share one workspace, and each builds on the one before."""

import json
import re
import shutil
from pathlib import Path

import pytest

import taskkit
from taskkit.base.resources import bundled
from taskkit.workspace.layout import find_layout
from taskkit.workspace.ledger import generated_tasks

FAMILIES = ["create_record", "delete_record", "act_then_answer", "select_then_decide", "set_switch"]
OPTIONS = {"families": FAMILIES, "count": 5, "seeds": 1, "jobs": 1}
UNSOLVED = Path(__file__).parents[1] / "solve" / "unsolved.py"


@pytest.fixture(scope="module")
def workspace(tmp_path_factory):
    """It has its own copy of the clock, which a test changes. Few records make for few episodes."""
    folder = tmp_path_factory.mktemp("任务 集")
    file = shutil.copytree(bundled("apps_nav") / "clock", folder / "apps_nav" / "clock") / "defaults.json"
    data = json.loads(file.read_bytes())
    file.write_text(json.dumps(data | {"alarms": data["alarms"][::2][:4], "cities": data["cities"][1:5]}))
    return folder


@pytest.fixture(scope="module")
def first(workspace):
    return taskkit.generate("clock", workspace=workspace, **OPTIONS)


def files(workspace):
    written = (file for name in ("tasks", "splits") for file in (workspace / name).rglob("*.*"))
    return {file: file.read_bytes() for file in written if file.suffix != ".pyc"}


def test_each_family_gets_a_proven_task_that_lints_clean(workspace, first):
    assert sorted(task.family for task in first.tasks) == sorted(FAMILIES)
    assert {(task.verdict, task.status) for task in first.tasks} == {("proven", "written")}
    assert {task.id for task in first.tasks} == {task.id for task in taskkit.tasks(workspace=workspace)}
    assert taskkit.lint_paths(workspace=workspace, profile="mobilegym").findings == []
    assert sorted(first.splits.train + first.splits.test) == [task.id for task in first.tasks]


def test_a_hard_task_reports_its_operators_and_is_hard_to_guess(first):
    (task,) = (each for each in first.tasks if each.family == "select_then_decide")
    assert {"filter", "superlative", "branch", "arithmetic", "carry_form"} <= {*task.operators}
    assert task.best_guess < 0.25
    assert task.instances >= 50


def test_a_task_is_reworded_only_if_every_parameter_is_said(workspace, first, tmp_path, run_here):
    copy = shutil.copytree(workspace, tmp_path / "copy")
    (task,) = (each for each in first.tasks if each.family == "delete_record")
    (listed,) = taskkit.tasks(task.id, workspace=copy)
    before, slot = files(copy), re.search(r"\{\w+\}", listed.templates[0])[0]
    refused = run_here("reword", task.id, "Delete that one.", cwd=copy)
    assert (refused.returncode, f"does not say {slot}" in refused.stderr, files(copy)) == (2, True, before)
    (own,) = taskkit.reword(task.id, f"I no longer need “{slot}”.", seeds=1, workspace=copy).tasks
    assert own.verdict == "proven"
    assert own.samples[0].instruction.startswith("I no longer need")
    assert (copy / own.program_file).read_text("utf-8").count(slot) == 1


def test_a_new_alarm_is_asked_for_with_its_time(workspace, first):
    (task,) = (each for each in first.tasks if each.family == "create_record")
    (proof,) = taskkit.validate(task.id, seeds=[3], probes=["solution"], workspace=workspace).tasks
    sample = proof.samples[0]
    assert sample.params["time"] in sample.instruction
    assert '"time": self.p.time' in (workspace / task.file).read_text(encoding="utf-8")


def test_every_action_has_a_task_or_a_reason(workspace, first):
    declared = {action.id for _, action in find_layout(workspace).app("clock").graph().actions()}
    done = {action for task in first.tasks for action in task.actions}
    skipped = {each.subject for each in first.skipped if each.reason}
    assert declared <= done | skipped
    assert done.isdisjoint(skipped)


@pytest.mark.slow
def test_its_crawl_finds_that_everything_works(workspace, first, run_here):
    result = run_here("crawl", "clock", "--format", "json", cwd=workspace)
    crawl = json.loads(result.stdout)
    assert [entry["id"] for entry in crawl["edges"] + crawl["actions"] if entry["status"] != "worked"] == []
    assert len(crawl["edges"]) == len(taskkit.graph("clock").edges)
    assert result.returncode == 0


@pytest.mark.slow
def test_its_crawl_shows_the_solver_the_way_with_no_wrong_turn(workspace, first, tmp_path, monkeypatch):
    monkeypatch.setenv("TASKKIT_CACHE_DIR", str(find_layout(workspace).cache_dir))
    shutil.copytree(workspace / "apps_nav", tmp_path / "apps_nav")
    (tmp_path / "tasks" / "open").mkdir(parents=True)
    shutil.copy(UNSOLVED, tmp_path / "tasks" / "open" / "tasks.py")
    taskkit.crawl_app("clock", workspace=tmp_path)
    (proof,) = taskkit.validate(
        "open.Louder", workspace=tmp_path, solve=True, seeds=1, probes=["solution"]
    ).tasks
    assert proof.verdict == "proven"
    assert proof.solving.trials <= len(proof.derived_path) + 2


def test_a_second_run_keeps_an_edited_file_and_writes_a_deleted_one_alike(workspace, first, run_here):
    edited, deleted = (workspace / task.file for task in first.tasks[-2:])
    edited.write_text(edited.read_text(encoding="utf-8") + "\n# mine\n", encoding="utf-8")
    before = files(workspace)
    deleted.unlink()
    flags = [word for family in FAMILIES for word in ("--family", family)]
    result = run_here(
        "generate", "clock", *flags, "--count", 5, "--seeds", 1, "--format", "json", cwd=workspace
    )
    assert result.returncode == 0, result.stderr
    statuses = [task["status"] for task in json.loads(result.stdout)["tasks"]]
    assert statuses == ["unchanged"] * 3 + ["edited", "written"]
    assert files(workspace) == before


@pytest.mark.slow
def test_an_edited_program_is_kept_too(workspace, first):
    task = first.tasks[0]
    kept = workspace / task.file.replace("defs", "programs").replace(".py", ".task")
    own = kept.read_bytes()
    kept.write_bytes(own + b"# mine\n")
    before = files(workspace)
    assert taskkit.generate("clock", workspace=workspace, **OPTIONS).tasks[0].status == "edited"
    assert files(workspace) == before
    kept.write_bytes(own)


def test_a_suite_of_the_first_release_still_validates(tmp_path):
    workspace = shutil.copytree(Path(__file__).parent / "first_release", tmp_path / "old")
    proofs = taskkit.validate(workspace=workspace, seeds=1, probes=["solution", "idle"], jobs=1).tasks
    assert [proof.verdict for proof in proofs] == ["proven"] * 4


@pytest.mark.slow
def test_a_suite_of_the_first_release_keeps_its_names_its_sides_and_its_runtime(tmp_path):
    workspace = shutil.copytree(Path(__file__).parent / "first_release", tmp_path / "old")
    before, known = files(workspace), generated_tasks(find_layout(workspace))
    # With this seed, both switches would go to the other side.
    result = taskkit.generate(
        "clock", workspace=workspace, families=["switch", "edit"], seed=2, seeds=1, jobs=1
    )
    assert sorted(generated_tasks(find_layout(workspace))) == sorted([*known, "clock.EditAlarmLabel"])
    assert {*known} <= {*result.splits.train}
    assert all(file.read_bytes() == content for file, content in before.items() if "shared" in file.parts)
    assert "from ..shared_2." in (workspace / "tasks/clock/defs/EditAlarmLabel.py").read_text("utf-8")
    proofs = taskkit.validate(workspace=workspace, seeds=1, probes=["solution", "idle"], jobs=1).tasks
    assert [proof.verdict for proof in proofs] == ["proven"] * 5


@pytest.mark.slow
def test_a_task_that_the_app_has_outgrown_is_reported_and_leaves_the_splits(workspace, first):
    (deletion,) = (task for task in first.tasks if task.family == "delete_record")
    for task in first.tasks:
        if task is not deletion:
            (workspace / task.file).unlink()
    action = deletion.actions[-1]
    for file in (workspace / "apps_nav" / "clock").glob("*.js*"):
        text = file.read_text(encoding="utf-8")
        file.write_text(text.replace(action, "renamed.action.submit"), encoding="utf-8")
    result = taskkit.generate(
        "clock", workspace=workspace, families=["open_page"], count=1, seeds=1, lang="zh"
    )
    (outgrown,) = result.outgrown
    assert action in outgrown.reason
    assert (workspace / outgrown.file).is_file()
    assert generated_tasks(find_layout(workspace))[outgrown.id].failure
    (written,) = result.tasks
    assert result.splits.train + result.splits.test == [written.id]
    assert "闹钟“{alarm}”的页面" in (workspace / written.file).read_text(encoding="utf-8")
