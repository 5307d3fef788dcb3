"""First stage of set-up: make .venv and install the project in it, with the extras given as `a,b`."""

from __future__ import annotations

import hashlib
import json
import os
import shutil
import sys
from importlib.util import find_spec
from pathlib import Path
from typing import Any

from steps import ROOT, STATE, VENV, SetupError, apt_install, attempt, lock, run_stage, say

PYTHON = VENV / "bin" / "python"
# Present only while the environment is whole: it goes before pip starts, and comes back when pip is done.
STAMP = STATE / "installed.json"
STAMP_VERSION = 1
# Present if set-up made the environment. One that the user made is installed into, but never emptied.
OWNED = STATE / "made-by-setup"


def set_up(extras: set[str]) -> None:
    if _is_current(_read_stamp(), extras):
        return
    with lock() as held:
        stamp = _read_stamp()
        if _is_current(stamp, extras):
            return
        if all(entry == STATE for entry in VENV.iterdir()):
            OWNED.touch()
        STAMP.unlink(missing_ok=True)
        reusable = _is_in_place(stamp)
        if not reusable:
            (_create if OWNED.exists() else _adopt)(held)
        extras = extras | set(stamp.get("extras", ()))
        if not _install(extras, held):
            if reusable:
                _write_stamp(stamp)  # pip undoes a failed install, so what worked before still works
            raise SetupError(
                "pip could not install taskkit", "Check the network and pip's index, then run this again."
            )
        _link_source_by_relative_path()
        _compile(held)
        _write_stamp({**_place(), "inputs": _digest_of_inputs(), "extras": sorted(extras)})


def _place() -> dict[str, object]:
    return {"version": STAMP_VERSION, "root": str(ROOT), "python": str(Path(sys.executable).resolve())}


def _digest_of_inputs() -> str:
    contents = [(ROOT / name).read_bytes() for name in ("pyproject.toml", "constraints.txt")]
    return hashlib.sha256(b"\0".join(contents)).hexdigest()


def _is_in_place(stamp: dict[str, Any]) -> bool:
    """An environment holds absolute paths, so it does not survive a move of the clone or of Python."""
    return _place().items() <= stamp.items() and PYTHON.exists() and PYTHON.with_name("taskkit").exists()


def _is_current(stamp: dict[str, Any], extras: set[str]) -> bool:
    return _is_in_place(stamp) and stamp["inputs"] == _digest_of_inputs() and extras <= set(stamp["extras"])


def _read_stamp() -> dict[str, Any]:
    try:
        return dict(json.loads(STAMP.read_bytes()))
    except (OSError, TypeError, ValueError):  # absent or half written
        return {}


def _write_stamp(stamp: dict[str, Any]) -> None:
    STAMP.write_text(json.dumps(stamp, indent=2) + "\n")


def _create(held: int) -> None:
    # Debian and Ubuntu ship ensurepip, which venv needs, as a package of its own.
    package = f"python{sys.version_info.major}.{sys.version_info.minor}-venv"
    if not (find_spec("venv") and find_spec("ensurepip")) and not apt_install(package):
        raise SetupError(
            f"{sys.executable} cannot make a virtual environment",
            f"Run `sudo apt-get install {package}`, or set TASKKIT_PYTHON to another Python.",
        )
    say(f"making {VENV} with Python {sys.version.split()[0]}")
    for entry in set(VENV.iterdir()) - {STATE}:
        if entry.is_dir() and not entry.is_symlink():
            shutil.rmtree(entry)
        else:
            entry.unlink()
    if not attempt(sys.executable, "-I", "-m", "venv", VENV, holding=held):
        raise SetupError(
            f"could not make {VENV}", "Mend the cause above, or set TASKKIT_PYTHON to another Python."
        )


def _adopt(held: int) -> None:
    same_python = PYTHON.exists() and PYTHON.resolve() == Path(sys.executable).resolve()
    if not (same_python and attempt(PYTHON, "-I", "-m", "ensurepip", holding=held)):
        raise SetupError(
            f"{VENV} was not made by this set-up, and is not a working environment of {sys.executable}",
            "Remove or rename it, then run this again.",
        )


def _install(extras: set[str], held: int) -> bool:
    names = ",".join(sorted(extras))
    pip: list[str | Path] = [PYTHON, "-I", "-m", "pip", "install", "--quiet", "--disable-pip-version-check"]
    pip += ["--no-input", "--no-user", "--no-compile", "--editable", f".[{names}]"]
    say(f"installing taskkit[{names}]; this can take a few minutes")
    # Wheels only, so that a Python newer than the pins fails at once and compiles nothing.
    if attempt(*pip, "--constraint", "constraints.txt", "--only-binary", ":all:", holding=held):
        return True
    say("warning: the versions in constraints.txt did not install; trying the newest that fit")
    return attempt(*pip, "--prefer-binary", holding=held)


def _compile(held: int) -> None:
    """On every core, where pip uses one. As with pip, a file that does not compile is passed over."""
    attempt(PYTHON, "-I", "-m", "compileall", "-qq", "-j", "0", VENV / "lib", holding=held)


def _link_source_by_relative_path() -> None:
    """Older Pythons decode .pth files by the locale, and do not start if they cannot."""
    for link in VENV.glob("lib/python*/site-packages/*taskkit*.pth"):
        link.write_text(os.path.relpath(ROOT, link.parent) + "\n")


if __name__ == "__main__":
    run_stage(lambda: set_up(set(sys.argv[1].split(","))))
