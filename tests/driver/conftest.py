import asyncio
import inspect
from contextlib import AsyncExitStack
from pathlib import Path

import pytest

from taskkit.base.resources import bundled
from taskkit.phone.browser import open_browser
from taskkit.phone.server import Site, serve
from taskkit.phone.steps import parse_step
from taskkit.workspace.apps import folder_apps
from taskkit.workspace.bundled_site import bundled_site

WORKBENCH = Path(__file__).with_name("workbench")


class Blocking:
    """An async object whose methods a plain test can call."""

    def __init__(self, target, wait):
        self.target = target
        self.wait = wait

    def __getattr__(self, name):
        member = getattr(self.target, name)
        if inspect.iscoroutinefunction(member):
            return lambda *args, **kwargs: self.wait(member(*args, **kwargs))
        return member


class BlockingPhone(Blocking):
    def take(self, *steps, **options):
        """Replay steps written as an id, or as a pair of an id and its params."""
        shaped = [step if isinstance(step, str) else {"id": step[0], "params": step[1]} for step in steps]
        return self.replay([parse_step(step, {}) for step in shaped], **options)

    def do(self, *steps):
        replay = self.take(*steps)
        assert replay.ok, replay.failure.message
        return replay

    def app(self, app_id):
        return self.get_state()["apps"][app_id]

    def evaluate(self, script, argument=None):
        return self.wait(self.page.evaluate(script, argument))


class Bench(BlockingPhone):
    def show(self, html):
        self.set_state({"apps": {"bench": {"html": html}}})

    @property
    def log(self):
        return self.app("bench")["log"]


@pytest.fixture(scope="package")
def browser():
    with asyncio.Runner() as runner:
        stack = AsyncExitStack()
        yield Blocking(runner.run(stack.enter_async_context(open_browser())), runner.run)
        runner.run(stack.aclose())


@pytest.fixture(scope="module")
def workbench_url():
    with serve(Site({"/": WORKBENCH}, {"/late.js": b"export const word = 'imported';"})) as url:
        yield url


@pytest.fixture(scope="module")
def shared_bench(browser, workbench_url):
    phone = Bench(browser.new_phone(workbench_url), browser.wait)
    yield phone
    phone.close()


@pytest.fixture
def bench(shared_bench):
    """A bare simulator that shows whatever markup the test gives it."""
    shared_bench.reset()
    return shared_bench


@pytest.fixture
def own_bench(browser, workbench_url):
    """A bench that the test may break."""
    phone = Bench(browser.new_phone(workbench_url), browser.wait)
    yield phone
    phone.close()


@pytest.fixture(scope="module")
def shared_phone(browser):
    with serve(bundled_site(folder_apps(bundled("apps_nav")))) as url:
        phone = BlockingPhone(browser.new_phone(url), browser.wait)
        yield phone
        phone.close()


@pytest.fixture
def phone(shared_phone):
    """The bundled phone."""
    shared_phone.reset()
    return shared_phone


@pytest.fixture(scope="module")
def shared_mobilegym(checkout, browser):
    with serve(Site({"/": checkout / "dist"})) as url:
        phone = BlockingPhone(browser.new_phone(url), browser.wait)
        yield phone
        phone.close()


@pytest.fixture
def mobilegym(shared_mobilegym):
    shared_mobilegym.reset([])
    return shared_mobilegym
