"""A copy of the workspace's tasks and tests, in which a move is tried before it is made."""

from __future__ import annotations

import os
import shutil
import subprocess
import sys
import tempfile
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from dataclasses import dataclass, replace
from importlib.util import find_spec
from pathlib import Path
from xml.etree import ElementTree

from taskkit.base.errors import TaskkitError
from taskkit.workspace.layout import Layout
from taskkit.workspace.suite_layout import SuiteLayout

TESTS_SECONDS = 900
_SHOWN_CHARACTERS = 600
_OFFLINE = "not live and not taskkit_proof"


@dataclass(frozen=True)
class TestRun:
    passed: set[str]
    failed: dict[str, str]
    """With the reason. A file that cannot be collected counts as a test."""


@contextmanager
def trial_copy(suites: SuiteLayout) -> Iterator[Layout]:
    """Whatever is not copied is linked, so that the apps and the settings are the same."""
    layout = suites.layout
    with tempfile.TemporaryDirectory(prefix="taskkit-promote-") as scratch:
        root = Path(scratch).resolve()
        try:
            for entry in layout.root.iterdir():
                if entry in suites.code_folders and entry.is_dir():
                    _copy(entry, root / entry.name)
                elif entry.name != ".pytest_cache":
                    (root / entry.name).symlink_to(entry, target_is_directory=entry.is_dir())
        except OSError as error:
            raise TaskkitError(
                f"cannot copy the workspace to try the move: {error}",
                remedy="Check the permissions, and that the temporary folder has room and allows links.",
            ) from error
        yield replace(layout, root=root)


def _copy(folder: Path, place: Path) -> None:
    def ignored(parent: str, names: list[str]) -> list[str]:
        return [name for name in names if name == "__pycache__" or not Path(parent, name).exists()]

    shutil.copytree(folder, place, ignore=ignored, copy_function=shutil.copyfile)
    for inner, _, _ in os.walk(place):
        Path(inner).chmod(0o700)


def can_run_tests() -> bool:
    return find_spec("pytest") is not None


def run_tests(root: Path, paths: Sequence[str]) -> TestRun:
    """Those marked `live` are left out, since they need a simulator of the user's."""
    present = [path for path in dict.fromkeys(paths) if (root / path).exists()]
    present = [path for path in present if not any(path.startswith(f"{other}/") for other in present)]
    if not present:
        return TestRun(set(), {})
    with tempfile.TemporaryDirectory(prefix="taskkit-tests-") as scratch:
        report = Path(scratch, "report.xml")
        command = [sys.executable, "-B", "-m", "pytest", "-q", "-m", _OFFLINE, f"--junit-xml={report}"]
        command += ["--continue-on-collection-errors", "--maxfail=0", "-o", f"cache_dir={scratch}"]
        command += ["-n0"] if find_spec("xdist") else []
        environment = {name: value for name, value in os.environ.items() if not name.startswith("PYTEST_")}
        try:
            result = subprocess.run(
                [*command, *present],
                cwd=root,
                env=environment,
                stdin=subprocess.DEVNULL,
                capture_output=True,
                timeout=TESTS_SECONDS,
                check=False,
            )
        except subprocess.TimeoutExpired:
            raise TaskkitError(
                f"the suite's tests did not end within {TESTS_SECONDS} seconds, so nothing was moved",
                remedy="Mark those that need a simulator with pytest.mark.live.",
            ) from None
        if not report.is_file() or result.returncode not in (0, 1, 5):
            output = (result.stderr or result.stdout).decode(errors="replace").replace(f"{root}{os.sep}", "")
            raise TaskkitError(
                f"pytest cannot run the tests, so nothing was moved:\n{output.strip()[-_SHOWN_CHARACTERS:]}",
                remedy=f"Make `python -m pytest {present[0]}` run.",
            )
        return _read(report)


def _read(report: Path) -> TestRun:
    passed, failed = set(), {}
    for test in ElementTree.parse(report).iter("testcase"):
        name = "::".join(filter(None, (test.get("classname"), test.get("name"))))
        if (problem := next((each for each in test if each.tag in ("failure", "error")), None)) is not None:
            said = [line[1:].strip() for line in (problem.text or "").split("\n") if line.startswith("E ")]
            failed[name] = (said[0] if said else problem.get("message", ""))[:_SHOWN_CHARACTERS]
        elif test.find("skipped") is None:
            passed.add(name)
    return TestRun(passed, failed)
