"""The fixtures, as a user's tests would use them."""

import re
import shutil
from pathlib import Path

import pytest

from benchmarks.bench_env_replay import scratch_checkout
from tests.docs.manual import section
from tests.promotion.workspaces import copy_of_examples, write

HERE = Path(__file__).parent
MISTAKES = """
    def test_a_wrong_step(taskkit_phone):
        taskkit_phone.open("clock")
        taskkit_phone.take("tab.setings")
"""


@pytest.fixture(scope="module")
def output(tmp_path_factory, run_pytest):
    folder = copy_of_examples(tmp_path_factory.mktemp("任务 集"))
    manual = section("docs/ci.md", "pytest")
    examples = "\n\n".join(re.findall(r"```python\n(.*?)```", manual, re.DOTALL))
    tests = {"__init__.py": "", "test_manual.py": examples, "test_mistakes.py": MISTAKES}
    write(folder / "tasks/examples/tests", tests)
    shutil.copy(HERE / "on_the_bundled_phone.py", folder / "tasks/examples/tests/test_own.py")
    return run_pytest(
        folder / "tasks", "-p", "no:asyncio", "-p", "no:hypothesispytest", "-rA", "-W", "error"
    )[1]


def test_a_users_tests_and_those_of_the_manual_pass(output):
    assert re.findall(r"^(?:FAILED|ERROR) \S+::(\w+)", output, re.MULTILINE) == ["test_a_wrong_step"], output
    assert "PASSED examples/tests/test_manual.py" in output
    assert output.count("PASSED examples/tests/test_own.py") == 7


def test_a_step_that_cannot_be_taken_fails_at_the_users_line(output):
    assert "Nearest on offer: tab.settings" in output
    assert "test_mistakes.py:3: Failed" in output


def test_beside_a_checkouts_own_conftest(checkout, tmp_path, run_pytest):
    folder = scratch_checkout(checkout, tmp_path)
    shutil.copy(HERE / "in_a_checkout.py", folder / "bench_env/tests/test_own.py")
    proofs = ("--taskkit-proofs", "--taskkit-select=wechat.OpenBlacklist", "--taskkit-seeds=1")
    status, text = run_pytest(folder, "bench_env/tests/test_own.py", "-n1", *proofs)
    assert (status, "4 passed" in text) == (0, True), text
