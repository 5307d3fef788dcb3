"""A phone with no browser: a snapshot of its state that set-up can read and patch."""

from __future__ import annotations

import json
from collections.abc import Awaitable, Callable, Iterable, Mapping, Sequence
from contextlib import suppress
from datetime import datetime
from pathlib import Path
from typing import Any, Literal

from pydantic import BaseModel

from taskkit.base.errors import TaskkitError, unknown_name
from taskkit.base.files import keep_in_cache
from taskkit.phone.phone import Phone, State, check_patch
from taskkit.state.lazy_copy import lend
from taskkit.state.merge import merge

_PRISTINE = "_pristine"


class NeedsPage(TaskkitError):
    """The task's set-up uses the browser's page, which a snapshot does not have."""


class Still(BaseModel):
    """The pristine state, or the sections of it that differ once an app is open."""

    version: Literal[1] = 1
    state: dict[str, dict[str, Any]]
    route: dict[str, str] = {}


class Stills:
    """A simulator's snapshots. Each is taken in the browser when first needed, and kept in `folder`."""

    def __init__(self, folder: Path, phone: Callable[[], Awaitable[Phone]]) -> None:
        self.folder = folder
        self._phone = phone
        self._loaded: dict[str, Still] = {}

    async def pristine(self) -> Still:
        return await self._still(_PRISTINE)

    async def opened(self, app: str) -> Still:
        if app not in (installed := await self.installed()):
            raise unknown_name("app", app, installed)
        return await self._still(app)

    async def installed(self) -> list[str]:
        state = (await self.pristine()).state
        return [app["id"] for app in state["os"].get("installedApps") or ()] or list(state["apps"])

    def forget(self) -> None:
        """Read them afresh next time, so that no proof depends on the one before it."""
        self._loaded.clear()

    async def _still(self, name: str) -> Still:
        if name not in self._loaded:
            file = self.folder / f"{name.encode().hex()}.json"
            with suppress(OSError, ValueError, RecursionError):  # a missing or damaged one is taken again
                self._loaded[name] = Still.model_validate(json.loads(file.read_bytes()))
                return self._loaded[name]
            self._loaded[name] = await self._take(name)
            keep_in_cache(file, json.dumps(self._loaded[name].model_dump()))
        return self._loaded[name]

    async def _take(self, name: str) -> Still:
        before = {} if name == _PRISTINE else (await self.pristine()).state
        phone = await self._phone()
        await phone.reset([name] if before else [])
        if before:
            await phone.open_app(name)
        differing = {
            group: {key: value for key, value in sections.items() if before.get(group, {}).get(key) != value}
            for group, sections in (await phone.get_state()).items()
        }
        return Still(state=differing, route=await phone.route())


class SnapshotPhone:
    """What `PhoneEnv` needs of a phone, over snapshots."""

    def __init__(self, stills: Stills, now: datetime | None = None) -> None:
        """`now` moves only the clock. What apps made of it when they started stays."""
        self.wanted_page = False
        self._now = now
        self._stills = stills
        self._state: State = {"os": {}, "apps": {}}
        self._route: dict[str, str] = {}

    @property
    def page(self) -> Any:
        self.wanted_page = True  # the task may swallow the error
        raise NeedsPage("its set-up needs the browser's page")

    async def reset(self, app_ids: Sequence[str] | None = None) -> None:
        self._state = {group: dict(held) for group, held in (await self._stills.pristine()).state.items()}
        self._route = {}
        if self._now:
            await self.set_state({"os": {"time": {"timestamp": int(self._now.timestamp() * 1000)}}})

    async def wait_for_data(self, app_ids: Sequence[str] | None = None) -> None:
        """A snapshot has its data."""

    async def open_app(self, app_id: str) -> None:
        opened, pristine = await self._stills.opened(app_id), await self._stills.pristine()
        for group, sections in opened.state.items():
            held = self._state[group]
            held |= {
                key: new for key, new in sections.items() if held.get(key) is pristine.state[group].get(key)
            }
        self._route = opened.route

    async def warm_apps(self, app_ids: Iterable[str]) -> None:
        for app_id in app_ids:
            await self.open_app(app_id)
        await self.go_home()

    async def go_home(self) -> None:
        self._route = {}

    async def route(self) -> dict[str, str]:
        return dict(self._route)

    async def get_state(self) -> State:
        return lend(await self.peek_state())

    async def peek_state(self) -> State:
        """Only to be read: a patch replaces sections, and the others are the snapshot's own."""
        return {"os": dict(self._state["os"]), "apps": dict(self._state["apps"])}

    async def set_state(self, patch: Mapping[str, Any], deep: bool = True, reload: bool = False) -> None:
        check_patch(patch)
        sent = json.loads(json.dumps(patch, allow_nan=False))
        known = {*await self._stills.installed(), *self._state["apps"]}
        for app in sent.get("apps") or ():
            if app not in known:
                raise unknown_name("app", app, known)
        for group, sections in sent.items():
            for name, section in (sections or {}).items():
                held = self._state[group].get(name)
                self._state[group][name] = _patched(held, section, deep=deep or group == "os")


def _patched(held: Any, patch: Any, *, deep: bool) -> Any:
    if not (isinstance(held, dict) and isinstance(patch, dict)):
        return patch
    if not deep:
        return held | patch
    named = {key.partition("[")[0] for key in patch} | patch.keys()
    return held | merge({key: held[key] for key in named & held.keys()}, patch)
