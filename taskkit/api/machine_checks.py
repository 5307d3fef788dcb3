"""Whether this machine has the programs that taskkit uses."""

from __future__ import annotations

import platform
import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass
from pathlib import Path

from taskkit.base.errors import TaskkitError
from taskkit.phone.chromium import SETTING, find_chromium

_START_SECONDS = 60
_OFFLINE_FLAGS = (
    "--disable-background-networking",
    "--disable-component-update",
    "--disable-quic",
    "--disable-sync",
    "--host-resolver-rules=MAP * ~NOTFOUND",
)


@dataclass(frozen=True)
class Check:
    """One thing that taskkit needs, or can use if it is not `required`."""

    name: str
    ok: bool
    detail: str
    remedy: str | None = None
    required: bool = True

    @classmethod
    def from_error(cls, name: str, error: TaskkitError, *, required: bool = True) -> Check:
        detail = str(TaskkitError(error.message, file=error.file, line=error.line))
        return cls(name, False, detail, error.remedy, required)


def check_python() -> Check:
    # The package does not install on a Python that is too old, so there is only something to report.
    return Check("python", True, f"{platform.python_version()} at {sys.executable}")


def check_chromium() -> Check:
    try:
        program = find_chromium()
        # Playwright's sync API refuses a thread that runs an event loop, as a notebook's does.
        with ThreadPoolExecutor(1) as thread:
            version = thread.submit(_start_chromium, program).result()
    except TaskkitError as error:
        return Check.from_error("chromium", error)
    return Check("chromium", True, f"{version} at {program}")


def _start_chromium(program: Path) -> str:
    from playwright.sync_api import Error, sync_playwright

    try:
        with (
            sync_playwright() as playwright,
            playwright.chromium.launch(
                executable_path=program, args=_OFFLINE_FLAGS, timeout=_START_SECONDS * 1000
            ) as browser,
        ):
            browser.new_page().evaluate("location.href")
            return browser.version
    except Error as error:
        raise TaskkitError(
            f"{program} does not start: {_cause_of_failed_start(error.message)}",
            remedy="If it lacks libraries, run `python -m playwright install-deps chromium` in taskkit's "
            f"Python. Otherwise reinstall it, or set {SETTING} to another Chromium or Chrome.",
        ) from error


def _cause_of_failed_start(log: str) -> str:
    """The browser's last complaint, else Playwright's own first line."""
    lines = log.splitlines()
    complaints = [line.partition("[err]")[2].strip() for line in lines]
    return next(filter(None, reversed(complaints)), lines[0])


def check_graphviz() -> Check:
    if dot := _run("dot", "-V"):
        return Check("graphviz", True, dot.stderr.strip().removeprefix("dot - "), required=False)
    commands = {"darwin": "brew install graphviz", "win32": "winget install Graphviz.Graphviz"}
    return Check(
        "graphviz",
        False,
        "there is no working `dot` on PATH, so graphs cannot be drawn as pictures",
        f"Install Graphviz: `{commands.get(sys.platform, 'sudo apt-get install graphviz')}`.",
        required=False,
    )


def check_cjk_font() -> Check:
    if sys.platform in {"darwin", "win32"}:
        return Check("cjk-font", True, "comes with the system", required=False)
    fonts = _run("fc-list", "--format", "%{family[0]}\n", ":lang=zh-cn")
    if fonts and fonts.stdout:
        return Check("cjk-font", True, min(fonts.stdout.splitlines()), required=False)
    return Check(
        "cjk-font",
        False,
        "no font for Chinese was found, so screenshots show boxes in its place",
        "Install one: `sudo apt-get install fontconfig fonts-noto-cjk`.",
        required=False,
    )


def _run(*command: str) -> subprocess.CompletedProcess[str] | None:
    """None if the program is absent or fails."""
    try:
        return subprocess.run(
            command,
            stdin=subprocess.DEVNULL,
            capture_output=True,
            errors="replace",
            timeout=_START_SECONDS,
            check=True,
        )
    except (OSError, subprocess.SubprocessError):
        return None
