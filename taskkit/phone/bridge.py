"""The line to the driver's code in the page: its script, its calls and their time limits."""

from __future__ import annotations

import asyncio
import json
from collections.abc import AsyncIterator
from contextlib import asynccontextmanager, suppress
from datetime import datetime, timedelta, timezone
from functools import cache
from pathlib import Path
from typing import Any
from weakref import WeakKeyDictionary

from playwright.async_api import CDPSession, Page
from playwright.async_api import Error as PlaywrightError

from taskkit.base.errors import TaskkitError
from taskkit.phone.imports import ImportWatch
from taskkit.phone.outage import OutageWatch
from taskkit.phone.scopes import ScopeOpener

SCREEN_WIDTH = 360
SCREEN_HEIGHT = 800
TIME_ZONE = "Asia/Shanghai"
# Apps sort names by it. bench_env leaves it to the host, and this is what a server gives.
LOCALE = "en-US"
# A weekday morning shortly after the newest dated record in MobileGym's default data.
FROZEN_TIME = datetime(2026, 3, 18, 10, 30, tzinfo=timezone(timedelta(hours=8)))
RANDOM_SEED = 1
CALL_SECONDS = 60.0

# These share one scope, and run in this order.
_SCRIPTS = (
    "time",
    "settle",
    "simulator",
    "memory",
    "reset",
    "layout",
    "controls",
    "words",
    "icons",
    "marks",
    "rows",
    "hand",
    "days",
    "wheels",
    "steps",
    "sheet",
    "survey",
    "naming",
    "by_hand",
    "agent",
    "calls",
)

_outages: WeakKeyDictionary[Page, OutageWatch] = WeakKeyDictionary()


class PhoneError(TaskkitError):
    """The page or the browser crashed, hung or threw."""


class PageFault(PhoneError):
    """The page still answers, but it threw an error or is no simulator."""


@cache
def _page_script(now: datetime | None) -> str:
    """The driver's code, to run in each new document before the simulator's own."""
    config = {
        "width": SCREEN_WIDTH,
        "height": SCREEN_HEIGHT,
        "frozenAt": int((now or FROZEN_TIME).timestamp() * 1000),
        "clockAt": now and int(now.timestamp() * 1000),
        "seed": RANDOM_SEED,
    }
    folder = Path(__file__).with_name("page")
    code = "\n".join((folder / f"{name}.js").read_text(encoding="utf-8") for name in _SCRIPTS)
    is_simulator = 'window === top && location.protocol.startsWith("http")'
    return f'if ({is_simulator}) ((config) => {{\n"use strict";\n{code}}})({json.dumps(config)});'


async def attach(page: Page, scopes: ScopeOpener, now: datetime | None = None) -> CDPSession:
    """Put the driver's code into each of the page's documents, and let it wait for imported scripts."""
    devtools = await page.context.new_cdp_session(page)
    _outages[page] = OutageWatch(devtools)
    await ImportWatch(devtools).start()
    await scopes.serve(devtools)
    page.on("popup", _close_popup)
    await page.add_init_script(_page_script(now))
    return devtools


async def _close_popup(popup: Page) -> None:
    with suppress(PlaywrightError):
        await popup.close()


def first_line(error: PlaywrightError) -> str:
    """Playwright follows the cause with its call log."""
    return error.message.partition("\n")[0]


@asynccontextmanager
async def time_limit(doing: str, seconds: float | None = None) -> AsyncIterator[None]:
    """Turn a hang or a crash inside the block into a PhoneError."""
    seconds = seconds or CALL_SECONDS
    try:
        async with asyncio.timeout(seconds):
            yield
    except TimeoutError:
        raise PhoneError(
            f"the phone did not answer within {seconds:g} s while {doing}",
            remedy="Look for an endless loop in the app, or run fewer jobs at once.",
        ) from None
    except PlaywrightError as error:
        raise PhoneError(
            f"the phone broke while {doing}: {first_line(error)}",
            remedy="If the browser crashed, free some memory or run fewer jobs at once.",
        ) from error


async def call(page: Page, doing: str, name: str, *arguments: object, seconds: float | None = None) -> Any:
    """Run one of the functions in page/calls.js. `doing` names the work for error messages."""
    try:
        request = json.dumps([name, *arguments], allow_nan=False)
    except (TypeError, ValueError, RecursionError) as error:
        raise TaskkitError(
            f"cannot send this to the phone while {doing}: {error}",
            remedy="Use only text, finite numbers, booleans, None, lists and dicts.",
        ) from error
    async with time_limit(doing, seconds):
        answer = await page.evaluate("request => window.__TASKKIT__?.(request)", request)
    if page in _outages and (lost := _outages[page].lost):
        raise PhoneError(
            f"the simulator stopped answering while {doing}: {lost} did not arrive",
            remedy="Start the simulator again, and repeat the command.",
        )
    reply = json.loads(answer or "{}")
    if not reply.get("booted"):
        raise PageFault(
            f"the page at {page.url} is no simulator: it has no __SIM__, __OS__ and __SIM_INPUT__",
            remedy="Give the address of the simulator's own page, and check that it starts in a browser.",
        )
    if "error" in reply:
        raise PageFault(f"the simulator threw an error while {doing}: {reply['error']}")
    return reply["result"]
