"""The state of a fresh phone. A browser starts only if the cache has no snapshot of this simulator."""

from __future__ import annotations

import asyncio
from concurrent.futures import ThreadPoolExecutor
from typing import Any

from taskkit.phone.phone import Phone
from taskkit.workspace.builds import check_built
from taskkit.workspace.layout import Layout
from taskkit.workspace.pool.worker import Worker
from taskkit.workspace.session import Session
from taskkit.workspace.snapshot_phone import Stills


class _NotCached(Exception):
    pass


def pristine_state(layout: Layout, url: str | None) -> dict[str, Any]:
    check_built(layout, None, url)
    try:
        with ThreadPoolExecutor(1) as thread:  # the caller's own may already run an event loop
            return thread.submit(asyncio.run, _cached(layout, url)).result()
    except _NotCached:
        pass
    with Worker(layout, url=url) as worker:
        return worker.run(_taken)


async def _cached(layout: Layout, url: str | None) -> dict[str, Any]:
    async def no_phone() -> Phone:
        raise _NotCached

    session = Session(layout, url, lambda _: None)
    try:
        return (await Stills(session.stills.folder, no_phone).pristine()).state
    finally:
        await session.close()


async def _taken(session: Session) -> dict[str, Any]:
    return (await session.stills.pristine()).state
