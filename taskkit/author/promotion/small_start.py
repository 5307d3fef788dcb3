"""Making the stored start state small, without changing what any case shows."""

from __future__ import annotations

import json
from collections.abc import Sequence
from typing import Any

from taskkit.author.promotion.offline import Offline, OfflineCase
from taskkit.state.edits import GONE, Address, rewritten, value_at

SMALL = 16_000
"""The characters of JSON up to which a task's own apps are kept whole, in case its judge reads more."""
MAX_TRIALS = 200


async def trimmed(start: Any, cases: Sequence[OfflineCase], offline: Offline, apps: Sequence[str]) -> Any:
    edited = [edit[1] for case in cases for edit in (*case.edits, *case.draw.set_up)]
    touched = {address[:end] for address in edited for end in range(len(address) + 1)}
    trimmer = _Trimmer(start, cases, offline)
    await trimmer.look()
    own = {*touched, *(("apps", app) for app in apps), ("os", "time")}
    sections = [(group, name) for group in ("apps", "os") for name in start[group]]
    await trimmer.drop([section for section in sections if section not in own])
    waiting: list[Address] = [each for each in sections if each[1] in trimmer.state[each[0]]]
    while waiting and _size(trimmer.state) > SMALL and trimmer.trials < MAX_TRIALS:
        largest = max(waiting, key=lambda address: _size(value_at(start, address)))
        waiting.remove(largest)
        if _size(value_at(start, largest)) < SMALL / 20:  # what is large cannot be left out
            break
        if largest not in own:
            await trimmer.drop([largest])
        if isinstance(held := value_at(trimmer.state, largest), dict):
            waiting += [(*largest, key) for key in held]
    return trimmer.state


class _Trimmer:
    def __init__(self, state: Any, cases: Sequence[OfflineCase], offline: Offline) -> None:
        self.state = state
        self.trials = 0
        self._cases = cases
        self._offline = offline
        self._wanted: object = None

    async def look(self) -> None:
        self._wanted = await self._shown_by(self.state)

    async def drop(self, addresses: Sequence[Address]) -> None:
        """All of them that make no difference."""
        smaller = self.state
        for address in addresses:
            smaller = rewritten(smaller, address, GONE)
        self.trials += 1
        if await self._shown_by(smaller) == self._wanted:
            self.state = smaller
        elif half := len(addresses) // 2:
            await self.drop(addresses[:half])
            await self.drop(addresses[half:])

    async def _shown_by(self, state: Any) -> object:
        offline = self._offline
        judgements = [await offline.judge(state, case) for case in self._cases]
        judgements += [offline.judge_in_words(state, case) for case in self._cases if case.holds_in_words]
        return judgements, offline.drawn(state)


def _size(value: Any) -> int:
    return len(json.dumps(value, ensure_ascii=False))
