"""Which changes an allow-list does not excuse."""

from __future__ import annotations

from collections.abc import Iterable, Sequence
from typing import Any

from taskkit.state.diff import Change, Step, diff
from taskkit.state.paths import (
    Added,
    AnyItem,
    AnyKey,
    Filter,
    Key,
    Projection,
    Quota,
    Removed,
    Segment,
    find,
    held_key,
    parse,
    position_of,
    reads_as,
)

Pattern = tuple[Segment, ...]


def unexcused(changes: Iterable[Change], allowed: Iterable[str]) -> list[Change]:
    """The changes of a `diff` that no allowed path covers. Both start from the same root."""
    return _AllowList(allowed).sift(changes)


class _AllowList:
    def __init__(self, allowed: Iterable[str]) -> None:
        self.patterns: list[Pattern] = []
        self.quotas: dict[Pattern, int] = {}
        self.found: dict[tuple[int, Filter], tuple[int | None, object]] = {}
        for written in map(parse, allowed):
            # MobileGym takes `[*]` for any item, and has no other way to say so of records with ids.
            pattern = tuple(AnyItem() if each == Projection("*") else each for each in written)
            if pattern and isinstance(pattern[-1], Quota):
                self.quotas[pattern[:-1]] = pattern[-1].count
            elif pattern:
                self.patterns.append(pattern)

    def sift(self, changes: Iterable[Change]) -> list[Change]:
        return [left for change in changes for left in self._left_of(change)]

    def _left_of(self, change: Change) -> list[Change]:
        steps = change.steps or tuple(Step(segment, None, None) for segment in change.segments)
        rests = [(pattern, self._rest(pattern, steps)) for pattern in self.patterns]
        if any(rest == () for _, rest in rests):
            return []
        if not steps or not _is_addition(change, steps[-1]):
            return [change]
        reaching_in = [(pattern, rest) for pattern, rest in rests if rest]
        if steps[-1].new_position is not None:
            # A path that picks out a new record excuses all of it: the app chooses its id and defaults.
            picked = any(pattern[-len(rest) - 1] != AnyItem() for pattern, rest in reaching_in)
            return [] if picked or self._spend_quota(steps) else [change]
        if self._spend_quota(steps):
            return []
        if reaching_in or any(self._rest(pattern, steps) is not None for pattern in self.quotas):
            return self._left_of_new_parent(change, steps)
        return [change]

    def _spend_quota(self, steps: Sequence[Step]) -> bool:
        for pattern, count in self.quotas.items():
            if count and self._rest(pattern, steps[:-1], descendants=False) == ():
                self.quotas[pattern] -= 1
                return True
        return False

    def _left_of_new_parent(self, change: Change, steps: tuple[Step, ...]) -> list[Change]:
        """An allowed path needs its parents to exist, but does not excuse what else they hold."""
        if not isinstance(change.after, dict | list):
            return [change]
        parts = diff(type(change.after)(), change.after, under=steps)
        left = self.sift(parts)
        return [change] if parts and left == parts else left

    def _rest(self, pattern: Pattern, steps: Sequence[Step], *, descendants: bool = True) -> Pattern | None:
        """What remains of `pattern` below these steps, or None if it leads elsewhere."""
        cursor = 0
        for step in steps:
            if cursor == len(pattern):
                return () if descendants else None
            if isinstance(step.segment, Key) and not isinstance(pattern[cursor], AnyKey):
                name, cursor = held_key({step.segment.name: None}, pattern, cursor)
                if name is None:
                    return None
            elif self._picks(pattern[cursor], step):
                cursor += 1
            else:
                return None
        return pattern[cursor:]

    def _picks(self, wanted: Segment, step: Step) -> bool:
        if isinstance(wanted, AnyKey | AnyItem):
            return isinstance(step.segment, Key) == isinstance(wanted, AnyKey)
        if wanted == step.segment:
            return True
        if isinstance(wanted, Added) and isinstance(step.segment, Added) and step.new_position is not None:
            return reads_as(step.after[step.new_position], wanted.value)
        if (
            isinstance(wanted, Removed)
            and isinstance(step.segment, Removed)
            and step.old_position is not None
        ):
            return reads_as(step.before[step.old_position], wanted.value)
        if isinstance(wanted, Filter):
            if (position := self._find(step.after, wanted)) is not None:
                return position == step.new_position
            position = self._find(step.before, wanted)
            return position is not None and position == step.old_position
        position = position_of(wanted)
        if position is None:
            return False
        if isinstance(step.segment, Added | Removed):
            # Equal values cannot be told apart, so go by the value that stands at the position.
            items = step.after if isinstance(step.segment, Added) else step.before
            return position < len(items or ()) and str(items[position]) == step.segment.value
        return position == (step.old_position if step.new_position is None else step.new_position)

    def _find(self, items: list[Any] | None, wanted: Filter) -> int | None:
        """Searched once per list, however many of its items changed."""
        key = id(items), wanted
        if key not in self.found:
            self.found[key] = find(items or (), wanted), items  # holding the list keeps its id unique
        return self.found[key][0]


def _is_addition(change: Change, last: Step) -> bool:
    return change.before is None and last.old_position is None
