"""The stage of set-up that gets Chromium, Graphviz and a font, on a machine made of stand-ins."""

import subprocess
import sys
from pathlib import Path

import pytest

pytestmark = pytest.mark.skipif(
    sys.platform != "linux"
    or any(
        map(Path.exists, map(Path, ("/opt/google/chrome", "/opt/microsoft/msedge", "/snap/bin/chromium")))
    ),
    reason="needs Linux with no browser in a fixed place, which PATH cannot hide",
)

PLAYWRIGHT = """
import os, pathlib, sys
with open({log!r}, "a") as log:
    print("playwright", *sys.argv[1:], file=log)
if os.environ.get("OFFLINE"):
    sys.exit("the download failed")
revision = pathlib.Path(os.environ["PLAYWRIGHT_BROWSERS_PATH"], "chromium-1")
(revision / "chrome-linux64").mkdir(parents=True, exist_ok=True)
(revision / "chrome-linux64/chrome").touch(0o755)
(revision / "INSTALLATION_COMPLETE").touch()
"""


@pytest.fixture
def set_up(clone, machine):
    (clone / "playwright.py").write_text(PLAYWRIGHT.format(log=str(machine.log)))
    machine.offer("graphviz", "dot")
    machine.offer("fonts-noto-cjk", "fc-list", "echo Some CJK")

    def run(*arguments, **env):
        result = subprocess.run(
            [sys.executable, clone / "scripts/bootstrap/programs.py", *arguments],
            env={**machine.env, "PYTHONPATH": str(clone), **env},
            capture_output=True,
            encoding="utf-8",
        )
        assert (result.returncode, result.stdout) == (0, ""), result.stderr
        return result.stderr

    return run


@pytest.mark.parametrize("user", ["root", "sudoer"])
def test_apt_installs_everything_once(machine, set_up, user):
    machine.become(user)
    machine.offer("chromium", "chromium")
    assert "warning" not in set_up()
    assert machine.calls("apt-get")[-1].endswith(" chromium graphviz fonts-noto-cjk")
    assert bool(machine.calls("sudo")) == (user == "sudoer")
    assert machine.calls("sudo") == machine.calls("sudo -n ")
    assert machine.calls("playwright") == []

    calls = machine.calls()
    assert set_up() == ""
    assert machine.calls() == calls


def test_nothing_is_installed_on_a_complete_machine(machine, set_up):
    for name in ("chromium", "dot", "fc-list"):
        machine.add(name, "echo here")
    assert set_up("--retry") == ""
    assert machine.calls() == []


def test_without_rights_playwright_gets_the_browser_and_the_rest_are_warnings(machine, set_up):
    machine.become("guest")
    said = set_up()
    assert machine.calls("apt-get") == []
    assert machine.calls("playwright") == ["playwright install chromium"]
    assert "apt-get install graphviz" in said
    assert "fonts-noto-cjk" in said
    assert set_up() == ""

    machine.become("sudoer")
    assert "warning" not in set_up("--retry")
    assert (machine.bin / "dot").exists()


def test_where_apt_has_only_a_snap_stub(machine, set_up):
    machine.add("chromium-browser", "exec /snap/bin/chromium")
    assert "warning" not in set_up()
    assert not any("chromium" in call for call in machine.calls("apt-get"))
    assert machine.calls("playwright") == ["playwright install chromium", "playwright install-deps chromium"]


def test_vanished_browser_is_installed_again(machine, set_up):
    machine.offer("chromium", "chromium")
    set_up()
    (machine.bin / "chromium").unlink()
    set_up()
    assert (machine.bin / "chromium").exists()


def test_failed_download_gives_the_remedy_and_is_tried_again(set_up):
    said = set_up(OFFLINE="1")
    assert "the download failed" in said
    assert "TASKKIT_CHROMIUM" in said
    said = set_up()
    assert "downloading Chromium" in said
    assert "warning" not in said


def test_wrong_setting_installs_no_other_browser(machine, set_up):
    machine.offer("chromium", "chromium")
    set_up(TASKKIT_CHROMIUM="/no/such/browser")
    assert not any("chromium" in call for call in machine.calls())
