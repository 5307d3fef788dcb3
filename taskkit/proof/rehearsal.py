"""An instance of a task set up on a snapshot, in milliseconds. Nothing can be replayed on it."""

from __future__ import annotations

from collections.abc import Mapping
from datetime import datetime
from typing import Any

from taskkit.proof.instance import BrokenTask, Instance, set_up
from taskkit.workspace.catalog import TaskRef
from taskkit.workspace.session import Session
from taskkit.workspace.snapshot_phone import NeedsPage, SnapshotPhone

__all__ = ["NeedsPage", "rehearse"]


async def rehearse(
    session: Session,
    ref: TaskRef,
    seed: int,
    params: Mapping[str, Any] | None = None,
    now: datetime | None = None,
) -> Instance:
    session.report(None)
    phone = SnapshotPhone(session.stills, now)
    try:
        async with set_up(session, ref, seed, params, phone) as (task, baseline):
            if not phone.wanted_page:
                return Instance(session, ref, seed, task, baseline)
    except BrokenTask:
        if not phone.wanted_page:
            raise
    raise NeedsPage("its set-up needs the browser's page")
