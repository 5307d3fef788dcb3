"""The phone after some steps, in a form that can be kept on disk."""

from __future__ import annotations

import json
from collections.abc import Iterator
from functools import cached_property
from typing import Any

from pydantic import BaseModel

from taskkit.phone.records import Control, Survey
from taskkit.phone.steps import Step
from taskkit.state.edits import GONE, Address, rewritten, value_at
from taskkit.workspace.adapters import Snapshot
from taskkit.workspace.fingerprint import digest_of

# Which apps are open, and the keyboard: these differ from one episode to the next.
_PASSING = ("tasks", "activeTaskId", "runningApps", "taskManager", "keyboard", "answer_sheet")
_TOLD_BY_THE_ROUTE = ("activeAppId", "isLauncherVisible")


class Edit(BaseModel):
    address: list[str | int]
    value: Any = None
    is_gone: bool = False


class View(BaseModel):
    """With `failed`, the last step could not be taken."""

    failed: bool = False
    route: dict[str, str] = {}
    controls: list[Control] = []
    rows: list[list[str]] = []
    keyboard: bool = False
    wheels: int = 0
    edits: list[Edit] = []
    """From the start of the episode."""

    @cached_property
    def state_key(self) -> str:
        """Without the clock, which every step moves on."""
        edits = (each for each in self.edits if each.address[:2] != ["os", "time"])
        return digest_of(json.dumps([[each.address, each.value, each.is_gone] for each in edits]))

    @cached_property
    def key(self) -> str:
        """Equal for views from which the same can be done."""
        return digest_of(self.state_key, self.look)

    @cached_property
    def look(self) -> str:
        """Equal for pages that look the same, whatever the state holds besides."""
        controls = [(c.lines, c.icon, c.drawing, c.disabled, c.id) for c in self.controls]
        return digest_of(json.dumps([self.route, self.rows, controls, self.keyboard]))

    @cached_property
    def page(self) -> Survey:
        return Survey(controls=self.controls, rows=self.rows)

    def offers(self, step: Step) -> bool:
        return self.page.control_of(step) is not None

    def snapshot(self, start: Snapshot) -> Snapshot:
        state = start.state
        for edit in self.edits:
            state = _edited(state, edit)
        return Snapshot(state, self.route)


def view_between(before: Snapshot, after: Snapshot) -> View:
    """Of no page: its `snapshot` of `before` is all of `after`."""
    return View(route=after.route, edits=[*edits_between(before.state, after.state, with_passing=True)])


def edits_between(
    before: Any, after: Any, address: Address = (), *, with_passing: bool = False
) -> Iterator[Edit]:
    if before is after or before == after:
        return
    if _is_passing(address):  # whole, since another episode has other things there
        yield from [Edit(address=list(address), value=after)] * with_passing
    elif isinstance(before, dict) and isinstance(after, dict):
        for key, value in after.items():
            yield from edits_between(before.get(key, GONE), value, (*address, key), with_passing=with_passing)
        yield from (Edit(address=[*address, key], is_gone=True) for key in before if key not in after)
    elif isinstance(before, list) and isinstance(after, list) and len(before) == len(after):
        for position, (old, new) in enumerate(zip(before, after, strict=True)):
            yield from edits_between(old, new, (*address, position))
    else:
        yield Edit(address=list(address), value=after)


def start_key(start: Snapshot, apps: list[str]) -> str:
    """Equal for tasks that begin on the same phone, be it in the browser or on a snapshot."""
    held = (pair for pair in start.state["os"].items() if pair[1] is not None)
    system = {key: value for key, value in held if key not in (*_PASSING, *_TOLD_BY_THE_ROUTE)}
    if isinstance(services := system.get("services"), dict):
        system["services"] = {key: value for key, value in services.items() if key not in _PASSING}
    own = {app: start.state["apps"].get(app) for app in apps or start.state["apps"]}
    return digest_of(json.dumps([start.route, own, system], sort_keys=True))


def _is_passing(address: Address) -> bool:
    is_section = len(address) == 2 or (len(address) == 3 and address[:2] == ("os", "services"))
    return is_section and address[-1] in _PASSING


def _edited(state: dict[str, Any], edit: Edit) -> dict[str, Any]:
    """A view may have been kept by a task whose other apps held other data. Such an edit is passed over."""
    address = tuple(edit.address)
    try:
        value_at(state, address)
    except (IndexError, TypeError):
        return state
    edited: dict[str, Any] = rewritten(state, address, GONE if edit.is_gone else edit.value)
    return edited
