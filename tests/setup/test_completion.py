import os
import shutil
import subprocess
import sys
from pathlib import Path

import pytest
from click.shell_completion import ShellComplete

from taskkit.cli.main import cli
from tests.faults.house import build_house


@pytest.fixture
def house(tmp_path, monkeypatch):
    build_house(tmp_path)
    (tmp_path / "tasks/own/defs/Trap.py").write_text("open('ran', 'w')\n")
    monkeypatch.chdir(tmp_path)
    return tmp_path


@pytest.mark.parametrize(
    ("line", "offered"),
    [
        ("val", ["validate"]),
        ("crawl ha", ["hall"]),
        ("validate own", ["own", "own.Fan", "own.Lamp"]),
        ("validate --probe wrong", ["wrong-answer", "wrong-target"]),
        ("validate --no-b", ["--no-browser"]),
        ("lint --select TK41", ["TK410"]),
        ("nonsense x", []),
    ],
)
def test_what_is_offered(line, offered, house):
    *words, typed = line.split()
    found = ShellComplete(cli, {}, "taskkit", "_TASKKIT_COMPLETE").get_completions(words, typed)
    assert [item.value for item in found][: len(offered) or None] == offered
    assert not (house / "ran").exists()


SCRIPTS = {
    "bash": 'eval "$(taskkit completion bash)"; COMP_WORDS=(taskkit crawl ha); COMP_CWORD=2; '
    '_taskkit_completion taskkit; echo "${COMPREPLY[@]}"',
    "fish": "taskkit completion fish | source; complete -C 'taskkit crawl ha'",
}


@pytest.mark.parametrize("shell", SCRIPTS)
def test_in_a_real_shell(shell, house):
    if not shutil.which(shell):
        pytest.skip(f"needs {shell}")
    path = f"{Path(sys.executable).parent}{os.pathsep}{os.environ['PATH']}"
    env = os.environ | {"PATH": path, "HOME": str(house)}
    assert subprocess.check_output([shell, "-c", SCRIPTS[shell]], env=env, text=True).split() == ["hall"]
