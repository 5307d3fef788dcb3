"""An instance of a task on the phone in the browser."""

from __future__ import annotations

from collections.abc import AsyncIterator, Mapping
from contextlib import asynccontextmanager
from typing import Any

from taskkit.phone.phone import Phone
from taskkit.proof.instance import BrokenTask, Instance, set_up
from taskkit.workspace.adapters import Judgement, Snapshot
from taskkit.workspace.catalog import TaskRef
from taskkit.workspace.session import Session

__all__ = ["BrokenTask", "Episode", "open_episode"]


class Episode(Instance):
    phone: Phone

    async def restart_with(self, patch: Mapping[str, Any]) -> None:
        """Begin as if set-up had also merged this into the state."""
        await self.phone.set_state(patch)
        await self.phone.close_apps()
        if app := self.baseline.route.get("app"):
            await self.phone.open_app(app)
        self.baseline = await Snapshot.of(self.phone)

    async def judge(self, final: Snapshot | None = None, reply: str | None = None) -> Judgement:
        """Judge the phone as it is, or a given final state."""
        return await super().judge(final or await Snapshot.of(self.phone), reply)


@asynccontextmanager
async def open_episode(
    session: Session, ref: TaskRef, seed: int, params: Mapping[str, Any] | None = None
) -> AsyncIterator[Episode]:
    """A fresh instance of the task, set up. `params` take the place of sampled values."""
    session.report(None)
    phone = await session.phone()
    async with set_up(session, ref, seed, params, phone) as (task, baseline):
        episode = Episode(session, ref, seed, task, baseline)
        episode.phone = phone
        yield episode
