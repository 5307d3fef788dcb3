import shutil
from pathlib import Path

import pytest

PROJECT = Path(__file__).resolve().parents[2]


@pytest.fixture
def program():
    """Write a stand-in executable: a shell script with the given body."""

    def write(path, body=""):
        path.parent.mkdir(parents=True, exist_ok=True)
        path.write_text(f"#!/bin/sh\n{body}\n", encoding="utf-8")
        path.chmod(0o755)
        return path

    return write


@pytest.fixture
def clone(tmp_path):
    """The real scripts and source, at an awkward path."""
    root = tmp_path.resolve() / "my 任务 clone"
    for folder in ("scripts", "taskkit"):
        shutil.copytree(PROJECT / folder, root / folder, ignore=shutil.ignore_patterns("__pycache__"))
    return root


class Machine:
    """A PATH of its own, on which apt-get, sudo and Playwright only record their calls and make files."""

    def __init__(self, folder, program):
        self.bin, self.packages, self.log = folder / "bin", folder / "packages", folder / "calls.log"
        self._program = program
        self.env = {
            "PATH": str(self.bin),
            "HOME": str(folder),
            "LANG": "C.UTF-8",
            "PIP_NO_INDEX": "1",
            "PLAYWRIGHT_BROWSERS_PATH": str(folder / "browsers"),
        }
        self.add("apt-cache", f'test -d "{self.packages}/$2" && echo "Package: $2"')
        self.add(
            "apt-get",
            f'echo "apt-get $*" >> "{self.log}"; echo "chatter of apt"\n'
            f'for name; do cp "{self.packages}/$name"/* "{self.bin}" 2>/dev/null; done; true',
        )
        self.become("root")
        for tool in ("bash", "cp", "dirname", "env", "grep", "readlink", "true"):
            (self.bin / tool).symlink_to(shutil.which(tool))
        self.log.touch()

    def add(self, name, body=""):
        return self._program(self.bin / name, body)

    def offer(self, package, name, body=""):
        """Let apt have a package that installs the program `name`."""
        self._program(self.packages / package / name, body)

    def become(self, user):
        self.add("id", "echo 0" if user == "root" else "echo 1000")
        action = 'shift; exec "$@"' if user == "sudoer" else "exit 1"
        self.add("sudo", f'echo "sudo $*" >> "{self.log}"; {action}')

    def calls(self, start=""):
        return [line for line in self.log.read_text().splitlines() if line.startswith(start)]


@pytest.fixture
def machine(tmp_path, program):
    return Machine(tmp_path / "machine", program)
