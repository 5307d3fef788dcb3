"""What each further page of the bundled phone costs, as proportional set size. Linux only.

    python -m benchmarks.page_memory

Exits with 1 if it misses its target.
"""

from __future__ import annotations

import asyncio
import sys
import tempfile
from contextlib import suppress

import psutil

import taskkit
from benchmarks.targets import at_most
from taskkit.phone.browser import Browser, open_browser

FURTHER_PAGES = 8
TARGET_MB = 100


def browser_megabytes() -> float:
    total = 0
    for process in psutil.Process().children(recursive=True):
        with suppress(psutil.NoSuchProcess):
            total += process.memory_full_info().pss
    return total / 1e6


async def open_used_page(browser: Browser, url: str, apps: list[str]) -> None:
    phone = await browser.new_phone(url)
    await phone.warm_apps(apps)
    await phone.screenshot()


async def main(workspace: str) -> int:
    apps = [app.id for app in taskkit.apps(workspace=workspace)]
    with taskkit.serve_phone(workspace=workspace) as url:
        async with open_browser() as browser:
            await open_used_page(browser, url, apps)
            first = browser_megabytes()
            for _ in range(FURTHER_PAGES):
                await open_used_page(browser, url, apps)
            each = (browser_megabytes() - first) / FURTHER_PAGES
    print(f"the browser with one page: {first:.0f} MB")
    return int(not at_most(TARGET_MB, "MB for each further page of the bundled phone", each))


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as empty:
        sys.exit(asyncio.run(main(empty)))
