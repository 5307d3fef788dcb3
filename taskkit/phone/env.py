"""The `env` that a task's set-up hooks are given."""

from __future__ import annotations

from collections.abc import Mapping, Sequence
from typing import Any

from playwright.async_api import Page

from taskkit.base.errors import unknown_name
from taskkit.phone.phone import Phone


class PhoneEnv:
    """A phone behind the methods of MobileGym's environment.

    Every call returns once the page has settled, so the arguments that tune waiting have no effect.
    """

    supports_state_injection = True

    def __init__(self, phone: Phone) -> None:
        self.phone = phone

    @property
    def page(self) -> Page:
        return self.phone.page

    async def reset(self, app_ids: Sequence[str] | None = None) -> None:
        await self.phone.reset(app_ids)

    async def open_app(self, app_name: str, timeout_ms: int = 8000, wait_stable: bool = False) -> None:
        await self.phone.open_app(app_name)

    async def warm_apps(self, app_ids: Sequence[str], settle_ms: int = 300) -> None:
        await self.phone.warm_apps(app_ids)

    async def go_home(self) -> None:
        await self.phone.go_home()

    async def wait_ready(self, app_ids: Sequence[str] | None = None, timeout_ms: int = 60000) -> None:
        await self.phone.wait_for_data(app_ids)

    async def get_state(self, *, required_apps: Sequence[str] | None = None) -> dict[str, Any]:
        """The whole state. A required app need not keep any, but it must be installed."""
        state = await self.phone.get_state()
        known = {*state["apps"], *(app["id"] for app in state["os"].get("installedApps", []))}
        for app in required_apps or ():
            if app not in known:
                raise unknown_name("app", app, known)
        return state

    async def get_route(self) -> dict[str, str]:
        return await self.phone.route()

    async def set_state(
        self, patch: Mapping[str, Any], *, deep: bool = True, reload: bool = False, strict: bool = True
    ) -> None:
        """`strict` asks for an error where MobileGym would only log that a patch was not taken.

        That is raised in any case, since no proof may rest on a set-up that failed.
        """
        await self.phone.set_state(patch, deep=deep, reload=reload)
