"""A second process that stands for another machine: its clock, time zone and hash order all differ."""

from __future__ import annotations

import os
import time
from collections.abc import Sequence
from datetime import datetime, timedelta
from pathlib import Path
from weakref import WeakKeyDictionary

from taskkit.phone.bridge import TIME_ZONE
from taskkit.proof.observations import Ending, Observation, observe, observe_ending
from taskkit.workspace.catalog import TaskRef
from taskkit.workspace.pool.worker import Worker
from taskkit.workspace.pool.zones import tz_setting
from taskkit.workspace.session import Session
from taskkit.workspace.snapshot_phone import Stills

OTHER_ZONE = "Pacific/Honolulu"
# Another year, month, weekday, hour and minute.
_LATER = timedelta(days=402, hours=13, minutes=17)
_OTHER_HASH_SEED = 1

_workers: WeakKeyDictionary[Session, Worker] = WeakKeyDictionary()


def observe_elsewhere(
    session: Session,
    task: TaskRef,
    seeds: Sequence[int],
    ending: Ending | None,
    *,
    zone: str,
    now: datetime | None = None,
) -> list[Observation]:
    """An observation for each seed, then one of the ending. The process ends with this one."""
    if session not in _workers:
        _workers[session] = Worker(
            session.layout,
            url=session.url,
            browser=False,
            progress=session.report,
            allow_hosts=session.allow_hosts,
            hash_seed=_OTHER_HASH_SEED,
            nested=True,
        )
    return _workers[session].run(_observe, task, seeds, ending, zone, now, session.stills.folder)


async def _observe(
    session: Session,
    task: TaskRef,
    seeds: Sequence[int],
    ending: Ending | None,
    zone: str,
    now: datetime | None,
    stills: Path,
) -> list[Observation]:
    import time_machine  # it loads pytest, which only this process should pay for

    session.stills = Stills(stills, session.phone)
    _move_to(zone)
    try:
        with time_machine.travel(now.timestamp() if now else time.time() + _LATER.total_seconds()):
            observations = [await observe(session, task, seed) for seed in seeds]
            return observations + ([await observe_ending(session, task, ending)] if ending else [])
    finally:
        _move_to(TIME_ZONE)


def _move_to(zone: str) -> None:
    os.environ["TZ"] = tz_setting(zone)
    if hasattr(time, "tzset"):
        time.tzset()
