"""What a worker holds open: the workspace, its simulator and a phone."""

from __future__ import annotations

import asyncio
from collections.abc import AsyncIterator, Callable, Sequence
from contextlib import AsyncExitStack, ExitStack, asynccontextmanager, suppress
from datetime import datetime
from functools import cached_property
from pathlib import Path
from typing import Any

import taskkit.phone
from taskkit.base.errors import TaskkitError
from taskkit.nav.model import NavGraph
from taskkit.phone.bridge import LOCALE
from taskkit.phone.browser import Browser, open_browser
from taskkit.phone.phone import Phone
from taskkit.workspace.adapters import Adapter, adapter_for
from taskkit.workspace.apps import App
from taskkit.workspace.catalog import TaskRef
from taskkit.workspace.conventions import conventions_of
from taskkit.workspace.fingerprint import Contents, digest_of
from taskkit.workspace.layout import Layout
from taskkit.workspace.simulator import running_simulator
from taskkit.workspace.snapshot_phone import Stills
from taskkit.workspace.task_import import import_task


class Session:
    def __init__(
        self,
        layout: Layout,
        url: str | None,
        report: Callable[[str | None], None],
        allow_hosts: Sequence[str] = (),
    ) -> None:
        self.layout = layout
        self.allow_hosts = allow_hosts
        self.given_url = url
        self.report = report
        """Tell the user of progress. None only shows that the work is not stuck."""
        self.at_close = AsyncExitStack()
        """For what a job leaves open, such as an episode."""
        self._server = ExitStack()
        self._browser = AsyncExitStack()
        self._chromium: Browser | None = None
        self._launching = asyncio.Lock()
        self._phone: Phone | None = None
        self._graphs: dict[str, NavGraph | None] = {}
        self.url = self._server.enter_context(running_simulator(layout, url))

    @cached_property
    def adapter(self) -> Adapter:
        return adapter_for(self.layout)

    @cached_property
    def apps(self) -> dict[str, App]:
        return self.layout.apps()

    @cached_property
    def stills(self) -> Stills:
        contents = Contents()
        # A checkout's apps are built into its simulator.
        folders = [] if self.layout.is_checkout else [app.folder for app in self.apps.values()]
        folders.append(Path(taskkit.phone.__file__).parent)
        key = digest_of(contents.of_simulator(self.layout, self.given_url), *map(contents.of_tree, folders))
        return Stills(self.layout.cache_dir / "snapshots" / key, self.phone)

    def graph(self, app: str) -> NavGraph | None:
        """None for an app that is unknown, or has no readable declaration."""
        if app not in self._graphs:
            self._graphs[app] = None
            with suppress(KeyError, TaskkitError):
                self._graphs[app] = self.apps[app].graph()
        return self._graphs[app]

    def task_class(self, task: TaskRef) -> Any:
        self.adapter  # noqa: B018 (it makes the workspace importable)
        return import_task(task, conventions_of(self.layout).task_roots)

    async def phone(self) -> Phone:
        if self._phone is None:
            self._phone = await self.new_phone()
        return self._phone

    async def new_phone(self, scale: int = 1, locale: str = LOCALE, now: datetime | None = None) -> Phone:
        """One more in the same browser, or in a new one if that has died."""
        async with self._launching:
            if self._chromium is None or not self._chromium.is_alive:
                await self.discard_phone()
                self._chromium = await self._browser.enter_async_context(open_browser(self.layout.cache_dir))
            browser = self._chromium
        return await browser.new_phone(self.url, scale, locale, now)

    @asynccontextmanager
    async def phone_at(self, now: datetime) -> AsyncIterator[None]:
        """While the block runs, the session's phone is one that was started at another moment."""
        other = await self.new_phone(now=now)
        usual, self._phone = self._phone, other
        try:
            yield
        finally:
            if self._phone is other:
                self._phone = usual
            await other.close()

    async def discard_phone(self) -> None:
        """Close the browser. The next use of the phone starts a new one."""
        self._phone = self._chromium = None
        await self._browser.aclose()

    async def close(self) -> None:
        with self._server:
            await self.at_close.aclose()
            await self.discard_phone()
