"""A task from the steps that solve it, as the explorer's recorder makes one."""

from __future__ import annotations

from collections.abc import Mapping, Sequence
from pathlib import Path

from taskkit.api.new_task import Progress
from taskkit.api.validate import seed_list
from taskkit.author.drafts import Order, declared_actions, settle
from taskkit.author.recording.draft import Choices, Recording
from taskkit.author.recording.fitter import fit_and_prove
from taskkit.author.recording.observation import observe
from taskkit.author.recording.task_draft import draft_task
from taskkit.author.report import NewTasks, Skipped
from taskkit.phone.steps import Step, parse_step
from taskkit.proof.report import DEFAULT_SEEDS
from taskkit.workspace.builds import check_built
from taskkit.workspace.layout import find_layout
from taskkit.workspace.pool.worker import Worker
from taskkit.workspace.simulator import runnable_app


def record_steps(
    app: str,
    steps: Sequence[object],
    *,
    workspace: Path | str | None = None,
    url: str | None = None,
    progress: Progress | None = None,
) -> Recording:
    """Take steps in an app. Gives the changes that could be goals, and the values that could vary."""
    layout = find_layout(workspace)
    chosen = runnable_app(layout, app)
    check_built(layout, [chosen.id], url)
    parsed = [step if isinstance(step, Step) else parse_step(step, {}) for step in steps]
    with Worker(layout, url=url, progress=progress) as worker:
        return worker.run(observe, chosen.id, parsed)


def task_from_recording(
    recording: Recording,
    *,
    goals: Sequence[str] | None = None,
    parameters: Sequence[str] | Mapping[str, Sequence[str] | None] = (),
    templates: Sequence[str] = (),
    name: str | None = None,
    suite: str | None = None,
    seeds: int | Sequence[int] = DEFAULT_SEEDS,
    workspace: Path | str | None = None,
    url: str | None = None,
    progress: Progress | None = None,
) -> NewTasks:
    """Write the task that a recording solves, and prove it. Whatever is not given is suggested.

    `goals` are paths of its `effects`. `parameters` are names of its `values`, alone or each with the
    values to draw from. Those that the steps do not work for are left out, and listed in `skipped`.
    """
    layout = find_layout(workspace)
    named = [parameters] if isinstance(parameters, str) else parameters
    varied = named if isinstance(named, Mapping) else dict.fromkeys(named)
    choices = Choices(
        name=name,
        suite=suite,
        templates=_listed(templates),
        goals=None if goals is None else _listed(goals),
        parameters={key: None if given is None else _listed(given) for key, given in varied.items()},
    )
    drafted = draft_task(layout, recording, choices)
    check_built(layout, drafted.spec.apps, url)
    order = Order(drafted.suite.name, seed_list(seeds), False, url)
    with Worker(layout, url=url, progress=progress) as worker:
        fitted = worker.run(fit_and_prove, drafted.selection, drafted.spec, order)
    task = settle(layout, fitted.tried, declared_actions(layout, fitted.tried.spec))
    return NewTasks(tasks=[task], skipped=[Skipped(subject=task.id, reason=why) for why in fitted.dropped])


def _listed(given: Sequence[str]) -> list[str]:
    return [given] if isinstance(given, str) else [str(each) for each in given]
