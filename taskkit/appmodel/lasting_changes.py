"""Telling what someone may want done from drafts and from the traces of looking around.

A key's name only puts a change last. Where steps change nothing else, the phone decides.
"""

from __future__ import annotations

import json
from collections.abc import Iterable, Sequence

from taskkit.appmodel.bench import AppBench, page_before, path_of
from taskkit.appmodel.crawl.record import StateChange, Way
from taskkit.appmodel.crawl.walk import Walk
from taskkit.appmodel.traces import is_trace
from taskkit.base.names import words
from taskkit.phone.steps import Step
from taskkit.state.diff import ORDER, RELATIVE_ORDER
from taskkit.state.paths import Key, Segment, parse

NOTHING_LASTS = "it changes nothing lasting in the app's state"
BACK = Step("system.back")

_SCRATCH_WORDS = {"draft", "drafts", "temp", "tmp", "pending"}


def seems_to_last(path: Sequence[Segment]) -> bool:
    """`path` is from the app's own state."""
    names = {word for part in path if isinstance(part, Key) for word in words(part.name)}
    return _is_a_value(path) and not names & _SCRATCH_WORDS


def plainly_lasting(changes: Iterable[StateChange], steps: Iterable[Step] = ()) -> list[StateChange]:
    """Those that no name casts doubt on. A chat's history holds what someone wrote, and so is no trace."""
    typed = [step.typed for step in steps if step.typed]

    def is_a_written_record(change: StateChange) -> bool:
        return (
            isinstance(change.after, dict) and _holds(change, typed) and "search" not in change.path.lower()
        )

    kept = (each for each in changes if seems_to_last(parse(each.path)[2:]))
    return [each for each in kept if not is_trace(each.path) or is_a_written_record(each)]


async def lasting_of(
    bench: AppBench, way: Way, steps: Sequence[Step], changes: Sequence[StateChange]
) -> list[StateChange]:
    """Of the changes that these steps make. If all of them seem to be passing, the phone decides."""
    if (
        plainly := plainly_lasting(changes, [*(each.to_step() for each in way.steps), *steps])
    ) or not changes:
        return plainly
    return await _found_to_last(bench, await bench.along(way), steps)


async def _found_to_last(bench: AppBench, start: Walk, steps: Sequence[Step]) -> list[StateChange]:
    """The changes that walking does not make, and that outlast going all the way back and closing the app.

    A search keeps what was typed just as a form does, but only a form is then left. And a calendar keeps the
    day in view as it keeps a setting, so a lone value counts only if a form or a tagged action sets it.
    """
    done = await bench.observer.see(start.way, steps)
    end = done.route and done.route.partition("?")[0]
    if not done.changes or end not in {path_of(page) for page in (start.start, *start.hops)}:
        return []
    left = await bench.observer.see(start.way, [*steps, *[BACK] * (len(start.hops) + 1)], then_close=True)
    moves = (hop for hop in start.hops if hop.sight.route != page_before(hop).sight.route)
    walked = {_keys(change) for hop in moves for change in hop.sight.changes}
    typed = [step.typed for step in (*start.steps, *steps) if step.typed]
    is_action = any(each and each.kind == "action" for each in map(start.sight.control_of, steps))

    def is_meant(change: StateChange) -> bool:
        if _holds(change, typed):
            return end != path_of(start) and steps[-1] != BACK and change.after in typed
        return is_action or not isinstance(parse(change.path)[-1], Key)

    return [
        change
        for change in done.changes
        if left.persists
        and change in left.changes
        and _is_a_value(parse(change.path)[2:])
        and _keys(change) not in walked
        and is_meant(change)
    ]


def _holds(change: StateChange, texts: Iterable[str]) -> bool:
    return any(text in json.dumps(change.after, ensure_ascii=False) for text in texts)


def _is_a_value(path: Sequence[Segment]) -> bool:
    return bool(path) and path[-1] not in (ORDER, RELATIVE_ORDER)


def _keys(change: StateChange) -> tuple[Segment, ...]:
    return tuple(part for part in parse(change.path) if isinstance(part, Key))
