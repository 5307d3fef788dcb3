import asyncio
import os
import sys

import pytest

from taskkit.base.errors import TaskkitError
from taskkit.phone import chromium
from taskkit.phone.chromium import find_chromium

SNAP_STUB = 'exec /snap/bin/chromium "$@"'


@pytest.fixture(autouse=True)
def bare_linux(tmp_path, monkeypatch):
    for name in ("TASKKIT_CHROMIUM", "PLAYWRIGHT_BROWSERS_PATH", "XDG_CACHE_HOME"):
        monkeypatch.delenv(name, raising=False)
    monkeypatch.setenv("HOME", str(tmp_path))
    monkeypatch.setenv("PATH", os.pathsep.join([str(tmp_path / "bin"), str(tmp_path / "later")]))
    monkeypatch.setattr(sys, "platform", "linux")
    monkeypatch.setattr(chromium, "_LINUX_FOLDER", tmp_path / "opt")
    monkeypatch.setattr(chromium, "_MAC_FOLDER", tmp_path / "mac")
    monkeypatch.setattr(chromium, "_SNAP", tmp_path / "snap/chromium")


@pytest.fixture
def download(tmp_path, program):
    def write(revision, name="chrome-linux64/chrome", folder=".cache/ms-playwright"):
        path = program(tmp_path / folder / revision / name)
        (tmp_path / folder / revision / "INSTALLATION_COMPLETE").touch()
        return path

    return write


def test_order_of_the_search(tmp_path, program, download, monkeypatch):
    setting = program(tmp_path / "我的 browser")
    rest = [
        program(tmp_path / "later/chromium"),
        program(tmp_path / "bin/google-chrome"),
        program(tmp_path / "opt/google/chrome/chrome"),
        program(tmp_path / "opt/microsoft/msedge/msedge"),
        download("chromium-1000"),
        download("chromium-999", "chrome-linux/chrome"),
        download("chromium_headless_shell-1001", "chrome-headless-shell-linux64/chrome-headless-shell"),
        program(tmp_path / "snap/chromium"),
    ]
    monkeypatch.setenv("TASKKIT_CHROMIUM", str(setting))
    assert find_chromium() == setting
    monkeypatch.setenv("TASKKIT_CHROMIUM", "")
    for expected in rest:
        assert find_chromium() == expected
        expected.unlink()
    with pytest.raises(TaskkitError, match=r"(?s)no Chromium.*playwright install.*TASKKIT_CHROMIUM"):
        find_chromium()


@pytest.mark.parametrize("setting", ["brave", "~/bin/brave", "bin/brave"])
def test_setting_is_a_command_or_any_kind_of_path(tmp_path, program, monkeypatch, setting):
    expected = program(tmp_path / "bin/brave")
    monkeypatch.chdir(tmp_path)
    monkeypatch.setenv("TASKKIT_CHROMIUM", setting)
    assert find_chromium() == expected


@pytest.mark.parametrize(
    ("name", "fault"),
    [("gone", "does not exist"), ("x" * 5000, "does not exist"), ("bin", "folder"), ("text", "executable")],
    ids=["absent", "too long", "folder", "plain file"],
)
def test_wrong_setting_is_not_skipped(tmp_path, program, monkeypatch, name, fault):
    program(tmp_path / "bin/chromium")
    (tmp_path / "text").touch()
    monkeypatch.setenv("TASKKIT_CHROMIUM", str(tmp_path / name))
    with pytest.raises(TaskkitError, match=f"TASKKIT_CHROMIUM names .* {fault}"):
        find_chromium()


def test_snap_stub_is_never_chosen(tmp_path, program, download):
    program(tmp_path / "bin/chromium-browser", SNAP_STUB)
    with pytest.raises(TaskkitError):
        find_chromium()
    downloaded = download("chromium-1")
    assert find_chromium() == downloaded
    namesake = program(tmp_path / "later/chromium-browser")
    assert find_chromium() == namesake


def test_snap_on_path_yields_to_another_browser(tmp_path, program):
    chrome = program(tmp_path / "bin/google-chrome")
    (tmp_path / "bin/chromium").symlink_to(program(tmp_path / "usr/snap"))
    assert find_chromium() == chrome


def test_interrupted_download_is_ignored(tmp_path, program, download):
    program(tmp_path / ".cache/ms-playwright/chromium-2/chrome-linux64/chrome")
    finished = download("chromium-1")
    assert find_chromium() == finished


def test_playwright_folder_can_be_moved(tmp_path, download, monkeypatch):
    download("chromium-2")
    moved = download("chromium-1", folder="else [where]")
    monkeypatch.setenv("PLAYWRIGHT_BROWSERS_PATH", str(tmp_path / "else [where]"))
    assert find_chromium() == moved


def test_macos(tmp_path, program, download, monkeypatch):
    monkeypatch.setattr(sys, "platform", "darwin")
    testing = "chrome-mac-arm64/Google Chrome for Testing.app/Contents/MacOS/Google Chrome for Testing"
    for expected in [
        program(tmp_path / "mac/Google Chrome.app/Contents/MacOS/Google Chrome"),
        program(tmp_path / "Applications/Microsoft Edge.app/Contents/MacOS/Microsoft Edge"),
        download("chromium-1", testing, "Library/Caches/ms-playwright"),
    ]:
        assert find_chromium() == expected
        expected.unlink()


def test_windows(tmp_path, program, download, monkeypatch):
    monkeypatch.setattr(sys, "platform", "win32")
    monkeypatch.setenv("PATH", "")
    monkeypatch.setenv("LOCALAPPDATA", str(tmp_path / "Local"))
    monkeypatch.setenv("PROGRAMFILES(X86)", str(tmp_path / "Programs"))
    for expected in [
        program(tmp_path / "Local/Google/Chrome/Application/chrome.exe"),
        program(tmp_path / "Programs/Microsoft/Edge/Application/msedge.exe"),
        download("chromium-1", "chrome-win64/chrome.exe", "Local/ms-playwright"),
    ]:
        assert find_chromium() == expected
        expected.unlink()


def test_inside_an_event_loop(download):
    async def find():
        return find_chromium()

    expected = download("chromium-1")
    assert asyncio.run(find()) == expected
