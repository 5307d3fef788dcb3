"""Noticing that a simulator's server has gone, which a page shows only as a screen that is missing."""

from __future__ import annotations

from typing import Any
from urllib.parse import urlsplit

from playwright.async_api import CDPSession

_NO_ANSWER = ("net::ERR_CONNECTION_", "net::ERR_EMPTY_RESPONSE", "net::ERR_CONTENT_LENGTH_MISMATCH")


class OutageWatch:
    def __init__(self, devtools: CDPSession) -> None:
        self.lost: str | None = None
        """The address of a file of the simulator's that the page asked for and never got."""
        self._host: str | None = None
        self._asked: dict[str, str] = {}
        devtools.on("Network.requestWillBeSent", self._note_request)
        devtools.on("Network.loadingFinished", self._note_end)
        devtools.on("Network.loadingFailed", self._note_end)

    def _note_request(self, event: dict[str, Any]) -> None:
        url = event["request"]["url"]
        host = urlsplit(url).netloc if url.startswith("http") else None
        self._host = self._host or host
        if host and host == self._host:
            self._asked[event["requestId"]] = url

    def _note_end(self, event: dict[str, Any]) -> None:
        url = self._asked.pop(event["requestId"], None)
        if url and event.get("errorText", "").startswith(_NO_ANSWER):
            self.lost = url
