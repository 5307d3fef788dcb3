"""`--taskkit-proofs`, in a workspace that has no test file."""

import shlex
from xml.etree import ElementTree

import pytest

import taskkit
from tests.promotion.workspaces import write

TASKS = {
    "tasks/demo/tasks.py": """
        from taskkit.sdk import CriteriaTask

        assert "pytest" not in __import__("sys").argv[0], "task code belongs in the worker"


        class Sound(CriteriaTask):
            templates = ["Open the settings."]
            apps = ["clock"]
            criteria = {"route": "/settings"}
            optimal_paths = [["tab.settings"]]


        class Lax(Sound):
            templates = ["Open \\x1b[2J the settings."]

            def check_goals(self, input):
                return [{"field": "anything", "passed": True}]


        class Unsolved(Sound):
            optimal_paths = []
    """,
    "tasks/other/defs/Broken.py": "class Broken(:\n",
}
PROOFS = ("--taskkit-proofs", "--taskkit-seeds=1", "-p", "no:asyncio", "-p", "no:hypothesispytest")


@pytest.fixture(scope="module")
def workspace(tmp_path_factory):
    folder = tmp_path_factory.mktemp("任务 集")
    write(folder, TASKS)
    return folder


@pytest.fixture(scope="module")
def output(workspace, run_pytest):
    status, text = run_pytest(workspace, *PROOFS, "-rA")
    assert status == 1, text
    return text


def test_each_verdict_has_its_outcome(output):
    assert "2 failed, 1 passed, 1 skipped" in output
    assert "PASSED tasks/demo/tasks.py::demo.Sound" in output
    assert "tasks/demo/tasks.py:20: demo.Unsolved is unproven: the task has no optimal_paths" in output
    assert "tasks/other/defs/Broken.py:1: not valid Python" in output


def test_a_fault_comes_with_its_counterexample_and_no_traceback(output):
    assert "faulty: idle failed on seed 0: an agent that does nothing passes" in output
    assert "Open \\u001b[2J the settings." in output
    assert shlex.join(["taskkit", "validate", "demo.Lax", "--seed", "0", "--probe", "idle"]) in output
    assert "Traceback" not in output and "pytest_plugin" not in output


def test_validate_finds_the_proofs_in_its_cache(output, workspace):
    assert [proof.cached for proof in taskkit.validate("demo", seeds=1, workspace=workspace).tasks] == [
        True
    ] * 3


@pytest.mark.slow
def test_under_xdist_and_from_elsewhere_it_finds_the_cached_proofs(output, workspace, run_pytest, tmp_path):
    elsewhere = (f"--taskkit-workspace={workspace}", "--junit-xml=report.xml")
    _, text = run_pytest(tmp_path, *PROOFS, *elsewhere, "-n2", workspace / "tasks/demo/tasks.py")
    assert "1 failed, 1 passed, 1 skipped" in text
    cached = ElementTree.parse(tmp_path / "report.xml").findall(".//property[@name='cached']")
    assert [each.get("value") for each in cached] == ["True"] * 3


@pytest.mark.parametrize(
    ("arguments", "names"),
    [
        (["tasks/demo/tasks.py::demo.Lax", "tasks/demo/tasks.py::Sound"], ["demo.Lax", "demo.Sound"]),
        pytest.param(["tasks/other"], ["other.Broken"], marks=pytest.mark.slow),
        (["-k", "demo and not lax", "-m", "taskkit_proof"], ["demo.Sound", "demo.Unsolved"]),
    ],
)
def test_pytests_own_ways_to_choose_work(workspace, run_pytest, arguments, names):
    status, text = run_pytest(workspace, *PROOFS, "--collect-only", "-q", *arguments)
    assert (status, [line.partition("::")[2] for line in text.split("\n") if "::" in line]) == (0, names)


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        (["--taskkit-proofs", "--taskkit-select=demo.Suond"], "Nearest: demo.Sound"),
        pytest.param(
            ["--taskkit-proofs", "tasks/demo/tasks.py::Nope"], "no task Nope", marks=pytest.mark.slow
        ),
        (["--taskkit-seeds=2"], "Give --taskkit-proofs too"),
    ],
)
def test_a_mistake_is_a_usage_error(workspace, run_pytest, arguments, message):
    status, text = run_pytest(workspace, *arguments)
    assert status == pytest.ExitCode.USAGE_ERROR
    assert message in text and "Traceback" not in text


def test_unused_it_loads_nothing_and_writes_nothing(run_pytest, tmp_path):
    probe = """
        import sys

        def test_modules():
            assert [name for name in sys.modules if name.startswith("taskkit.")] == ["taskkit.pytest_plugin"]
            assert not {"pydantic", "playwright", "libcst", "click"} & sys.modules.keys()
    """
    write(tmp_path, TASKS | {"test_plain.py": probe})
    status, text = run_pytest(tmp_path)
    assert (status, "1 passed in" in text) == (0, True), text
    assert not (tmp_path / ".taskkit").exists()
