import asyncio
from contextlib import AsyncExitStack
from pathlib import Path

import pytest

from taskkit.appmodel.crawl.explore.explorer import DEFAULT_BUDGET, explore
from taskkit.appmodel.crawl.journal import Journal
from taskkit.appmodel.crawl.lab import Lab, Opening
from taskkit.appmodel.crawl.observer import Observer
from taskkit.phone.browser import open_browser
from taskkit.phone.server import Site, serve


class Explorer:
    """Explores apps in one browser, and counts the work."""

    def __init__(self, browser, wait):
        self.browser = browser
        self.wait = wait
        self.walks = 0
        self.recoveries = 0

    def explore(self, url, app, folder, *, graph=None, budget=DEFAULT_BUDGET, report=lambda text: None):
        self.walks = self.recoveries = 0
        lab = Lab(self.wait(self.browser.new_phone(url)), self._count_walk)

        async def recover():
            self.recoveries += 1
            await lab.phone.close()
            lab.take_over(await self.browser.new_phone(url))

        try:
            return self.wait(
                explore(Observer(lab, app, Journal(folder), recover), graph, budget=budget, report=report)
            )
        finally:
            self.wait(lab.phone.close())

    def replay(self, url, app, entries):
        """The trial of each edge or action, on a phone that exploring has not used."""
        lab = Lab(self.wait(self.browser.new_phone(url)), lambda: None)
        walks = [[[step.to_step() for step in steps] for steps in (e.way.steps, e.steps)] for e in entries]
        trials = [self.wait(lab.trial(Opening((app,)), *walk)) for walk in walks]
        self.wait(lab.phone.close())
        return trials

    def _count_walk(self):
        self.walks += 1


@pytest.fixture(scope="module")
def explorer():
    with asyncio.Runner() as runner:
        stack = AsyncExitStack()
        yield Explorer(runner.run(stack.enter_async_context(open_browser())), runner.run)
        runner.run(stack.aclose())


@pytest.fixture(scope="module")
def pantry_url():
    with serve(Site({"/": Path(__file__).with_name("pantry")})) as url:
        yield url
