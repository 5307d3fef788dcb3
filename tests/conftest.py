import os
import subprocess
import sys
from pathlib import Path

import pytest
from hypothesis import settings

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
