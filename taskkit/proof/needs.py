"""Which of a run's changes its goal needs. The rest, such as a lower stock, are the app's own doing."""

from __future__ import annotations

from dataclasses import replace

from taskkit.appmodel.traces import is_trace
from taskkit.proof.case import Case
from taskkit.proof.effects import deeds_among
from taskkit.state.diff import Change
from taskkit.state.edits import reverted
from taskkit.workspace.adapters import Snapshot

MAX_JUDGED_CHANGES = 12


async def needed_changes(case: Case, end: Snapshot) -> list[Change]:
    changes = deeds_among(case.instance.changes(end))[:MAX_JUDGED_CHANGES]
    needed = []
    for change in (change for change in changes if not is_trace(change.path)):
        judgement = await case.judge(replace(end, state=reverted(end.state, [change])))
        if not (judgement and judgement.success):
            needed.append(change)
    return needed
