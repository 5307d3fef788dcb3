"""The episodes worth reading, since they speak against their task. No task's code is run."""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Iterator, Sequence
from functools import partial

from taskkit.episodes.scoring.results import Result
from taskkit.episodes.scoring.scores import Oddity
from taskkit.lint.goal_overlap import generated
from taskkit.lint.project import Project
from taskkit.lint.rules.solutions._steps import app_map
from taskkit.nav.static_walk import walk
from taskkit.workspace.catalog import Catalog, TaskRef
from taskkit.workspace.layout import Layout

_SHEET = "answer_sheet"
_FEWEST_FAILURES = 3


def oddities_in(episodes: Sequence[Result], layout: Layout) -> Iterator[Oddity]:
    project, tasks = Project(layout), {task.id: task for task in Catalog(layout).tasks()}
    by_task = defaultdict(list)
    for episode in (each for each in episodes if not each.outcome.error):
        by_task[episode.task].append(episode)
    for name, own in sorted(by_task.items()):
        for episode in (each for each in own if each.outcome.success):
            if reason := _unseen(episode, tasks.get(name), project) or _short(
                episode, tasks.get(name), project
            ):
                yield Oddity(task=name, reason=f"it succeeded, {reason}", file=str(episode.file))
        if len(own) >= _FEWEST_FAILURES and (check := _stumbling_block(own)):
            yield Oddity(task=name, reason=f"all {len(own)} episodes fail on {check}", file=str(own[0].file))


def _unseen(episode: Result, task: TaskRef | None, project: Project) -> str | None:
    if episode.recording is None:
        return None
    sights = [episode.recording.start, *episode.recording.steps]
    if app := next((app for app in episode.apps if all(each.app != app for each in sights)), None):
        return f"and never opened {app}"
    answers = any(each.app == _SHEET for each in sights)
    ends = (
        [walk(each.steps, task.apps, partial(app_map, project)).ends for each in task.solutions]
        if task
        else []
    )
    pages = {(app, node.id) for own in ends for app, node in own}
    if answers and ends and all(ends) and pages.isdisjoint((each.app, each.screen) for each in sights):
        return f"and never saw {min(pages)[1]}, where the solution reads the answer"
    return None


def _short(episode: Result, task: TaskRef | None, project: Project) -> str | None:
    entry, taken = project.shared(generated).get(episode.task), episode.steps - 1
    usual = (
        entry.agent_actions
        if entry
        else min((len(each.steps) for each in task.solutions), default=0)
        if task
        else 0
    )
    if taken < 1:
        return "with no action at all"
    return f"in {taken} actions, where the solution takes {usual}" if 2 * taken < usual else None


def _stumbling_block(episodes: Sequence[Result]) -> str | None:
    """It is telling only if all else was done."""
    if all(each.outcome.goal_met and not each.outcome.clean for each in episodes):
        return "their side effects, having met the goal"
    failed = {
        tuple(str(c.get("field")) for c in each.outcome.checks if not c.get("passed")) for each in episodes
    }
    is_near = all(each.outcome.progress > 0 or each.outcome.stop_reason == "COMPLETE" for each in episodes)
    (fields, *others) = failed
    return f"the check `{fields[0]}` alone" if is_near and not others and len(fields) == 1 else None
