"""A command that is interrupted or killed at any point leaves whole files and no process, and resumes."""

import glob
import json
import os
import random
import signal
import subprocess
import sys
import tempfile
import time
from pathlib import Path
from subprocess import DEVNULL, PIPE

import psutil
import pytest

from tests.faults.house import build_house, files_of, outcome_of
from tests.pool.watching import hear_ctrl_c, leaving_no_process

DYING = Path(__file__).with_name("dying.py")
# Its parameter's default is written as a label, which `--fix` mends.
FIXABLE = """\
from taskkit.sdk import CriteriaTask


class {name}(CriteriaTask):
    templates = ["Turn the lamp {{on}}."]
    apps = ["hall"]
    parameters = {{"on": {{"type": "enum", "values": {{"up": True, "down": False}}, "default": "up"}}}}
    criteria = {{"lamp": "{{on}}"}}
"""
# Each with the writes that its own process makes, at the least.
COMMANDS = {
    "crawl": ("crawl hall", 0),
    "generate": ("generate hall --seeds 1 -j1", 15),
    "validate": ("validate --seeds 1 -j1 --probe solution --probe idle --junit report.xml", 3),
    "export": ("export demos -o demos --seeds 1 -j1", 8),
    "lint": ("lint --fix --select TK301", 3),
}
QUICK = ("lint",)


def workspace_for(name, folder):
    build_house(folder)
    for number in range(3 * (name == "lint")):
        (folder / f"tasks/own/defs/Turn{number}.py").write_text(FIXABLE.format(name=f"Turn{number}"))
    return folder


def is_whole(name, content, *versions):
    """Ledgers grow task by task, and a report holds times."""
    if name.endswith("generated.json"):
        return json.loads(content)["version"] == 1
    return content.endswith(b"</testsuites>\n") if name.endswith(".xml") else content in versions


def run_until(end, arguments, folder):
    """Gives what the command wrote to standard error."""
    command = [sys.executable, DYING, *map(str, end), *arguments]
    with (
        leaving_no_process(after_seconds=30) as seen,
        subprocess.Popen(command, cwd=folder, stdout=DEVNULL, stderr=PIPE, text=True) as process,
    ):
        seen.add(psutil.Process(process.pid))  # it may end before the watcher first looks
        try:
            return process.communicate(timeout=120)[1]
        finally:
            process.kill()


@pytest.mark.parametrize(
    "name", [name if name in QUICK else pytest.param(name, marks=pytest.mark.slow) for name in COMMANDS]
)
def test_it_leaves_whole_files_and_no_process_and_resumes(name, tmp_path, run_here, is_slow_run):
    line, writes = COMMANDS[name]
    arguments = [*line.split(), "--format", "json"]
    calm = workspace_for(name, tmp_path / "calm")
    before, began = files_of(calm), time.monotonic()
    expected = outcome_of(run_here(*arguments, cwd=calm), calm)
    seconds, after = time.monotonic() - began, files_of(calm)
    assert expected["status"] == 0

    chance = random.Random(name)
    at_writes = [("SIGKILL", "write", number + 1) for number in range(writes)]
    signals = ("SIGINT", "SIGKILL", "SIGTERM") * 2
    at_times = [(each, "seconds", chance.uniform(0.1, 0.9) * seconds) for each in signals]
    rounds = [[each] for each in (*at_writes, *at_times)] if is_slow_run else []
    rounds.append([chance.choice(at_times), *at_writes[-3:-2]])
    for number, ends in enumerate(rounds):
        folder = workspace_for(name, tmp_path / f"round {number}")
        for end in ends:
            complaints = run_until(end, arguments, folder)
            assert "Traceback" not in complaints, (end, complaints)
            left = files_of(folder)
            assert left.keys() >= before.keys(), end
            for file, content in left.items():
                assert is_whole(file, content, before.get(file), after.get(file)), (end, file)
        assert outcome_of(run_here(*arguments, cwd=folder), folder) == expected, ends


@pytest.mark.slow
def test_a_task_that_was_replaced_but_not_yet_noted_is_still_generated(tmp_path, run_here):
    folder = build_house(tmp_path)
    arguments = ["generate", "hall", "--seeds", "1", "--count", "1", "--format", "json"]
    run_here(*arguments, "--lang", "zh")
    ledger = folder / "tasks/hall/generated.json"
    before_the_kill = ledger.read_bytes()
    expected = outcome_of(run_here(*arguments), folder)
    assert ledger.read_bytes() != before_the_kill
    ledger.write_bytes(before_the_kill)
    assert outcome_of(run_here(*arguments), folder) == expected

    ledger.write_bytes(before_the_kill)
    (folder / "tasks/hall/programs/ToggleLamp.task").unlink()  # it is written last
    assert outcome_of(run_here(*arguments), folder) == expected


@pytest.mark.slow
def test_ctrl_c_of_generate_leaves_no_temporary_folder(tmp_path):
    command = [sys.executable, "-m", "taskkit", "generate", "hall", "-j1"]
    with tempfile.TemporaryDirectory() as temporary:  # a short path, as Chromium needs
        options = {"env": os.environ | {"TMPDIR": temporary}, "stderr": DEVNULL, "preexec_fn": hear_ctrl_c}
        with subprocess.Popen(command, cwd=build_house(tmp_path), **options) as process:
            while process.poll() is None and not glob.glob(f"{temporary}/*/taskkit-draft-*"):  # noqa: PTH207
                time.sleep(0.01)
            process.send_signal(signal.SIGINT)
        assert (process.returncode, list(Path(temporary).iterdir())) == (130, [])


def test_ctrl_c_while_python_builds_a_class_still_exits_with_130(tmp_path):
    (tmp_path / "unlucky.py").write_text(
        "import runpy\n"
        "from taskkit.cli.main import cli\n"
        "cli.main = lambda *_, **__: exec('raise KeyboardInterrupt')\n"
        "runpy.run_module('taskkit', run_name='__main__')\n"
    )
    ended = subprocess.run([sys.executable, "-m", "unlucky"], cwd=tmp_path, capture_output=True, text=True)
    assert (ended.returncode, ended.stderr) == (130, "interrupted\n")
