"""Which of a run's changes its goal needs. The rest, such as a lower stock, are the app's own doing."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import replace

from taskkit.proof.case import Case
from taskkit.proof.effects import creates_a_record, deeds_among, effects
from taskkit.proof.runs import Run
from taskkit.proof.solver.models import models_for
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
    needed = [change for each in (run, other) for change in await needed_changes(case, each.end)]
    apps = {change.segments[:2] for change in needed}
    own, others = (effects(each.episode, _unloaded(each, needed), within=apps) for each in (run, other))
    return own == others and (bool(own) or run.end.route == other.end.route)


def _unloaded(run: Run, needed: Sequence[Change]) -> Snapshot:
    loaded = [each for each in loaded_by(run) if each not in needed]
    return replace(run.end, state=reverted(run.end.state, loaded))


def loaded_by(run: Run) -> list[Change]:
    """What an app loads into a table when a record is opened, as it does a city's weather."""
    looking = (path for model in models_for(run.episode) for path in model.traces.looking)
    tables = {path.rpartition(".")[0] for path in looking if path.count(".") > 2 and "[" not in path}
    made = filter(creates_a_record, run.episode.changes(run.end))
    return [each for each in made if each.path.rpartition(".")[0] in tables]
