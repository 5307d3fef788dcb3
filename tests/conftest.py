import os
import subprocess
import sys
from contextlib import chdir
from pathlib import Path

import pytest
from hypothesis import settings

from taskkit.cli.main import main

settings.register_profile("seeded", derandomize=True, deadline=None, max_examples=100, database=None)
settings.load_profile("seeded")

PROJECT = Path(__file__).resolve().parent.parent


def pytest_addoption(parser):
    parser.addoption("--slow", action="store_true", help="also run the tests that are too slow for CI")


def pytest_runtest_setup(item):
    if item.get_closest_marker("slow") and not item.config.getoption("--slow"):
        pytest.skip("needs --slow")


@pytest.fixture(scope="session")
def shared():
    """The folder of reference data on MobileGym, where there is one."""
    folder = PROJECT.parent / "shared" / "mobilegym"
    if not folder.is_dir():
        pytest.skip("needs the reference data in ../shared/mobilegym")
    return folder


@pytest.fixture(scope="session")
def checkout():
    """A real MobileGym checkout. Tests must not write into it."""
    folder = os.environ.get("TASKKIT_MOBILEGYM")
    if not folder:
        pytest.skip("set TASKKIT_MOBILEGYM to a MobileGym checkout")
    return Path(folder)


@pytest.fixture
def run(tmp_path):
    """Run the real command, by default in an empty folder."""

    def run_taskkit(*arguments, cwd=tmp_path, env=None):
        return subprocess.run(
            [sys.executable, "-m", "taskkit", *map(str, arguments)],
            cwd=cwd,
            env={**os.environ, **(env or {})},
            capture_output=True,
            encoding="utf-8",
            timeout=300,
        )

    return run_taskkit


@pytest.fixture
def run_here(tmp_path, capfd):
    """As `run`, but in this process, which saves loading taskkit each time. A crash raises."""

    def run_taskkit(*arguments, cwd=tmp_path):
        capfd.readouterr()
        with chdir(cwd), pytest.raises(SystemExit) as ended:
            main([*map(str, arguments)])
        return subprocess.CompletedProcess(arguments, ended.value.code, *capfd.readouterr())

    return run_taskkit


@pytest.fixture(autouse=True)
def digit_limit():
    """The commands that count paths lift the limit for their whole process."""
    digits = sys.get_int_max_str_digits()
    yield
    sys.set_int_max_str_digits(digits)


@pytest.fixture(scope="session")
def is_slow_run(request):
    """Whether --slow was given, for tests that then do more."""
    return request.config.getoption("--slow")


@pytest.fixture(scope="session")
def tool():
    """Run a module such as ruff or pytest in a workspace, and demand that it passes."""

    def run_tool(folder, *arguments):
        command = [sys.executable, "-m", *map(str, arguments)]
        result = subprocess.run(command, cwd=folder, capture_output=True, encoding="utf-8")
        assert result.returncode == 0, result.stdout + result.stderr
        return result.stdout

    return run_tool
