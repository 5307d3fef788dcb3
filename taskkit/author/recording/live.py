"""What the worker does for a person at the live phone."""

from __future__ import annotations

from collections.abc import Sequence

from pydantic import BaseModel

from taskkit.appmodel.crawl.lab import Opening, changes_between
from taskkit.appmodel.crawl.record import StateChange
from taskkit.base.errors import TaskkitError
from taskkit.phone.gestures import Act, Focus, Gesture
from taskkit.phone.window import as_data_url
from taskkit.workspace.adapters import Snapshot
from taskkit.workspace.session import Session


class Glance(BaseModel):
    """The phone as it is now."""

    screenshot: str
    route: dict[str, str]
    focus: Focus | None
    changes: list[StateChange]
    """Since the recording began."""


# A worker has one phone, and so one recording.
_start: list[Snapshot] = []


async def go_to(session: Session, app: str, acts: Sequence[Act]) -> Glance:
    """Start afresh in the app, and do these again."""
    session.report(None)
    phone = await session.phone()
    await Opening((app,)).set_up(phone)
    _start[:] = [await Snapshot.of(phone)]
    if failure := (await phone.replay([act.replays for act in acts])).failure:
        raise TaskkitError(failure.message.partition("\n")[0], remedy="Start the recording again.")
    return await _glance(session)


async def act(session: Session, gesture: Gesture) -> tuple[Act, Glance]:
    phone = await session.phone()
    done = await phone.act(gesture)
    if done.step and done.step.id == "system.open":
        await phone.wait_for_data([done.step.params["app"]])
    return done, await _glance(session)


async def _glance(session: Session) -> Glance:
    phone = await session.phone()
    now = await Snapshot.of(phone)
    return Glance(
        screenshot=as_data_url(await phone.screenshot()),
        route=now.route,
        focus=await phone.focus(),
        changes=[*map(StateChange.of, changes_between(_start[0].state, now.state))],
    )
