"""The window that a page is drawn into.

Drawing pixels that nobody looks at takes a quarter of an episode's work, so the window is one pixel large
between screenshots. The page keeps the size of the phone's screen, and notices nothing.
"""

from __future__ import annotations

import base64
from contextlib import suppress

from playwright.async_api import CDPSession, Page
from playwright.async_api import Error as PlaywrightError

from taskkit.phone.bridge import SCREEN_HEIGHT, SCREEN_WIDTH


def as_data_url(png: bytes) -> str:
    return f"data:image/png;base64,{base64.b64encode(png).decode()}"


class Window:
    def __init__(self, page: Page, devtools: CDPSession) -> None:
        self._page = page
        self._devtools = devtools

    async def shrink(self) -> None:
        await self._resize(1, 1)

    async def screenshot(self) -> bytes:
        await self._resize(SCREEN_WIDTH, SCREEN_HEIGHT)
        image = await self._page.screenshot(type="png", caret="initial")
        await self.shrink()
        return image

    async def _resize(self, width: int, height: int) -> None:
        # A Chromium that lacks this command is only slower.
        with suppress(PlaywrightError):
            await self._devtools.send("Emulation.setVisibleSize", {"width": width, "height": height})
