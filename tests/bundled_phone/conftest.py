import json

import pytest
from playwright.sync_api import sync_playwright

from taskkit.base.resources import bundled
from taskkit.phone.arguments import ARGUMENTS
from taskkit.phone.chromium import find_chromium
from taskkit.phone.server import serve
from taskkit.workspace.apps import folder_apps
from taskkit.workspace.bundled_site import bundled_site

MOBILE = {"viewport": {"width": 360, "height": 800}, "is_mobile": True, "has_touch": True}


class Screen:
    """A page of the phone, used through its protocol alone, without taskkit's driver."""

    def __init__(self, page):
        self.page = page

    def call(self, function, *arguments):
        return self.page.evaluate(f"text => {function}(...JSON.parse(text))", json.dumps(arguments))

    def wait_until_ready(self):
        self.page.wait_for_function("window.__SIM__")

    def state(self):
        return self.call("__SIM__.getState")

    def data(self, app):
        return self.state()["apps"][app]

    def patch(self, app, patch, **options):
        self.call("__SIM__.setState", {"apps": {app: patch}}, options)

    def open(self, *app_and_route):
        self.call("__OS__.openApp", *app_and_route)

    def path(self):
        route = self.call("__OS__.getAppRoute")
        return route and route["path"]

    def centre(self, selector):
        box = self.page.locator(selector).first.bounding_box()
        return box["x"] + box["width"] / 2, box["y"] + box["height"] / 2

    def tap(self, selector):
        self.call("__SIM_INPUT__.tap", *self.centre(selector))

    def use(self, tag):
        self.tap(f'[data-trigger="{tag}"], [data-action="{tag}"]')

    def type(self, text, **options):
        self.call("__SIM_INPUT__.type", text, options)

    def back(self):
        self.call("__SIM_INPUT__.back")

    def scrolled(self):
        return self.call("__getScrollMeta__")["main"]["position"]

    def count(self, selector):
        return self.page.locator(selector).count()

    def text(self):
        return self.page.inner_text("#phone")


@pytest.fixture(scope="session")
def phone_url():
    with serve(bundled_site(folder_apps(bundled("apps_nav")))) as url:
        yield url


# Not for the whole session: while it runs, no other test could start an event loop.
@pytest.fixture(scope="module")
def chromium():
    with sync_playwright() as playwright:
        browser = playwright.chromium.launch(executable_path=find_chromium(), args=ARGUMENTS)
        yield browser
        browser.close()


@pytest.fixture(scope="module")
def boot(chromium):
    def boot_phone(url, **options):
        screen = Screen(chromium.new_page(**(MOBILE | options)))
        screen.page.set_default_timeout(10_000)
        screen.page.goto(url)
        screen.wait_until_ready()
        return screen

    return boot_phone


@pytest.fixture(scope="module")
def shared_screen(boot, phone_url):
    return boot(phone_url)


@pytest.fixture
def screen(shared_screen):
    shared_screen.call("__SIM__.resetState")
    return shared_screen
