"""The browser dies, the simulator stops, the cache rots, or another command runs in the same workspace."""

import json
import random
import subprocess
import sys
import threading
from contextlib import closing, contextmanager, suppress
from http.client import HTTPConnection
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from threading import Thread
from urllib.parse import urlsplit

import psutil
import pytest

import taskkit
from taskkit.phone.server import serve
from taskkit.workspace.layout import find_layout
from taskkit.workspace.simulator import simulator_site
from tests.faults.house import build_house, files_of, outcome_of, undeclare
from tests.pool.watching import leaving_no_process

GENERATE = "generate hall --seeds 1 -j1 --family set_switch"
LAZY_SCREENS = """\
import { row, screen } from "/kit/index.js";

export const Home = (page) => {
  const light = () => import("./late.js").then(({ on }) => (page.data.lamp = on), () => {});
  return screen({ title: "Room" }, row("Lamp", page.act("lamp.toggle", light)));
};
"""
slow = pytest.mark.slow


@contextmanager
def browser_killed_once(folder, written):
    """As soon as a file like `written` is there, since the browser is then in the middle of its work."""
    over, killed = threading.Event(), []

    def watch():
        while not killed and not over.wait(0.005):
            for process in psutil.Process().children(recursive=True) if any(folder.glob(written)) else ():
                with suppress(psutil.Error):
                    if "--remote-debugging-pipe" in process.cmdline():
                        process.kill()
                        killed.append(process)

    watcher = threading.Thread(target=watch)
    watcher.start()
    try:
        yield
    finally:
        over.set()
        watcher.join()
    assert killed


@pytest.mark.parametrize(
    ("line", "written", "is_declared"),
    [
        ("crawl hall", ".taskkit/**/entries/*.json", False),
        pytest.param("crawl hall", ".taskkit/**/entries/*.json", True, marks=slow),
        pytest.param("generate hall --seeds 1 -j1", "tasks/hall/defs/T*.py", True, marks=slow),
        pytest.param("validate --seeds 1 -j1", ".taskkit/proofs/*.json", True, marks=slow),
        pytest.param("export demos -o demos --seeds 2 -j1", "demos/images/*", True, marks=slow),
    ],
)
def test_a_browser_that_is_killed_changes_no_result(line, written, is_declared, tmp_path, run_here):
    arguments = [*line.split(), "--format", "json"]
    calm, struck = build_house(tmp_path / "calm"), build_house(tmp_path / "struck")
    for folder in () if is_declared else (calm, struck):
        undeclare(folder / "apps_nav/hall")
    expected = outcome_of(run_here(*arguments, cwd=calm), calm)
    with leaving_no_process(), browser_killed_once(struck, written):
        assert outcome_of(run_here(*arguments, cwd=struck), struck) == expected


@contextmanager
def in_front(handler):
    with ThreadingHTTPServer(("127.0.0.1", 0), handler) as server:
        Thread(target=server.serve_forever, daemon=True).start()
        try:
            yield f"http://127.0.0.1:{server.server_port}/"
        finally:
            server.shutdown()


def test_a_simulator_that_stops_is_an_error_and_no_fault_of_the_task(house):
    """The app's code loads on demand, as in MobileGym, so the page outlives its server."""
    (house / "apps_nav/hall/late.js").write_text("export const on = true;")
    (house / "apps_nav/hall/screens.js").write_text(LAZY_SCREENS)
    is_up = False

    class Stopping(BaseHTTPRequestHandler):
        def do_GET(self):
            if is_up or not self.path.endswith("late.js"):
                with closing(HTTPConnection(urlsplit(simulator).netloc)) as connection:
                    connection.request("GET", self.path)
                    reply = connection.getresponse()
                    self.send_response(reply.status)
                    self.send_header("Content-Type", reply.headers["Content-Type"])
                    self.end_headers()
                    self.wfile.write(reply.read())

    with serve(simulator_site(find_layout(house))) as simulator, in_front(Stopping) as url:
        options = {"workspace": house, "url": url, "seeds": 1, "probes": ["solution"]}
        (during,) = taskkit.validate("Lamp", **options).tasks
        is_up = True
        (after,) = taskkit.validate("Lamp", **options).tasks
    assert (during.verdict, after.verdict) == ("error", "proven")
    assert "the simulator stopped answering" in during.error

    with pytest.raises(taskkit.TaskkitError, match="cannot open the simulator"):
        taskkit.validate("Fan", **options)


@pytest.mark.slow
def test_a_corrupt_cache_is_made_again(house, run_here):
    lines = [GENERATE, "crawl hall", "validate own --seeds 1 -j1"]
    commands = [[*line.split(), "--format", "json"] for line in lines]
    run_here(*commands[0], cwd=house)  # so that the suite is there for all that follows
    expected = [outcome_of(run_here(*each, cwd=house), house) for each in commands]
    chance = random.Random(0)
    for file in sorted(house.glob(".taskkit/**/*.json")):
        whole = file.read_bytes()
        damaged = [b"", whole[: len(whole) // 2], chance.randbytes(99), b"[]", b"null", b"[" * 5000]
        file.write_bytes(chance.choice(damaged))
    (house / "tasks/hall/defs/ToggleFan.py").unlink()
    assert [outcome_of(run_here(*each, cwd=house), house) for each in commands] == expected


def at_once(folder, *lines):
    command = [sys.executable, "-m", "taskkit"]
    pipes = {"stdout": subprocess.PIPE, "stderr": subprocess.PIPE, "text": True}
    running = [subprocess.Popen([*command, *line.split()], cwd=folder, **pipes) for line in lines]
    said = [process.communicate(timeout=200) for process in running]
    assert [process.returncode for process in running] == [0] * len(lines), said
    return said


@pytest.mark.slow
def test_two_generates_take_turns_and_both_keep_their_tasks(house):
    said = at_once(house, *(f"{GENERATE} --count {count}" for count in (1, 2)))
    assert sum("waiting for another generate" in errors for _, errors in said) == 1
    ledger = json.loads((house / "tasks/hall/generated.json").read_text())
    written = {file.stem for file in house.glob("tasks/hall/defs/[!_]*.py")}
    assert written == ledger["tasks"].keys() == {"ToggleLamp", "ToggleFan"}


@slow
def test_other_commands_at_once_give_what_they_give_alone(tmp_path):
    lines = ["crawl hall", "validate own --seeds 1 -j1", "export demos own -o demos --seeds 1 -j1"]
    alone, crowded = build_house(tmp_path / "alone"), build_house(tmp_path / "crowded")
    for line in lines:
        at_once(alone, line)
    at_once(crowded, *lines, *lines)
    assert files_of(crowded) == files_of(alone)
