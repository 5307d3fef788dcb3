"""`promote` on the bundled phone. The tests share one workspace, and each builds on the one before."""

import json

import pytest

import taskkit
from taskkit.api.promote import promote
from tests.promotion.workspaces import contents, copy_of_examples, python, write

OWN = {
    "tasks/daily/tasks.py": """
        from taskkit.sdk import CriteriaTask


        class OpenSettings(CriteriaTask):
            templates = ["Open the settings of Clock."]
            apps = ["clock"]
            criteria = {"route": "/settings"}
    """,
    "tasks/daily/tests/test_tasks.py": """
        from taskkit.sdk import BaseTask, make_judge_input

        from .. import tasks


        def ending_on(path):
            route = {"app": "clock", "path": path}
            return lambda: (tasks.OpenSettings(), make_judge_input({}, {}, route=route))


        POSITIVE_CASES = [("OpenSettings", ending_on("/settings"))]
        NEGATIVE_CASES = [("OpenSettings", ending_on("/"))]
        OWN = [each for each in vars(tasks).values() if getattr(each, "__module__", "") == tasks.__name__]


        def test_each_task_has_its_cases():
            for cases, verdict in ((POSITIVE_CASES, True), (NEGATIVE_CASES, False)):
                assert [name for name, _ in cases] == [each.__name__ for each in OWN]
                assert all(BaseTask.evaluate(*build()).success is verdict for _, build in cases)
    """,
}
# What the solution does, under a judge that any seed of this name meets at the start.
LAX = """
    from taskkit.sdk import BaseTask


    class Lax(BaseTask):
        templates = ["Open the settings of Clock."]
        apps = ["clock"]
        optimal_paths = [["tab.settings"]]

        def check_goals(self, input):
            return [{"field": "route", "passed": self.suite == "daily" or input.route["path"] == "/settings"}]
"""


@pytest.fixture(scope="module")
def workspace(tmp_path_factory):
    folder = copy_of_examples(tmp_path_factory.mktemp("任务 集"))
    write(folder, OWN)
    return folder


@pytest.fixture(scope="module")
def promoted(workspace):
    return promote("CreateAlarmThenCount", "daily", name="AddAndCount", seeds=[0, 1], workspace=workspace)


def failures(workspace, suite="daily"):
    result = python(workspace, "-m", "pytest", "-q", "-p", "no:hypothesispytest", "--tb=no", f"tasks/{suite}")
    assert result.returncode in (0, 1), result.stdout
    return {line.split("::")[1].split()[0] for line in result.stdout.split("\n") if line.startswith("FAILED")}


def test_it_joins_the_suites_file_and_its_lists_of_cases(workspace, promoted):
    assert (promoted.status, promoted.reason, promoted.file) == ("promoted", None, "tasks/daily/tasks.py")
    assert promoted.proof.id == "daily.AddAndCount"
    assert promoted.findings == []
    assert "tasks/daily/tests/test_tasks.py" in [each.file for each in promoted.files]
    ids = [task.id for task in taskkit.tasks(workspace=workspace)]
    assert "daily.AddAndCount" in ids and "examples.CreateAlarmThenCount" not in ids
    assert promoted.tests_passed > len(promoted.cases)


def test_each_kind_of_wrong_run_has_a_case(promoted):
    outcomes = {(case.kind, case.outcome) for case in promoted.cases}
    failing = {(kind, "fails") for kind in ("idle", "half-done", "wrong-target", "wrong-answer")}
    assert outcomes - {("side-effect", "fails")} == {
        ("solved", "passes"),
        ("side-effect", "flagged"),
        *failing,
    }


@pytest.mark.parametrize(
    ("old", "new", "case"),
    [
        ('"time": written(the_time),', "", "wrong_target"),
        ("goals.append(checks.answer(0, mentions(len(matching_alarms))))", "pass", "wrong_answer"),
        ('"apps.clock.alarms[+1]"', '"apps.clock"', "side_effect"),
    ],
)
def test_the_written_tests_bite(workspace, promoted, old, new, case):
    file = workspace / promoted.file
    sound = file.read_text("utf-8")
    assert old in sound
    file.write_text(sound.replace(old, new), "utf-8")
    try:
        assert any(f"[{case}" in name for name in failures(workspace))
    finally:
        file.write_text(sound, "utf-8")


@pytest.mark.slow
def test_a_task_that_fails_under_its_new_id_is_refused(workspace, run):
    write(workspace, {"tasks/examples/defs/Lax.py": LAX})
    before = contents(workspace)
    result = run("promote", "Lax", "daily", "--seeds", 1, cwd=workspace)
    assert result.returncode == 1
    assert "examples.Lax was not moved: as daily.Lax it is faulty: idle failed on seed 0" in result.stdout
    assert contents(workspace) == before


@pytest.mark.slow
def test_a_dry_run_changes_nothing_and_a_test_that_would_break_sends_it_to_defs(workspace, promoted, run):
    counting = "from .test_tasks import OWN\n\n\ndef test_there_are_two():\n    assert len(OWN) == 2\n"
    write(workspace, {"tasks/daily/tests/test_count.py": counting})
    before = contents(workspace)
    ran = run(
        "promote", "OpenPostPage", "daily", "--dry-run", "--seeds", 1, "--format", "json", cwd=workspace
    )
    result = json.loads(ran.stdout)
    assert (ran.returncode, result["status"]) == (0, "dry-run")
    assert result["file"] == "tasks/daily/defs/OpenPostPage.py"
    assert "test_there_are_two" in result["notes"][-1]
    assert contents(workspace) == before


@pytest.mark.slow
def test_a_task_of_new_task_brings_its_sampler_and_its_test(tmp_path):
    (task,) = taskkit.new_task("wechat", family="item", with_test=True, seeds=1, workspace=tmp_path).tasks
    result = promote(task.id, "daily", seeds=1, workspace=tmp_path)
    assert (result.status, result.findings) == ("promoted", [])
    assert len([*tmp_path.glob("tasks/daily/tests/test_*.py")]) == 2
    assert failures(tmp_path) == set()
    assert python(tmp_path, "-m", "ruff", "check", "--no-cache", "--select", "F,I,B", ".").returncode == 0


@pytest.mark.slow
def test_a_later_generate_neither_writes_it_again_nor_takes_it_from_the_splits(tmp_path):
    options = {"families": ["set_switch"], "count": 2, "seeds": 1, "jobs": 1, "workspace": tmp_path}
    moved, kept = taskkit.generate("clock", **options).tasks
    new_id = promote(moved.id, "daily", name="Mine", seeds=1, workspace=tmp_path).id
    before = contents(tmp_path)
    again = taskkit.generate("clock", **options)
    assert [(task.id, task.status) for task in again.tasks] == [(kept.id, "unchanged"), (new_id, "promoted")]
    assert contents(tmp_path) == before
    assert new_id in again.splits.train + again.splits.test
    elsewhere = taskkit.generate("clock", suite="other", **options)
    assert [task.status for task in elsewhere.tasks] == ["promoted", "written"]
