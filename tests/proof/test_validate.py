import json
import socket
from functools import partial
from pathlib import Path

import pytest

import taskkit
from taskkit.proof.report import PROBES
from tests.proof.aimed import validate_aimed
from tests.workspaces import with_suite

SOURCE = Path(__file__).with_name("hand_written.py")
SLOW = ("Hangs", "Downloads")
FAULTS = [
    ("SolvedAtTheStart", "idle", "an agent that does nothing passes"),
    ("WrongJudge", "solution", "the judge refuses the solution: settings.general.autoDownload"),
    ("UnknownStep", "solution", "Nearest: settings.open"),
    ("FlatPath", "solution", "Write one list for each solution"),
    ("RightAnswerRefused", "solution", "refuses its own answer"),
    ("PatternAnswer", "hedged-answer", 'where "Lagos" is right'),
    ("AnyOption", "wrong-answer", "another option"),
    ("FieldsSwapped", "wrong-answer", "two fields swapped"),
    ("NeverSubmitted", "wrong-answer", "never submitted"),
]


make_workspace = partial(with_suite, name="twins", source=SOURCE)


@pytest.fixture(scope="module")
def workspace(tmp_path_factory):
    return make_workspace(tmp_path_factory.mktemp("有 空格"))


@pytest.fixture(scope="module")
def proofs(workspace, is_slow_run):
    left_out = SLOW if is_slow_run else (*SLOW, "Exits", "ClosesThePage")
    selected = [task.id for task in taskkit.tasks(workspace=workspace) if not task.id.endswith(left_out)]
    probe_of = {} if is_slow_run else {name: probe for name, probe, _ in FAULTS}
    result = validate_aimed(probe_of, *selected, seeds=1, workspace=workspace, jobs=1)
    return {proof.id.removeprefix("twins."): proof for proof in result.tasks}


@pytest.mark.parametrize(
    "name",
    ["Sound", "Waived", "Branching", "Question", "Spoken", "DeclaredTie", "AnswerOnlyInChecks"],
)
def test_sound_tasks_are_proven(proofs, name):
    assert (proofs[name].verdict, proofs[name].reason) == ("proven", None)


@pytest.mark.parametrize(("name", "probe", "reason"), FAULTS)
def test_faulty_tasks_are_caught(proofs, name, probe, reason):
    failures = [
        result.reason for result in proofs[name].probes if (result.name, result.status) == (probe, "failed")
    ]
    assert proofs[name].verdict == "faulty"
    assert reason in failures[0]


@pytest.mark.parametrize(
    ("name", "reason"),
    [("OnlyWalks", "stops short"), ("NoSolution", "no optimal_paths"), ("OpenPattern", "could be typed")],
)
def test_without_a_whole_solution_a_task_is_unproven(proofs, name, reason):
    assert proofs[name].verdict == "unproven"
    assert reason in proofs[name].reason


@pytest.mark.parametrize(
    ("name", "reason"),
    [
        ("JudgeRaises", "no such key"),
        ("SetUpRaises", "LookupError: the fixture is missing"),
        # Each costs a new browser, and tests/pool/test_runs.py has their like.
        pytest.param("Exits", "ended with status 3", marks=pytest.mark.slow),
        pytest.param("ClosesThePage", "the phone broke", marks=pytest.mark.slow),
    ],
)
def test_a_task_that_breaks_costs_only_itself(proofs, name, reason):
    assert proofs[name].verdict == "error"
    assert reason in proofs[name].error


def test_an_error_points_at_its_line(proofs):
    line = SOURCE.read_text().split("\n").index('        raise LookupError("the fixture is missing")') + 1
    assert proofs["SetUpRaises"].error.startswith(f"tasks/twins/tasks.py:{line}:")


def test_a_failed_step_lists_the_page_and_saves_a_screenshot(proofs, workspace):
    failure = proofs["UnknownStep"].probes[0]
    assert "The page offered:" in failure.reason
    assert (workspace / failure.screenshot).read_bytes().startswith(b"\x89PNG")


def test_a_waived_probe_is_skipped_with_the_reason(proofs):
    idle = next(result for result in proofs["Waived"].probes if result.name == "idle")
    assert (idle.status, idle.reason) == ("skipped", "waived: doing nothing is the point")


def test_a_failure_that_does_not_repeat_is_flaky_and_blames_nobody(proofs):
    assert proofs["Flaky"].verdict == "error"
    assert "failing once in two tries" in proofs["Flaky"].error
    assert not [result for result in proofs["Flaky"].probes if result.status == "failed"]


def test_it_never_moves_or_adds_a_task(proofs, workspace):
    assert [file.name for file in (workspace / "tasks").rglob("*") if file.is_file()] == ["tasks.py"]
    assert (workspace / "tasks/twins/tasks.py").read_bytes() == SOURCE.read_bytes()


@pytest.mark.slow
def test_json_survives_a_task_that_prints_and_one_that_hangs(workspace, run):
    result = run(
        "validate", "Hangs", "Sound", "--seed", "7", "--time-limit", "8", "--format", "json", cwd=workspace
    )
    hangs, sound = json.loads(result.stdout)["tasks"]
    assert result.returncode == 1
    assert (hangs["verdict"], sound["verdict"]) == ("error", "proven")
    assert "within 8 seconds" in hangs["error"]
    statuses = {(probe["name"], probe["seed"]): probe["status"] for probe in sound["probes"]}
    assert list(statuses) == [(name, 7) for name in PROBES]
    assert (statuses["solution", 7], statuses["wrong-answer", 7]) == ("passed", "skipped")


def test_one_probe_alone_proves_nothing(workspace, run_here):
    result = run_here("validate", "Sound", "--probe", "idle", "--seeds", "1", cwd=workspace)
    assert result.returncode == 0
    assert result.stdout.startswith("unproven  twins.Sound")


def test_task_code_reaches_another_port_only_when_allowed(proofs, workspace, monkeypatch):
    with socket.create_server(("127.0.0.1", 0)) as server:
        monkeypatch.setenv("OWN_SERVER_PORT", str(server.getsockname()[1]))
        (refused,) = taskkit.validate("Downloads", seeds=1, workspace=workspace, browser=False).tasks
        server.setblocking(False)
        with pytest.raises(BlockingIOError):
            server.accept()
        (allowed,) = taskkit.validate(
            "Downloads", seeds=1, workspace=workspace, allow_hosts=["127.0.0.1"]
        ).tasks
    assert "may reach only the simulator" in refused.error
    assert allowed.verdict == "proven"
