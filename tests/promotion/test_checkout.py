import pytest

import taskkit
from benchmarks.bench_env_replay import scratch_checkout
from taskkit.api.promote import promote
from tests.promotion.workspaces import python, write

SEE_TRASH = """
    from bench_env.task import CriteriaTask


    class SeeTrash(CriteriaTask):
        '''Verdict: the agent ends on the page.'''

        templates = ["Show the deleted notes.", "Open the trash of Notes."]
        apps = ["notes"]
        scope = "S1"
        objective = "operate"
        composition = "atomic"
        difficulty = "L1"
        capabilities = ["nav"]
        criteria = {"route": "/trash"}
        optimal_paths = [[{"id": "system.tap", "params": {"text": text}} for text in ("文件夹", "回收站")]]
"""


@pytest.fixture(scope="module")
def workspace(checkout, tmp_path_factory):
    return scratch_checkout(checkout, tmp_path_factory.mktemp("checkout"))


@pytest.fixture(scope="module")
def promoted(workspace):
    """One joins a tasks.py whose tests demand its cases, and one opens a new suite."""
    options = {"seeds": 1, "workspace": workspace}
    write(workspace, {"bench_env/generated_task/notes_gen/defs/SeeTrash.py": SEE_TRASH})
    deed = taskkit.new_task("wechat", family="item", **options).tasks[0]
    with pytest.MonkeyPatch.context() as patch:
        patch.setenv("PYTHONPATH", str(workspace))  # the trial must not import the original
        return [promote("SeeTrash", "notes", **options), promote(deed.id, "by_hand", **options)]


def test_they_take_the_form_of_their_suite(promoted):
    assert [(each.status, each.reason, each.findings) for each in promoted] == [("promoted", None, [])] * 2
    assert promoted[0].file == "bench_env/task/notes/tasks.py"
    assert promoted[1].file.startswith("bench_env/task/by_hand/defs/")


def test_the_registry_loads_them_by_default_and_without_taskkit(workspace, promoted):
    code = "import sys, bench_env; print(*(task.id for task in bench_env.load_tasks()), *sys.modules)"
    loaded = python(workspace, "-c", code).stdout.split()
    assert all(each.id in loaded for each in promoted)
    assert "taskkit" not in loaded


def test_their_tests_and_the_suites_check_of_its_cases_pass(workspace, promoted):
    tests = [*(each.test_file for each in promoted), "bench_env/tests/notes/test_tasks.py"]
    chosen = " or ".join(["matrix_complete", *(each.id.partition(".")[2] for each in promoted)])
    result = python(workspace, "-m", "pytest", "-n0", "-p", "no:taskkit", "-k", chosen, *tests)
    assert result.returncode == 0, result.stdout


@pytest.mark.parametrize(
    ("task", "suite", "message"),
    [
        ("wechat.ReadMyWxid", "clock", "hand-written suite already"),
        ("Later", "notes_gen", "is a generated suite"),
    ],
)
def test_only_a_generated_task_moves_and_only_into_the_benchmark(workspace, task, suite, message):
    write(
        workspace,
        {"bench_env/generated_task/notes_gen/defs/Later.py": SEE_TRASH.replace("SeeTrash", "Later")},
    )
    with pytest.raises(taskkit.TaskkitError, match=message):
        promote(task, suite, workspace=workspace)
