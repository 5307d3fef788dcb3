"""Second stage of set-up, run in .venv: get Chromium, Graphviz and a CJK font.

Whatever stays missing is a warning, because `doctor` and the static commands work without it.
"""

from __future__ import annotations

import os
import sys

from steps import STATE, apt_install, attempt, lock, may_use_apt, run_stage, say

from taskkit.api.machine_checks import check_cjk_font, check_graphviz
from taskkit.base.errors import TaskkitError
from taskkit.phone.chromium import INSTALL_REMEDY, SETTING, find_chromium

OPTIONAL = {check_graphviz: ["graphviz"], check_cjk_font: ["fontconfig", "fonts-noto-cjk"]}
OPTIONAL_TRIED = STATE / "optional-programs-tried"


def set_up(*, retry: bool) -> None:
    if not retry and OPTIONAL_TRIED.exists() and not _needs_chromium():
        return
    with lock():
        checks = list(OPTIONAL) if retry or not OPTIONAL_TRIED.exists() else []
        packages = ["chromium"] if _needs_chromium() else []
        packages += [package for check in checks if not check().ok for package in OPTIONAL[check]]
        if packages:
            apt_install(*packages)
        if _needs_chromium():
            _install_with_playwright()
        if _needs_chromium():
            say(f"warning: Chromium could not be installed; no task can be proven.\n  {INSTALL_REMEDY}")
        for result in (check() for check in checks):
            if not result.ok:
                say(f"warning: {result.name}: {result.detail}\n  {result.remedy}")
        OPTIONAL_TRIED.touch()


def _needs_chromium() -> bool:
    if os.environ.get(SETTING):  # another browser would not mend a wrong setting, which taskkit reports
        return False
    try:
        find_chromium()
    except TaskkitError:
        return True
    return False


def _install_with_playwright() -> None:
    say("downloading Chromium with Playwright")
    playwright = (sys.executable, "-m", "playwright")
    if attempt(*playwright, "install", "chromium") and may_use_apt():
        say("installing the libraries that it needs with apt")
        attempt(*playwright, "install-deps", "chromium")


if __name__ == "__main__":
    run_stage(lambda: set_up(retry="--retry" in sys.argv))
