"""What changed between two states."""

from __future__ import annotations

from collections.abc import Iterator
from dataclasses import dataclass, field
from typing import Any

from taskkit.base.errors import TaskkitError
from taskkit.state.item_pairs import common_subsequence, identity_key, pair_records, surplus
from taskkit.state.lazy_copy import settled
from taskkit.state.paths import Added, Filter, Index, Key, Removed, Segment, parse, render
from taskkit.state.values import fingerprint, same

__all__ = ["MAX_DEPTH", "ORDER", "RELATIVE_ORDER", "Change", "Step", "diff", "differences", "identity_key"]

MAX_DEPTH = 100
ORDER = Key("_order")
RELATIVE_ORDER = Key("_relative_order")


@dataclass(frozen=True, slots=True)
class Step:
    """One level of the way to a change: the container before and after, and the part taken."""

    segment: Segment
    before: Any
    after: Any
    old_position: int | None = None
    new_position: int | None = None


@dataclass(frozen=True, slots=True)
class Change:
    """One difference. `before` is None for an addition, and `after` for a removal."""

    path: str
    before: Any
    after: Any
    steps: tuple[Step, ...] = field(default=(), compare=False, repr=False)

    @property
    def segments(self) -> tuple[Segment, ...]:
        """The path in parts. Unlike `path`, this keeps a key that holds dots in one piece."""
        return tuple(step.segment for step in self.steps) or parse(self.path)


def diff(before: Any, after: Any, *, under: tuple[Step, ...] = ()) -> list[Change]:
    """Every difference, in the order of the states. A null equals a missing key.

    `under` is the way to these two values, when they are part of a larger state.
    """
    return list(differences(before, after, under=under))


def differences(before: Any, after: Any, *, under: tuple[Step, ...] = ()) -> Iterator[Change]:
    """The same one at a time, for a caller that needs only the first."""
    try:
        yield from _compare(settled(before), settled(after), under)
    except RecursionError:
        raise _too_deep() from None


def _too_deep() -> TaskkitError:
    return TaskkitError(
        f"the state is nested more deeply than the limit of {MAX_DEPTH} levels", remedy="Flatten it."
    )


def _change(steps: tuple[Step, ...], before: Any, after: Any) -> Change:
    return Change(render(step.segment for step in steps), before, after, steps)


def _compare(before: Any, after: Any, steps: tuple[Step, ...]) -> Iterator[Change]:
    are_objects = isinstance(before, dict) and isinstance(after, dict)
    # Two states often share whole apps, which then need no comparing.
    if before is after or (not (are_objects and len(steps) < 2) and same(before, after)):
        return
    if len(steps) > MAX_DEPTH:
        raise _too_deep()
    if are_objects:
        for key in before | after:
            if (was := before.get(key)) is not (now := after.get(key)):
                yield from _compare(was, now, (*steps, Step(Key(str(key)), before, after)))
    elif not (isinstance(before, list) and isinstance(after, list)):
        yield _change(steps, before, after)
    elif any(isinstance(item, dict | list) for item in before + after):
        yield from _compare_records(before, after, steps)
    else:
        yield from _compare_plain_values(before, after, steps)


def _compare_plain_values(before: list[Any], after: list[Any], steps: tuple[Step, ...]) -> Iterator[Change]:
    removed = surplus(before, after)
    for old in removed:
        step = Step(Removed(str(before[old])), before, after, old_position=old)
        yield _change((*steps, step), before[old], None)
    for new in surplus(after, before):
        step = Step(Added(str(after[new])), before, after, new_position=new)
        yield _change((*steps, step), None, after[new])
    in_order = common_subsequence(list(map(fingerprint, before)), list(map(fingerprint, after)))
    if len(in_order) < len(before) - len(removed):
        yield _change((*steps, Step(ORDER, before, after)), before, after)


def _compare_records(before: list[Any], after: list[Any], steps: tuple[Step, ...]) -> Iterator[Change]:
    key = identity_key(before) or identity_key(after)
    survivors: list[tuple[int, int]] = []
    for old, new in pair_records(before, after, key):
        was = None if old is None else before[old]
        now = None if new is None else after[new]
        item = was if new is None else now
        segment: Segment
        if key and isinstance(item, dict) and key in item:
            segment = Filter(key, str(item[key]))
        else:
            segment = Index(next(position for position in (new, old) if position is not None))
        here = (*steps, Step(segment, before, after, old, new))
        if old is None or new is None:
            yield _change(here, was, now)
            continue
        yield from _compare(was, now, here)
        if isinstance(segment, Filter):
            survivors.append((old, new))
    old_order = [new for _, new in sorted(survivors)]
    if old_order != sorted(old_order):
        yield _change(
            (*steps, Step(RELATIVE_ORDER, before, after)),
            [after[position][key] for position in old_order],
            [after[position][key] for position in sorted(old_order)],
        )
