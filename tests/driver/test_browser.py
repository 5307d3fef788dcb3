import re
import socket
from contextlib import suppress

import psutil
import pytest

from taskkit.base.errors import TaskkitError
from taskkit.phone import bridge
from taskkit.phone.browser import PhoneError
from taskkit.phone.server import Site, serve

REACH = """async (place) => {
    const failure = (start) => new Promise((resolve) => (start().onerror = resolve));
    const worker = `fetch("http://${place}/", {mode: "no-cors"}).catch(() => postMessage(0))`;
    await fetch(`http://${place}/`, { mode: "no-cors" }).catch(() => {});
    await failure(() => Object.assign(new Image(), { src: `http://${place}/a.png` }));
    await failure(() => new WebSocket(`ws://${place}/`));
    await new Promise((resolve) => (new Worker(URL.createObjectURL(new Blob([worker]))).onmessage = resolve));
    return (await fetch("/late.js")).status;
}"""


@pytest.mark.parametrize("host", ["127.0.0.1", "localhost"])
def test_the_page_reaches_only_its_simulator(bench, host):
    with socket.create_server(("127.0.0.1", 0)) as neighbour:
        neighbour.setblocking(False)
        place = f"{host}:{neighbour.getsockname()[1]}"

        async def reach():
            async with bridge.time_limit("reaching out", 20):
                return await bench.page.evaluate(REACH, place)

        assert bench.wait(reach()) == 200
        with pytest.raises(BlockingIOError):
            neighbour.accept()


def test_what_playwright_switches_off_stays_off(bench):
    commands = []
    for process in psutil.Process().children(recursive=True):
        with suppress(psutil.NoSuchProcess):
            commands.append(" ".join(process.cmdline()))
    command = next(command for command in commands if "--remote-debugging-pipe" in command)
    *earlier, last = (set(names.split(",")) for names in re.findall(r"--disable-features=(\S+)", command))
    assert earlier
    assert set().union(*earlier) <= last


def test_a_dead_address_gets_the_remedy(browser):
    with serve(Site({})) as url, pytest.raises(TaskkitError, match="HTTP status 404"):
        browser.new_phone(url)
    with pytest.raises(TaskkitError, match="Start the simulator"):
        browser.new_phone(url)


def test_a_page_that_is_no_simulator_is_refused(browser):
    site = Site({}, {"/index.html": b"<p>Hello"})
    with serve(site) as url, pytest.raises(TaskkitError, match="is no simulator"):
        browser.new_phone(url)


@pytest.mark.parametrize("url", ["", "localhost:3000", "file:///index.html", "http://*/", "http://a:port/"])
def test_a_malformed_address_is_refused(browser, url):
    with pytest.raises(TaskkitError, match="Write it like"):
        browser.new_phone(url)


def test_a_hung_page_is_an_error(own_bench, monkeypatch):
    own_bench.evaluate("__OS__.getAppRoute = () => { for (;;); }; 0")
    with monkeypatch.context() as patch, pytest.raises(PhoneError, match="did not answer"):
        patch.setattr(bridge, "CALL_SECONDS", 0.5)
        own_bench.route()


def test_a_closed_page_is_an_error(own_bench):
    own_bench.close()
    with pytest.raises(PhoneError, match="broke while resetting"):
        own_bench.reset()


def test_an_error_in_the_page_names_the_step(own_bench):
    own_bench.evaluate("__SIM_INPUT__.enter = () => { throw new Error('no such key') }; 0")
    with pytest.raises(PhoneError, match=r"system\.enter: no such key"):
        own_bench.take("system.enter")
