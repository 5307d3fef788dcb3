"""A Chromium in which each phone reaches its own simulator and nothing else."""

from __future__ import annotations

import asyncio
from collections.abc import AsyncIterator
from contextlib import asynccontextmanager, suppress
from datetime import datetime
from pathlib import Path
from urllib.parse import urlsplit

from playwright.async_api import Browser as Chromium
from playwright.async_api import Error as PlaywrightError
from playwright.async_api import async_playwright

from taskkit.base.errors import TaskkitError
from taskkit.phone.arguments import ARGUMENTS
from taskkit.phone.bridge import (
    FROZEN_TIME,
    LOCALE,
    SCREEN_HEIGHT,
    SCREEN_WIDTH,
    TIME_ZONE,
    PhoneError,
    attach,
    first_line,
    time_limit,
)
from taskkit.phone.chromium import INSTALL_REMEDY, find_chromium
from taskkit.phone.phone import Phone
from taskkit.phone.scopes import ScopeOpener
from taskkit.phone.server import LOOPBACK
from taskkit.phone.window import Window

__all__ = ["FROZEN_TIME", "TIME_ZONE", "Browser", "PhoneError", "open_browser"]


class Browser:
    """Makes phones that share one Chromium and nothing else."""

    def __init__(self, chromium: Chromium, refusing_proxy: str, scopes: ScopeOpener) -> None:
        self._chromium = chromium
        self._refusing_proxy = refusing_proxy
        self._scopes = scopes

    @property
    def is_alive(self) -> bool:
        return self._chromium.is_connected()

    async def new_phone(
        self, url: str, scale: int = 1, locale: str = LOCALE, now: datetime | None = None
    ) -> Phone:
        """Boot the simulator at `url` in a context of its own, with `scale` pixels to a CSS pixel."""
        # Chromium lets loopback addresses skip a proxy unless "<-loopback>" says otherwise.
        bypass = f"<-loopback>,{_host_and_port(url)}"
        async with time_limit("opening a page"):
            context = await self._chromium.new_context(
                viewport={"width": SCREEN_WIDTH, "height": SCREEN_HEIGHT},
                device_scale_factor=scale,
                is_mobile=True,
                has_touch=True,
                locale=locale,
                timezone_id=TIME_ZONE,
                reduced_motion="reduce",
                service_workers="block",
                accept_downloads=False,
                proxy={"server": self._refusing_proxy, "bypass": bypass},
            )
            page = await context.new_page()
            phone = Phone(page, url, await Window.of(await attach(page, self._scopes, now), scale))
        try:
            await phone.load()
        except TaskkitError:
            await phone.close()
            raise
        return phone


def _host_and_port(url: str) -> str:
    try:
        parts = urlsplit(url)
        host, port = parts.hostname or "", parts.port or {"http": 80, "https": 443}.get(parts.scheme)
        # Anything but a plain name would be read as a pattern, or as further hosts to let through.
        if parts.scheme in ("http", "https") and host and all(c.isalnum() or c in ".-_:" for c in host):
            return f"[{host}]:{port}" if ":" in host else f"{host}:{port}"
    except ValueError:
        pass
    raise TaskkitError(
        f"{url!r} is not a simulator's address", remedy="Write it like http://127.0.0.1:3000/."
    )


def _hang_up(_: asyncio.StreamReader, connection: asyncio.StreamWriter) -> None:
    connection.transport.abort()


@asynccontextmanager
async def open_browser(cache_dir: Path | None = None) -> AsyncIterator[Browser]:
    """Run a headless Chromium while the block runs."""
    program = find_chromium()
    # Everything but the simulator is sent to this proxy, which costs the simulator's own requests nothing.
    async with await asyncio.start_server(_hang_up, LOOPBACK, 0) as proxy, async_playwright() as playwright:
        address = f"http://{LOOPBACK}:{proxy.sockets[0].getsockname()[1]}"
        try:
            chromium = await playwright.chromium.launch(
                executable_path=program, args=ARGUMENTS, proxy={"server": address}, timeout=60_000
            )
        except PlaywrightError as error:
            raise PhoneError(f"cannot start {program}: {first_line(error)}", remedy=INSTALL_REMEDY) from error
        try:
            yield Browser(chromium, address, ScopeOpener(cache_dir and cache_dir / "scripts"))
        finally:
            with suppress(PhoneError):
                async with time_limit("closing the browser"):
                    await chromium.close()
