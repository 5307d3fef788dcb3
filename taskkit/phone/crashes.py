"""Telling a page that crashes from a browser that happened to die, before either is kept in a journal."""

from __future__ import annotations

from collections.abc import Awaitable, Callable
from typing import TypeVar

from taskkit.phone.phone import PhoneError

Result = TypeVar("Result")


async def tried_twice(
    attempt: Callable[[], Awaitable[Result]], recover: Callable[[], Awaitable[None]]
) -> Result | PhoneError:
    """Only a second crash is the page's. If no new phone can be had, that is raised, and nothing is kept."""
    for _ in range(2):
        try:
            return await attempt()
        except PhoneError as error:
            crash = error
            await recover()
    return crash


async def raising_on_second_crash(
    attempt: Callable[[], Awaitable[Result]], recover: Callable[[], Awaitable[None]]
) -> Result:
    found = await tried_twice(attempt, recover)
    if isinstance(found, PhoneError):
        raise found
    return found
