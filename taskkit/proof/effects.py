"""What a run achieved, in a form that is equal for two runs which achieved the same."""

from __future__ import annotations

import json
import re
from collections import Counter
from collections.abc import Collection, Iterable
from contextlib import suppress
from datetime import UTC, datetime
from typing import Any

from taskkit.base.names import words
from taskkit.phone.bridge import FROZEN_TIME
from taskkit.proof.instance import Instance
from taskkit.state.diff import Change
from taskkit.state.edits import scalars
from taskkit.state.paths import Filter, Index, Key, Segment, render
from taskkit.workspace.adapters import Snapshot

Effects = Counter[tuple[str, str]]

_ID_WORDS = {"id", "ids", "uuid", "key"}
# The page's time runs on with the steps, so a longer route stamps its records a little later.
_EPISODE_SECONDS = 600
_STAMP = re.compile(r"\d{4}-\d\d-\d\d[T ]\d")


def deeds_among(instance: Instance, changes: Iterable[Change]) -> list[Change]:
    """The changes that are no mere traces; all of them, if they all look like traces."""
    every = list(changes)
    return [change for change in every if not instance.is_trace(change.path)] or every


def effects(
    instance: Instance,
    end: Snapshot,
    *,
    since: Snapshot | None = None,
    within: Collection[tuple[Segment, ...]] = (),
) -> Effects:
    """Each deed's path and outcome, with the ids and times of new records blanked.

    `within` keeps to some apps or sections of the system, each given by the first two parts of its path.
    """
    changes = deeds_among(instance, instance.changes(end, since))
    changes = [change for change in changes if not within or change.segments[:2] in within]
    fresh = new_ids(since or instance.baseline, changes)
    return Counter(
        (_place(change, fresh), json.dumps(_blanked(change.after, fresh, instance.now), sort_keys=True))
        for change in changes
    )


def creates_a_record(change: Change) -> bool:
    return change.before is None and isinstance(change.after, dict | list)


def new_ids(start: Snapshot, changes: Iterable[Change]) -> set[str]:
    """The ids that the changes bring, and that the start state has nowhere."""
    found: set[str] = set()
    for change in changes:
        keys = tuple(segment.name for segment in change.segments if isinstance(segment, Key))
        ids = {str(value) for address, value in scalars(change.after, keys) if names_an_id(address)}
        if ids:
            section = start.state[keys[0]].get(keys[1])
            found |= ids - {str(value) for _, value in scalars(section)}
    return found


def names_an_id(address: tuple[str | int, ...]) -> bool:
    key = next((part for part in reversed(address) if isinstance(part, str)), "")
    return bool(_ID_WORDS & {*words(key)[-1:]})


def _place(change: Change, fresh: set[str]) -> str:
    segments = change.segments
    if change.before is None and isinstance(segments[-1], Filter | Index):
        segments = segments[:-1]
    names = (getattr(segment, "name", getattr(segment, "value", None)) for segment in segments)
    return render(Key("new") if name in fresh else each for each, name in zip(segments, names, strict=True))


def is_the_present(moment: datetime, start: datetime) -> bool:
    return 0 <= (moment - start).total_seconds() < _EPISODE_SECONDS


def _blanked(value: Any, fresh: set[str], start: datetime) -> Any:
    if isinstance(value, dict):
        return {"new" if key in fresh else key: _blanked(item, fresh, start) for key, item in value.items()}
    if isinstance(value, list):
        return [_blanked(item, fresh, start) for item in value]
    if str(value) in fresh:
        return "new"
    with suppress(ValueError, OverflowError, OSError):
        if isinstance(value, str) and _STAMP.match(value):
            moment = datetime.fromisoformat(value)
            return (
                "now"
                if is_the_present(moment.replace(tzinfo=moment.tzinfo or start.tzinfo), start)
                else value
            )
        if isinstance(value, int | float):
            moment = datetime.fromtimestamp(value / (1000 if value > 1e11 else 1), UTC)
            return "now" if is_the_present(moment, start) or is_the_present(moment, FROZEN_TIME) else value
    return value
