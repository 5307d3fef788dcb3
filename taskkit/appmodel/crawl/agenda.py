"""The loop of every search on the phone: of all that is left to try, the likeliest is tried next."""

from __future__ import annotations

from collections.abc import Callable, Hashable, Iterator
from itertools import count
from typing import Generic, TypeVar

Item = TypeVar("Item")


class Agenda(Generic[Item]):
    """Costs are reckoned for each choice, since a trial may change them. Of equals, the oldest is first."""

    def __init__(self, cost: Callable[[Item], float | tuple[float, ...]]) -> None:
        self.waiting: dict[Hashable, Item] = {}
        self.tried = 0
        self._cost = cost
        self._numbers = count()

    def add(self, item: Item, key: Hashable = None) -> None:
        """It takes the place of one that waits under the same key."""
        self.waiting[next(self._numbers) if key is None else key] = item

    def drop(self, is_needless: Callable[[Item], bool]) -> None:
        self.waiting = {key: item for key, item in self.waiting.items() if not is_needless(item)}

    def best_first(self, may_go_on: Callable[[], bool]) -> Iterator[Item]:
        """What is added on the way takes its turn too."""
        while self.waiting and may_go_on():
            self.tried += 1
            yield self.waiting.pop(min(self.waiting, key=lambda key: self._cost(self.waiting[key])))

    def at_most(self, trials: int) -> Iterator[Item]:
        return self.best_first(lambda: self.tried < trials)
