"""The records that an answer counts, where taking one away does not change it, as in "which has more?"."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import replace

from taskkit.proof.sources import Place, Reckon, Source, places_read
from taskkit.state.edits import GONE, rewritten, value_at
from taskkit.workspace.adapters import Snapshot

_COPIES = 30


async def counted(reckon: Reckon, start: Snapshot, end: Snapshot, apps: Sequence[str]) -> list[Source]:
    """Many copies of one on the losing side turn the answer. More of one on the other side turn it back."""
    answers, places = await places_read(reckon, start, end, apps)
    records = [each for each in places if isinstance(each[2], dict)]

    async def with_copies(*some: tuple[Place, int]) -> list[str]:
        states = [start.state, end.state]
        for (first, later, record), copies in some:
            homes = zip(states, (first[:-1], later[:-1]), strict=True)
            states = [rewritten(own, home, [*value_at(own, home), *[record] * copies]) for own, home in homes]
        return await reckon(replace(start, state=states[0]), replace(end, state=states[1]))

    losing = [each for each in records if await with_copies((each, _COPIES)) not in ([], answers)]
    winning = [
        each
        for each in records
        if losing and await with_copies((losing[0], _COPIES), (each, 3 * _COPIES)) == answers
    ]
    return [Source(place, record, GONE, frozenset({0})) for place, _, record in (*losing, *winning)]
