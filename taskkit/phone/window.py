"""The window that a page is drawn into.

Drawing pixels that nobody looks at takes a quarter of an episode's work, so the window is one pixel large
between screenshots. The page keeps the size of the phone's screen, and notices nothing.
"""

from __future__ import annotations

import asyncio
import base64
from contextlib import suppress
from typing import Any

from playwright.async_api import CDPSession
from playwright.async_api import Error as PlaywrightError

from taskkit.phone.bridge import SCREEN_HEIGHT, SCREEN_WIDTH

PICTURE_SECONDS = 3.0
_MAX_SHOTS = 3


def as_data_url(png: bytes) -> str:
    return f"data:image/png;base64,{base64.b64encode(png).decode()}"


class Window:
    def __init__(self, devtools: CDPSession) -> None:
        self._devtools = devtools
        self._loading: set[str] = set()
        self._pictures_begun = 0
        self._one_ended = asyncio.Event()
        devtools.on("Network.requestWillBeSent", self._note_request)
        devtools.on("Network.loadingFinished", self._note_end)
        devtools.on("Network.loadingFailed", self._note_end)

    @classmethod
    async def of(cls, devtools: CDPSession, scale: int) -> Window:
        """A screenshot has the size that the session which takes it has emulated."""
        size = {"width": SCREEN_WIDTH, "height": SCREEN_HEIGHT, "deviceScaleFactor": scale, "mobile": True}
        screen = {"screenWidth": SCREEN_WIDTH, "screenHeight": SCREEN_HEIGHT}
        upright = {"screenOrientation": {"angle": 0, "type": "portraitPrimary"}}
        await devtools.send("Emulation.setDeviceMetricsOverride", {**size, **screen, **upright})
        return cls(devtools)

    async def shrink(self) -> None:
        await self._resize(1, 1)

    async def screenshot(self) -> bytes:
        """Drawing may start a picture or a font loading, and the same screen must give the same pixels."""
        await self._resize(SCREEN_WIDTH, SCREEN_HEIGHT)
        # This waits until the page has its size. A shot that overtakes it may lack what is not drawn yet.
        await self._devtools.send("Page.getLayoutMetrics")
        for _ in range(_MAX_SHOTS):
            await self._pictures_loaded()
            begun = self._pictures_begun
            # Playwright's own screenshot takes a quarter longer, to compress harder.
            shot = await self._devtools.send("Page.captureScreenshot", {"optimizeForSpeed": True})
            if begun == self._pictures_begun:
                break
        await self.shrink()
        return base64.b64decode(shot["data"])

    async def _pictures_loaded(self) -> None:
        try:
            async with asyncio.timeout(PICTURE_SECONDS):
                while self._loading:
                    self._one_ended.clear()
                    await self._one_ended.wait()
        except TimeoutError:
            self._loading.clear()

    def _note_request(self, event: dict[str, Any]) -> None:
        if event.get("type") in ("Image", "Font"):
            self._loading.add(event["requestId"])
            self._pictures_begun += 1
        elif event.get("type") == "Document":
            self._loading.clear()

    def _note_end(self, event: dict[str, Any]) -> None:
        self._loading.discard(event["requestId"])
        self._one_ended.set()

    async def _resize(self, width: int, height: int) -> None:
        # A Chromium that lacks this command is only slower.
        with suppress(PlaywrightError):
            await self._devtools.send("Emulation.setVisibleSize", {"width": width, "height": height})
