"""Which paths are asked for, and the choice of them from a numbered or an ordered supply."""

from __future__ import annotations

import random
from collections.abc import Callable, Iterator
from dataclasses import dataclass
from functools import cached_property, partial
from itertools import islice

from taskkit.base.errors import TaskkitError
from taskkit.nav.loopless import MAX_DEPTH
from taskkit.nav.paths import Steps

MAX_HELD_PATHS = 1_000_000


@dataclass(frozen=True, eq=False)
class Listing:
    """`listed` of `count` paths, made as `stream()` is read. None stands for a number that is not known."""

    count: int | None
    listed: int | None
    truncated: bool
    stream: Callable[[], Iterator[Steps]]

    @cached_property
    def held(self) -> tuple[Steps, ...]:
        if (self.listed or 0) <= MAX_HELD_PATHS:
            paths = tuple(islice(self.stream(), MAX_HELD_PATHS + 1))
            if len(paths) <= MAX_HELD_PATHS:
                return paths
        raise TaskkitError(
            f"there are more paths than the limit of {MAX_HELD_PATHS:,} that can be held at once",
            remedy="Give --limit or --sample, or stream them with --format jsonl.",
        )

    def __eq__(self, other: object) -> bool:
        return isinstance(other, Listing) and (self.count, self.held) == (other.count, other.held)

    def __hash__(self) -> int:
        return hash(self.count)

    def __reduce__(self) -> tuple[type[Listing], tuple[object, ...]]:
        """Another process gets the paths, not the search that makes them."""
        return Listing, (self.count, self.listed, self.truncated, partial(iter, self.held))


@dataclass(frozen=True)
class Selection:
    """The tied shortest paths, else the `k` shortest, else all up to `max_depth`.

    The first `limit` of them are listed, or `sample` of them drawn with `seed`; neither limits `k`.
    """

    limit: int | None = None
    k: int | None = None
    max_depth: int | None = None
    sample: int | None = None
    seed: int = 0

    def __post_init__(self) -> None:
        if self.limit is not None and self.limit < 0:
            raise TaskkitError(
                f"the limit {self.limit} is negative", remedy="Give 0 to count without listing."
            )
        for name, number in (("k", self.k), ("sample", self.sample)):
            if number is not None and not 1 <= number <= MAX_HELD_PATHS:
                raise TaskkitError(f"{name} is {number}", remedy=f"Give 1 to {MAX_HELD_PATHS:,}.")
        if self.max_depth is not None and not 0 <= self.max_depth <= MAX_DEPTH:
            raise TaskkitError(f"the depth is {self.max_depth}", remedy=f"Give 0 to {MAX_DEPTH}.")
        if self.k and self.sample:
            raise TaskkitError(
                "the k shortest paths cannot be sampled", remedy="Sample those up to --max-depth instead."
            )

    @property
    def ties_only(self) -> bool:
        return self.k is None and self.max_depth is None

    def of_numbered(self, count: int, path_at: Callable[[int], Steps]) -> Listing:
        wanted = self.sample or self.k or self.limit
        listed = count if wanted is None else min(wanted, count)
        numbers = _draw(count, listed, self.seed) if self.sample else range(listed)
        return Listing(count, listed, listed < count, lambda: map(path_at, numbers))

    def of_ordered(self, paths: Callable[[], Iterator[Steps]]) -> Listing:
        """For paths whose number shows only when they run out."""
        wanted = self.k or self.limit
        if wanted is None:
            return Listing(None, None, False, paths)
        held = Listing(None, None, False, lambda: islice(paths(), min(wanted, MAX_HELD_PATHS) + 1)).held
        cut = len(held) > wanted
        return Listing(None if cut else len(held), min(wanted, len(held)), cut, lambda: iter(held[:wanted]))


def _draw(count: int, size: int, seed: int) -> list[int]:
    """Different numbers below `count`, each order equally likely. `random.sample` stops at 2**63."""
    generator = random.Random(seed)
    moved: dict[int, int] = {}
    drawn = []
    for position in range(size):
        other = generator.randrange(position, count)
        drawn.append(moved.get(other, other))
        moved[other] = moved.get(position, position)
    return drawn
