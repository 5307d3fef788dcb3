"""The pytest plugin. Every run of pytest loads it, so all else is imported only when it is used."""

from __future__ import annotations

from collections.abc import Iterator
from contextlib import closing, contextmanager
from typing import TYPE_CHECKING

import pytest

if TYPE_CHECKING:
    from pathlib import Path

    from taskkit.pytest_plugin.inputs import JudgeInputs
    from taskkit.pytest_plugin.phone import FixturePhone
    from taskkit.workspace.layout import Layout


def pytest_addoption(parser: pytest.Parser) -> None:
    group = parser.getgroup("taskkit", "taskkit: tasks for mobile GUI agents")
    group.addoption("--taskkit-proofs", action="store_true", help="Collect each task's proof as a test.")
    group.addoption(
        "--taskkit-select",
        action="append",
        metavar="SELECTOR",
        help="Prove only this task, suite, glob, file or split. May be repeated.",
    )
    group.addoption("--taskkit-seeds", type=int, metavar="N", help="Prove on the seeds 0 to N-1 (default 5).")
    group.addoption("--taskkit-no-cache", action="store_true", help="Prove every task anew.")
    group.addoption(
        "--taskkit-workspace", metavar="DIR", help="The workspace of the proofs and the fixtures."
    )
    group.addoption("--taskkit-url", metavar="URL", help="Use the simulator that runs here.")
    parser.addini("taskkit_workspace", "The workspace of the proofs and the fixtures, from the rootdir.")


def pytest_configure(config: pytest.Config) -> None:
    config.addinivalue_line("markers", "taskkit_proof: a task's proof, collected by --taskkit-proofs")
    if config.getoption("help", False):
        return
    if config.getoption("taskkit_proofs"):
        from taskkit.pytest_plugin.proofs import Proofs

        config.pluginmanager.register(Proofs(config), "taskkit-proofs")
        return
    for option in ("--taskkit-select", "--taskkit-seeds", "--taskkit-no-cache"):
        if config.getoption(option) not in (None, False):
            raise pytest.UsageError(f"{option} is about proofs. Give --taskkit-proofs too.")


@pytest.fixture(scope="session")
def taskkit_workspace(pytestconfig: pytest.Config) -> Path:
    """The folder of the workspace that the other fixtures use. A conftest may override it."""
    from taskkit.pytest_plugin.settings import layout_of

    with _without_traceback():
        return layout_of(pytestconfig).root


@pytest.fixture(scope="session")
def _taskkit_browser(pytestconfig: pytest.Config, taskkit_workspace: Path) -> Iterator[FixturePhone]:
    from taskkit.pytest_plugin.phone import FixturePhone

    with closing(FixturePhone(_layout(taskkit_workspace), pytestconfig.getoption("taskkit_url"))) as phone:
        yield phone


@pytest.fixture
def taskkit_phone(_taskkit_browser: FixturePhone) -> FixturePhone:
    """A pristine phone on its home screen: open, take, read, set_state, start, judge, screenshot."""
    with _without_traceback():
        _taskkit_browser.reset()
    return _taskkit_browser


@pytest.fixture(scope="session")
def taskkit_inputs(pytestconfig: pytest.Config, taskkit_workspace: Path) -> Iterator[JudgeInputs]:
    """Inputs for a judge: build, solved, idle; and judge, which takes one as the runner does."""
    from taskkit.pytest_plugin.inputs import JudgeInputs

    with closing(JudgeInputs(_layout(taskkit_workspace), pytestconfig.getoption("taskkit_url"))) as inputs:
        yield inputs


def _layout(workspace: Path) -> Layout:
    from taskkit.workspace.layout import find_layout

    with _without_traceback():
        return find_layout(workspace)


@contextmanager
def _without_traceback() -> Iterator[None]:
    from taskkit.base.errors import TaskkitError
    from taskkit.base.terminal import plain

    try:
        yield
    except TaskkitError as error:
        raise pytest.fail.Exception(plain(str(error)), pytrace=False) from None
