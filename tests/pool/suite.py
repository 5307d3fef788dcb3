"""A suite for the bundled phone with one task of each fate."""

import os

import psutil

from taskkit.sdk import CriteriaTask

TO_GENERAL = ["tab.me", "settings.open", "general.open"]


class Sound(CriteriaTask):
    templates = ["Turn on dark mode"]
    apps = ["wechat"]
    criteria = {"settings.general.darkMode": True}
    optimal_paths = [[*TO_GENERAL, "general.darkMode.toggle"]]


class Idle(Sound):
    criteria = {"settings.general.darkMode": False}
    optimal_paths = [TO_GENERAL]


class Unsolved(Sound):
    optimal_paths = []


class SetOrder(Unsolved):
    templates = ["Turn on dark mode for {letter}"]
    parameters = {"letter": {"type": "string", "default": "a"}}

    async def _post_sample(self, env):
        self.params["letter"] = next(iter(set("abcdefghijklmnopqrstuvwxyz")))


class Raises(Sound):
    async def _prepare(self, env):
        raise LookupError("the fixture is missing")


class Exits(Sound):
    async def _post_sample(self, env):
        assert env.page
        os._exit(3)


class CrashesTheBrowser(Sound):
    async def _post_sample(self, env):
        assert env.page
        for driver in psutil.Process().children():
            for browser in driver.children():
                browser.kill()
        await env.get_state()


class Last(Sound):
    pass
