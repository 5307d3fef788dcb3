import pytest
from playwright.sync_api import expect, sync_playwright

import taskkit
from taskkit.phone.arguments import ARGUMENTS
from taskkit.phone.chromium import find_chromium
from tests.explorer.workspace import write_workspace

PATIENCE = 60_000


@pytest.fixture(scope="module")
def workspace(tmp_path_factory):
    return write_workspace(tmp_path_factory.mktemp("explorer") / "我的 tasks")


@pytest.fixture(scope="module")
def address(workspace):
    with taskkit.explore(workspace=workspace) as url:
        yield url


@pytest.fixture(scope="module")
def context(address):
    with sync_playwright() as playwright:
        browser = playwright.chromium.launch(executable_path=find_chromium(), args=ARGUMENTS)
        size = {"width": 1366, "height": 768}
        context = browser.new_context(viewport=size, base_url=address, reduced_motion="reduce")
        context.set_default_timeout(PATIENCE)
        expect.set_options(timeout=PATIENCE)
        yield context
        expect.set_options(timeout=None)
        browser.close()


@pytest.fixture
def page(context, address):
    """A page that must log no error, and ask no other server for anything."""
    page, faults = context.new_page(), []
    page.route(lambda url: not url.startswith(address), lambda route: route.abort())
    page.on("console", lambda message: message.type == "error" and faults.append(message.text))
    page.on("pageerror", lambda error: faults.append(error.stack))
    yield page
    page.close()
    assert faults == []
