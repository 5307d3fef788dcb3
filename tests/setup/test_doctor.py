import asyncio
import json
import os
import socket
import sys
import threading
from functools import partial
from http.server import HTTPServer, SimpleHTTPRequestHandler

import pytest

from taskkit.api.doctor import doctor
from taskkit.workspace.checkout_needs import DIST_REMEDY, EXTRA_REMEDY


def checks(**options):
    return {check.name: check for check in doctor(**options).checks}


@pytest.fixture
def no_browser(monkeypatch):
    """Spares the start of a browser where a test is about something else."""
    monkeypatch.setenv("TASKKIT_CHROMIUM", "/no/such/browser")


@pytest.fixture(autouse=True)
def default_cache(monkeypatch):
    monkeypatch.delenv("TASKKIT_CACHE_DIR", raising=False)


@pytest.fixture
def small_checkout(tmp_path):
    for folder in ("bench_env", "apps"):
        (tmp_path / folder).mkdir()
    return tmp_path


@pytest.fixture
def site(tmp_path):
    with HTTPServer(("127.0.0.1", 0), partial(SimpleHTTPRequestHandler, directory=tmp_path)) as server:
        threading.Thread(target=server.serve_forever, args=(0.01,)).start()
        yield f"http://127.0.0.1:{server.server_port}"
        server.shutdown()


def test_healthy_machine_and_nothing_left_behind(run, tmp_path):
    result = run("doctor", "--format", "json")
    report = json.loads(result.stdout)
    assert (result.returncode, report["ok"]) == (0, True), result.stdout
    found = {check["name"]: check for check in report["checks"]}
    assert list(found) == ["python", "chromium", "graphviz", "cjk-font", "workspace", "cache"]
    assert found["chromium"]["detail"][0].isdigit()
    assert found["workspace"]["detail"].startswith("stand-alone")
    assert "wechat" in found["workspace"]["detail"]
    assert list(tmp_path.iterdir()) == []


@pytest.mark.skipif(sys.platform != "linux", reason="other systems come with a font")
def test_optional_programs_are_warnings(run, tmp_path, program):
    for name in ("dot", "fc-list"):
        program(tmp_path / "broken" / name, "exit 1")
    result = run("doctor", env={"PATH": f"{tmp_path / 'broken'}:{os.environ['PATH']}"})
    assert result.returncode == 0, result.stdout
    assert result.stdout.count("warning") == 2
    assert "apt-get install graphviz" in result.stdout
    assert "fonts-noto-cjk" in result.stdout


def test_wrong_setting_exits_with_1(run, no_browser):
    result = run("doctor")
    assert result.returncode == 1
    assert "TASKKIT_CHROMIUM names /no/such/browser" in result.stdout
    assert result.stdout.endswith("Missing: chromium.\n")


def test_browser_that_does_not_start_seen_from_an_event_loop(tmp_path, program, monkeypatch):
    broken = program(tmp_path / "chrome", "echo 'libnss3.so: cannot open shared object file' >&2; exit 127")
    monkeypatch.setenv("TASKKIT_CHROMIUM", str(broken))

    async def diagnose():
        return checks(workspace=tmp_path)["chromium"]

    check = asyncio.run(diagnose())
    assert not check.ok
    assert "libnss3.so" in check.detail
    assert "install-deps" in check.remedy


def test_unknown_workspace_exits_with_2(run):
    result = run("-C", "nowhere", "doctor")
    assert (result.returncode, result.stdout) == (2, "")
    assert "nowhere" in result.stderr


def test_cache_is_blocked_by_a_file(tmp_path, no_browser):
    (tmp_path / ".taskkit").touch()
    check = checks(workspace=tmp_path)["cache"]
    assert not check.ok
    assert "TASKKIT_CACHE_DIR" in check.remedy


def test_unreadable_app_is_a_warning(small_checkout, no_browser):
    (small_checkout / "apps/Notes").mkdir()
    (small_checkout / "apps/Notes/manifest.ts").write_text("export const manifest = {{{")
    check = checks(workspace=small_checkout)["app"]
    assert (check.ok, check.required) == (False, False)
    assert "manifest.ts" in check.detail


def test_checkout_needs_apps_the_extra_and_a_build(small_checkout, no_browser, monkeypatch):
    monkeypatch.setitem(sys.modules, "tqdm", None)
    found = checks(workspace=small_checkout)
    assert "MobileGym checkout" in found["workspace"].detail
    assert not found["workspace"].ok
    assert "tqdm" in found["mobilegym-extra"].detail
    assert found["mobilegym-extra"].remedy == EXTRA_REMEDY
    assert found["dist"].remedy == DIST_REMEDY

    (small_checkout / "dist").mkdir()
    (small_checkout / "dist/index.html").touch()
    assert checks(workspace=small_checkout)["dist"].ok


def test_url_takes_the_place_of_a_build(small_checkout, site, no_browser):
    found = checks(workspace=small_checkout, url=site)
    assert found["url"].ok
    assert "dist" not in found
    assert "HTTP 404" in checks(workspace=small_checkout, url=f"{site}/没有 this")["url"].detail


def test_dead_url(tmp_path, no_browser):
    with socket.socket() as unheard:
        unheard.bind(("127.0.0.1", 0))
        check = checks(workspace=tmp_path, url=f"http://127.0.0.1:{unheard.getsockname()[1]}")["url"]
    assert not check.ok
    assert "does not answer" in check.detail


@pytest.mark.parametrize(
    "url", ["", "localhost:3000", "file:///index.html", "http://[", "http://127.0.0.1:x"]
)
def test_malformed_url(tmp_path, no_browser, url):
    check = checks(workspace=tmp_path, url=url)["url"]
    assert not check.ok
    assert "is not an HTTP URL" in check.detail


def test_real_checkout(checkout, no_browser):
    found = checks(workspace=checkout)
    assert found["workspace"].ok
    assert found["mobilegym-extra"].ok
    assert "app" not in found
