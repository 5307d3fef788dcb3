"""Finding a Chromium to drive. Only files are read: nothing is started."""

from __future__ import annotations

import os
import shutil
import sys
from collections.abc import Iterator
from importlib.util import find_spec
from pathlib import Path

from taskkit.base.errors import TaskkitError

SETTING = "TASKKIT_CHROMIUM"
INSTALL_REMEDY = (
    "Install Chrome, or Chromium with `sudo apt-get install chromium` (Debian) or "
    "`python -m playwright install --with-deps chromium` (in taskkit's Python), "
    f"or set {SETTING} to its path."
)

_COMMANDS = (
    "chromium",
    "chromium-browser",
    "google-chrome",
    "google-chrome-stable",
    "chrome",
    "microsoft-edge",
    "microsoft-edge-stable",
    "msedge",
)
_LINUX_FOLDER = Path("/opt")
_LINUX_BROWSERS = ("google/chrome/chrome", "microsoft/msedge/msedge")
_MAC_FOLDER = Path("/Applications")
_MAC_BROWSERS = ("Google Chrome", "Chromium", "Microsoft Edge")
_WINDOWS_FOLDERS = ("LOCALAPPDATA", "PROGRAMFILES", "PROGRAMFILES(X86)")
_WINDOWS_BROWSERS = (
    "Google/Chrome/Application/chrome.exe",
    "Chromium/Application/chrome.exe",
    "Microsoft/Edge/Application/msedge.exe",
)
# Relative to one downloaded revision. The names vary with the platform and with Playwright's version.
_PLAYWRIGHT_PROGRAMS = (
    "chrome-*/chrome",
    "chrome-*/chrome.exe",
    "chrome-*/*.app/Contents/MacOS/*",
    "chrome-*/chrome-headless-shell",
    "chrome-*/chrome-headless-shell.exe",
    "chrome-*/headless_shell",
    "chrome-*/headless_shell.exe",
)
_SNAP = Path("/snap/bin/chromium")


def find_chromium() -> Path:
    """The browser to use: the setting, else one on PATH, an installed Chrome or Edge, or Playwright's own."""
    if setting := os.environ.get(SETTING):
        return _from_setting(setting)
    for candidates in (_on_path, _installed, _downloaded):
        for program in candidates():
            if _is_program(program) and not _is_snap(program):
                return program.absolute()
    # A snap comes last: it is confined, and does not start in most containers.
    if _is_program(_SNAP):
        return _SNAP
    raise TaskkitError("no Chromium or Chrome was found", remedy=INSTALL_REMEDY)


def _from_setting(setting: str) -> Path:
    name = _expand_home(setting)
    program = Path(shutil.which(name) or name)
    if _is_program(program):
        return program.absolute()
    if not os.access(program, os.F_OK):
        fault = "does not exist"
    else:
        fault = "is a folder" if program.is_dir() else "is not executable"
    raise TaskkitError(
        f"{SETTING} names {setting}, which {fault}",
        remedy="Set it to the browser's program file, or unset it to let taskkit search.",
    )


def _is_program(path: Path) -> bool:
    return os.access(path, os.X_OK) and path.is_file()


def _is_snap(program: Path) -> bool:
    """Ubuntu's `chromium-browser` is a script that hands over to the snap, installed or not."""
    if program.resolve().name == "snap":
        return True
    try:
        with program.open("rb") as stream:
            head = stream.read(4096)
    except OSError:
        return False
    return head.startswith(b"#!") and b"/snap/bin/chromium" in head


def _on_path() -> Iterator[Path]:
    for command in _COMMANDS:
        for folder in filter(None, os.get_exec_path()):
            if found := shutil.which(command, path=folder):
                yield Path(found)


def _installed() -> list[Path]:
    platform: str = sys.platform
    if platform == "darwin":
        folders = [_MAC_FOLDER, Path(_expand_home("~/Applications"))]
        programs = [f"{name}.app/Contents/MacOS/{name}" for name in _MAC_BROWSERS]
    elif platform == "win32":
        folders = [Path(os.environ[name]) for name in _WINDOWS_FOLDERS if os.environ.get(name)]
        programs = list(_WINDOWS_BROWSERS)
    else:
        folders, programs = [_LINUX_FOLDER], list(_LINUX_BROWSERS)
    return [folder / program for program in programs for folder in folders]


def _downloaded() -> Iterator[Path]:
    """Playwright's browsers, newest first. Asking Playwright itself would mean starting Node."""
    for kind in ("chromium", "chromium_headless_shell"):
        finished = [marker.parent for marker in _playwright_folder().glob(f"{kind}-*/INSTALLATION_COMPLETE")]
        for revision in sorted(finished, key=lambda folder: (len(folder.name), folder.name), reverse=True):
            for pattern in _PLAYWRIGHT_PROGRAMS:
                yield from sorted(revision.glob(pattern))


def _playwright_folder() -> Path:
    setting = os.environ.get("PLAYWRIGHT_BROWSERS_PATH")
    if setting == "0" and (package := find_spec("playwright")) and package.origin:
        return Path(package.origin).parent / "driver" / "package" / ".local-browsers"
    if setting:
        return Path(setting)
    platform: str = sys.platform
    if platform == "darwin":
        caches = _expand_home("~/Library/Caches")
    elif platform == "win32":
        caches = os.environ.get("LOCALAPPDATA") or _expand_home("~/AppData/Local")
    else:
        caches = os.environ.get("XDG_CACHE_HOME") or _expand_home("~/.cache")
    return Path(caches, "ms-playwright")


def _expand_home(path: str) -> str:
    # pathlib raises where the user has no name, as in many containers.
    return os.path.expanduser(path)  # noqa: PTH111
