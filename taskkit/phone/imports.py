"""Waiting for `import()`, of which a page hears nothing itself.

Playwright's request events would tell too, but it keeps thousands of each kind of object that they bring.
"""

from __future__ import annotations

import asyncio
import json
from contextlib import suppress
from typing import Any

from playwright.async_api import CDPSession
from playwright.async_api import Error as PlaywrightError

IMPORT_SECONDS = 15.0
# The two ends are in page/settle.js.
_QUESTION = "__TASKKIT_ASK__"
_ANSWER = "__TASKKIT_IMPORTED__"


class ImportWatch:
    """When the page asks, waits for its scripts, and tells it whether any were begun since it last asked."""

    def __init__(self, devtools: CDPSession) -> None:
        self._devtools = devtools
        self._loading: set[str] = set()
        self._any_begun = False
        self._one_ended = asyncio.Event()

    async def start(self) -> None:
        self._devtools.on("Network.requestWillBeSent", self._note_request)
        self._devtools.on("Network.loadingFinished", self._note_end)
        self._devtools.on("Network.loadingFailed", self._note_end)
        self._devtools.on("Runtime.executionContextsCleared", self._forget)
        self._devtools.on("Runtime.bindingCalled", self._answer)
        await self._devtools.send("Network.enable", {"maxTotalBufferSize": 0, "maxResourceBufferSize": 0})
        await self._devtools.send("Runtime.enable")
        await self._devtools.send("Runtime.addBinding", {"name": _QUESTION})

    def _note_request(self, event: dict[str, Any]) -> None:
        # A worker's script has no loader, and its end is told only to the worker.
        if event.get("type") == "Script" and event["loaderId"]:
            self._loading.add(event["requestId"])
            self._any_begun = True

    def _note_end(self, event: dict[str, Any]) -> None:
        self._loading.discard(event["requestId"])
        self._one_ended.set()

    def _forget(self, _: object = None) -> None:
        self._loading.clear()
        self._one_ended.set()

    async def _answer(self, event: dict[str, Any]) -> None:
        try:
            async with asyncio.timeout(IMPORT_SECONDS):
                while self._loading:
                    self._one_ended.clear()
                    await self._one_ended.wait()
        except TimeoutError:
            self._forget()
        waited, self._any_begun = self._any_begun, False
        answer = {"expression": f"{_ANSWER}({json.dumps(waited)})", "contextId": event["executionContextId"]}
        with suppress(PlaywrightError):  # the page may be gone by now
            await self._devtools.send("Runtime.evaluate", answer)
