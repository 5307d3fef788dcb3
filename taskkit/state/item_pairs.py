"""Which item of a list became which."""

from __future__ import annotations

from collections import Counter, defaultdict
from collections.abc import Hashable, Sequence
from itertools import zip_longest
from typing import Any

from taskkit.runtime.places import key_of
from taskkit.state.values import fingerprint

Pair = tuple[int | None, int | None]
"""An item's position before and after. None on the side where it does not exist."""

_NO_IDENTITY = object()


def identity_key(items: Sequence[Any]) -> str | None:
    """The field that tells a list's records apart, going by its first record."""
    return key_of(next((item for item in items if isinstance(item, dict)), {}))


def pair_records(before: Sequence[Any], after: Sequence[Any], key: str | None) -> list[Pair]:
    """Pair items by `key`. Those that share its value, or lack it, are paired by their content."""
    groups: dict[Hashable, tuple[list[int], list[int]]] = defaultdict(lambda: ([], []))
    for side, items in enumerate((before, after)):
        for position, item in enumerate(items):
            identified = isinstance(item, dict) and key in item
            groups[fingerprint(item[key]) if identified else _NO_IDENTITY][side].append(position)
    pairs: list[Pair] = []
    for olds, news in groups.values():
        if len(olds) <= 1 and len(news) <= 1:
            pairs += zip_longest(olds, news)
            continue
        aligned = _align(
            [fingerprint(before[old]) for old in olds], [fingerprint(after[new]) for new in news]
        )
        pairs += [
            (None if old is None else olds[old], None if new is None else news[new]) for old, new in aligned
        ]
    return pairs


def _align(before: list[Hashable], after: list[Hashable]) -> list[Pair]:
    """Pair by position, unless insertions and deletions explain the lists with fewer changes."""

    def changes(pairs: list[Pair]) -> int:
        return sum(old is None or new is None or before[old] != after[new] for old, new in pairs)

    by_position: list[Pair] = list(zip_longest(range(len(before)), range(len(after))))
    if changes(by_position) <= max(1, abs(len(before) - len(after))):
        return by_position
    shifted: list[Pair] = []
    old_from = new_from = 0
    for old, new in [*common_subsequence(before, after), (len(before), len(after))]:
        shifted += [*zip_longest(range(old_from, old), range(new_from, new)), (old, new)]
        old_from, new_from = old + 1, new + 1
    return min(by_position, shifted[:-1], key=changes)


def common_subsequence(before: list[Hashable], after: list[Hashable]) -> list[tuple[int, int]]:
    """The positions of the most items that stand in the same order in both lists."""
    head = _common_run(before, after)
    tail = _common_run(before[head:][::-1], after[head:][::-1])
    old_end, new_end = len(before) - tail, len(after) - tail
    middle = _longest_match(before[head:old_end], after[head:new_end])
    return [
        *((position, position) for position in range(head)),
        *((head + old, head + new) for old, new in middle),
        *((old_end + offset, new_end + offset) for offset in range(tail)),
    ]


def _common_run(left: list[Hashable], right: list[Hashable]) -> int:
    differing = (position for position, (a, b) in enumerate(zip(left, right, strict=False)) if a != b)
    return next(differing, min(len(left), len(right)))


def _longest_match(before: list[Hashable], after: list[Hashable]) -> list[tuple[int, int]]:
    """The bit-vector method. Unlike difflib's, it stays exact and fast on lists of like items."""
    places: dict[Hashable, int] = defaultdict(int)
    for position, item in enumerate(before):
        places[item] |= 1 << position
    # Bit i of row j is clear where before[i] lengthens the match with after[:j].
    everything = (1 << len(before)) - 1
    rows = [everything]
    for item in after:
        matches = rows[-1] & places[item]
        rows.append(((rows[-1] + matches) | (rows[-1] - matches)) & everything)
    pairs = []
    old, new = len(before) - 1, len(after) - 1
    while old >= 0 and new >= 0:
        if before[old] == after[new]:
            pairs.append((old, new))
            old, new = old - 1, new - 1
        elif rows[new + 1] >> old & 1:
            old -= 1
        else:
            new -= 1
    return pairs[::-1]


def surplus(items: Sequence[Any], others: Sequence[Any]) -> list[int]:
    """The positions of the items left over once each of `others` has claimed an equal one."""
    unclaimed = Counter(map(fingerprint, others))
    positions = []
    for position, item in enumerate(map(fingerprint, items)):
        unclaimed[item] -= 1
        if unclaimed[item] < 0:
            positions.append(position)
    return positions
