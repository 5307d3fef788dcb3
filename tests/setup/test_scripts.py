"""The real scripts, venv and pip, on a project that installs with no download."""

import json
import shutil
import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import pytest

PYPROJECT = '[build-system]\nrequires = []\nbuild-backend = "tiny_backend"\nbackend-path = ["."]\n'


@pytest.fixture
def call(clone, machine, tmp_path):
    shutil.copy(Path(__file__).with_name("tiny_backend.py"), clone)
    (clone / "pyproject.toml").write_text(PYPROJECT)
    (clone / "constraints.txt").touch()
    (machine.bin / "python3").symlink_to(sys._base_executable)
    for name in ("chromium", "dot", "fc-list"):
        machine.add(name, "echo here")

    def run(*command, **env):
        return subprocess.run(
            command, cwd=tmp_path, env=machine.env | env, input="typed", capture_output=True, encoding="utf-8"
        )

    return run


def test_run_sets_up_once_and_follows_changes(clone, call, tmp_path):
    run = clone / "scripts/run"
    with ThreadPoolExecutor() as threads:
        together = list(threads.map(lambda _: call(run, "graph", "two words"), range(2)))
    for result in together:
        assert result.returncode == 7, result.stderr
        assert json.loads(result.stdout) == [str(tmp_path.resolve()), ["graph", "two words"], "typed"]
    assert sum("installing taskkit[mobilegym]" in result.stderr for result in together) == 1

    (clone / "pyproject.toml").touch()
    (tmp_path / "link").symlink_to(run.relative_to(tmp_path.resolve()))
    again = call("./link", LC_ALL="C")
    assert (again.returncode, again.stderr) == (7, "")

    failed = call(clone / "scripts/setup", "--dev", BUILD="fails")
    assert (failed.returncode, failed.stdout) == (2, "")
    assert "the build failed" in failed.stderr
    assert call(run).stderr == ""

    (clone / "constraints.txt").write_text("gui-taskkit==2\n")
    repinned = call(run)
    assert repinned.returncode == 7
    assert "constraints.txt did not install" in repinned.stderr
    assert "making" not in repinned.stderr


@pytest.mark.slow
def test_interrupted_set_up_is_redone_and_so_is_a_moved_clone(clone, call):
    assert call(clone / "scripts/run", BUILD="killed").returncode == 130
    (clone / ".venv/half-written").touch()
    assert call(clone / "scripts/run").returncode == 7
    assert not (clone / ".venv/half-written").exists()

    moved = clone.rename(clone.with_name("moved"))
    assert call(moved / "scripts/run").returncode == 7


@pytest.mark.slow
def test_test_runs_every_check_and_names_those_that_fail(clone, call, machine, program):
    assert "taskkit[dev,mobilegym]" in call(clone / "scripts/setup", "--dev").stderr
    assert call(clone / "scripts/run").stderr == ""
    for tool in ("ruff", "mypy", "lint-imports", "taskkit"):
        program(clone / ".venv/bin" / tool, f'echo {tool} "$@"')
    (clone / "scripts/schemas.py").write_text("import sys; print('schemas', *sys.argv[1:])")
    (clone / "scripts/reference_docs.py").write_text("import sys; print('rule docs', *sys.argv[1:])")
    (clone / "pytest.py").write_text("import sys; print('pytest', sys.argv[1:])")

    passed = call(clone / "scripts/test", "-k", "a or b")
    assert passed.returncode == 0
    lines = passed.stdout.splitlines()
    lines.remove("mypy")  # it runs beside the others
    assert lines == [
        "ruff check",
        "ruff format --check",
        "lint-imports",
        "schemas --check",
        "rule docs --check",
        "taskkit lint apps_nav --profile mobilegym",
        "pytest ['-n', '2', '--dist', 'loadfile', '--no-loadscope-reorder', '-k', 'a or b']",
    ]

    program(clone / ".venv/bin/mypy", "exit 1")
    failed = call(clone / "scripts/test")
    assert failed.returncode == 1
    assert "pytest" in failed.stdout
    assert failed.stderr.endswith("Failed:\n  mypy\n")


def test_a_venv_of_the_user_is_never_emptied(clone, call):
    notes = clone / ".venv/notes.txt"
    notes.parent.mkdir()
    notes.touch()
    refused = call(clone / "scripts/run")
    assert refused.returncode == 2
    assert "Remove or rename it" in refused.stderr
    assert notes.exists()


@pytest.mark.slow
def test_a_working_venv_of_the_user_is_installed_into(clone, call):
    subprocess.run([sys.executable, "-m", "venv", "--without-pip", clone / ".venv"], check=True)
    notes = clone / ".venv/notes.txt"
    notes.touch()
    assert call(clone / "scripts/run").returncode == 7
    assert notes.exists()


@pytest.mark.slow
def test_python_is_too_old(clone, call, machine):
    (machine.bin / "python3").unlink()
    machine.add("python3", "exit 1")
    machine.become("guest")
    result = call(clone / "scripts/run")
    assert (result.returncode, result.stdout) == (2, "")
    assert "needs Python 3.11 or later" in result.stderr
    assert not (clone / ".venv").exists()

    machine.become("root")
    machine.offer("python3.11", "python3.11", f'exec "{sys._base_executable}" "$@"')
    result = call(clone / "scripts/run")
    assert result.returncode == 7
    assert "chatter" not in result.stdout


@pytest.mark.parametrize("user", [pytest.param("root", marks=pytest.mark.slow), "guest"])
def test_python_lacks_the_venv_module(clone, call, machine, user):
    package = "python{}.{}-venv".format(*sys.version_info)
    machine.become(user)
    machine.offer(package, "marker")
    stage = clone / "scripts/bootstrap"
    without_ensurepip = (
        f"import runpy, sys; sys.modules['ensurepip'] = None; sys.path.insert(0, {str(stage)!r});"
        "runpy.run_module('environment', run_name='__main__')"
    )
    result = call(sys._base_executable, "-c", without_ensurepip, "mobilegym", BUILD="killed")
    assert (machine.bin / "marker").exists() == (user == "root")
    assert (f"sudo apt-get install {package}" in result.stderr) == (user == "guest")


def test_wrong_python_setting_is_not_skipped(clone, call):
    result = call(clone / "scripts/run", TASKKIT_PYTHON="/no/such/python")
    assert result.returncode == 2
    assert "TASKKIT_PYTHON names /no/such/python" in result.stderr
