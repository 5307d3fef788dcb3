"""Which of a run's changes its goal needs. The rest, such as a lower stock, are the app's own doing."""

from __future__ import annotations

from dataclasses import replace

from taskkit.proof.case import Case
from taskkit.proof.effects import deeds_among, effects
from taskkit.proof.runs import Run
from taskkit.state.diff import Change
from taskkit.state.edits import reverted
from taskkit.workspace.adapters import Snapshot

MAX_JUDGED_CHANGES = 12


async def needed_changes(case: Case, end: Snapshot) -> list[Change]:
    changes = deeds_among(case.instance, case.instance.changes(end))[:MAX_JUDGED_CHANGES]
    needed = []
    for change in (change for change in changes if not case.instance.is_trace(change.path)):
        judgement = await case.judge(replace(end, state=reverted(end.state, [change])))
        if not (judgement and judgement.success):
            needed.append(change)
    return needed


async def has_the_same_goal(case: Case, run: Run, other: Run) -> bool:
    """Another run may come to the same, after looking up something else in another app."""
    apps = {change.segments[:2] for each in (run, other) for change in await needed_changes(case, each.end)}
    own, others = (effects(each.episode, each.end, within=apps) for each in (run, other))
    return own == others and (bool(own) or run.end.route == other.end.route)
