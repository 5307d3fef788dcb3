"""What both stages of set-up share. It runs before anything is installed: standard library only."""

from __future__ import annotations

import fcntl
import subprocess
import sys
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from pathlib import Path

ROOT = Path(__file__).resolve().parents[2]
VENV = ROOT / ".venv"
# Set-up's own files. They lie in the environment, so that removing it starts afresh.
STATE = VENV / "taskkit-setup"

_APT_INSTALL = Path(__file__).resolve().with_name("apt-install")
_LINES_OF_A_FAILURE = 20


class SetupError(Exception):
    def __init__(self, message: str, remedy: str) -> None:
        super().__init__(f"{message}\n  {remedy}")


def say(text: str) -> None:
    print(f"setup: {text}", file=sys.stderr, flush=True)


@contextmanager
def lock() -> Iterator[int]:
    """Wait for any other set-up of this clone. The system frees the lock when its holders die."""
    STATE.mkdir(parents=True, exist_ok=True)
    with (STATE / "lock").open("a") as file:
        try:
            fcntl.flock(file, fcntl.LOCK_EX | fcntl.LOCK_NB)
        except BlockingIOError:
            say("waiting for another set-up to finish")
            fcntl.flock(file, fcntl.LOCK_EX)
        yield file.fileno()


def attempt(*command: str | Path, holding: int | None = None) -> bool:
    """Run a command, showing its output only if it fails. It keeps the lock `holding` if we are killed."""
    result = subprocess.run(
        command,
        cwd=ROOT,
        stdout=subprocess.PIPE,
        stderr=subprocess.STDOUT,
        errors="replace",
        pass_fds=() if holding is None else (holding,),
    )
    if result.returncode < 0:
        raise KeyboardInterrupt
    if result.returncode:
        lines = result.stdout.splitlines()
        if len(lines) > _LINES_OF_A_FAILURE:
            (STATE / "failure.log").write_text(result.stdout, encoding="utf-8")
            lines = [f"(all of it is in {STATE / 'failure.log'})", *lines[-_LINES_OF_A_FAILURE:]]
        sys.stderr.writelines(f"  | {line}\n" for line in lines)
    return result.returncode == 0


def may_use_apt() -> bool:
    return attempt("bash", _APT_INSTALL)


def apt_install(*packages: str) -> bool:
    if not may_use_apt():
        return False
    say(f"installing with apt: {' '.join(packages)}")
    return attempt("bash", _APT_INSTALL, *packages)


def run_stage(stage: Callable[[], None]) -> None:
    try:
        stage()
    except SetupError as error:
        say(f"error: {error}")
        sys.exit(2)
    except OSError as error:
        say(f"error: {error}\n  Check that {ROOT} is writable and the disk is not full.")
        sys.exit(2)
    except KeyboardInterrupt:
        say("interrupted; the next run does it again")
        sys.exit(130)
