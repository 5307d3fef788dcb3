"""Running a recorded task on each value of each parameter, to keep those that work and learn the rest."""

from __future__ import annotations

from dataclasses import dataclass, field
from typing import Any

from taskkit.appmodel.allow_list import Run, allow_list
from taskkit.appmodel.traces import is_trace
from taskkit.author.drafts import Order, Tried, try_out
from taskkit.author.recording.draft import Option, Value
from taskkit.author.recording.selection import Selection
from taskkit.author.recording.spec import params_for, specify
from taskkit.author.suite import Suite
from taskkit.base.errors import TaskkitError
from taskkit.base.levels import difficulty_of
from taskkit.base.templates import placeholders_in
from taskkit.program.codegen.spec import TaskSpec
from taskkit.proof.episode import BrokenTask, open_episode
from taskkit.proof.runs import steps_of, take
from taskkit.workspace.catalog import TaskRef
from taskkit.workspace.session import Session


@dataclass(frozen=True)
class Fitted:
    tried: Tried
    dropped: list[str]
    """For each value that was left out, why."""


@dataclass
class _Outcome:
    problem: str | None = None
    run: Run = field(default_factory=lambda: ([], {}))
    agent_actions: int = 0


async def fit_and_prove(session: Session, selection: Selection, spec: TaskSpec, order: Order) -> Fitted:
    suite = Suite(session.layout, order.suite)
    kept = {value.name: [value.recorded] for value in selection.parameters}
    dropped = []
    with suite.staged(suite.draft(spec)) as staged:
        outcomes = [recorded := await _run(session, staged, selection, {})]
        # If not even the recorded values work, the proof says why.
        for value in [] if recorded.problem else selection.parameters:
            for option in value.options[1:]:
                session.report(f"trying {value.name} = {option.label}")
                outcome = await _run(session, staged, selection, {value.name: option})
                if problem := outcome.problem or _further_change(outcome, recorded):
                    dropped.append(f"{{{value.name}}} = {option.label}: {problem}")
                else:
                    kept[value.name].append(option)
                    outcomes.append(outcome)
            _check_it_varies(value, kept[value.name], dropped)
    if not recorded.problem:
        spec = specify(selection.with_options(kept), spec.name, spec.templates)
        app = spec.apps[0] if len(spec.apps) == 1 else ""
        searched = [{"field": path, "before": []} for path in selection.recording.search_traces]
        spec.expected_changes = allow_list([*(outcome.run for outcome in outcomes), (searched, {})], app)
        spec.difficulty = difficulty_of(max(outcome.agent_actions for outcome in outcomes))
    return Fitted(await try_out(session, spec, order), dropped)


def _check_it_varies(value: Value, kept: list[Option], dropped: list[str]) -> None:
    if len(kept) < 2:
        raise TaskkitError(
            f"the steps work only for the recorded value of {{{value.name}}}. For {dropped[-1]}",
            remedy="Give it other values, or keep it fixed.",
        )


async def _run(session: Session, task: TaskRef, selection: Selection, others: dict[str, Option]) -> _Outcome:
    params: dict[str, Any] = {}
    in_paths = {}
    for value in selection.parameters:
        option = others.get(value.name, value.recorded)
        params |= params_for(value, option)
        if value.kind in ("item", "text"):
            in_paths[str(option.given)] = value.id_parameter
    try:
        async with open_episode(session, task, 0, params) as episode:
            if (await episode.judge()).success:
                return _Outcome("the task begins solved")
            run = await take(episode, steps_of(episode.task.optimal_paths[0], episode.task.params))
    except BrokenTask as error:
        return _Outcome(error.message)
    if run.replay.failure:
        return _Outcome(run.replay.failure.message.partition("\n")[0])
    if run.judgement is None or not run.judgement.success:
        return _Outcome("the steps do not reach the goal")
    return _Outcome(None, (run.judgement.warnings, in_paths), run.agent_actions)


def _further_change(outcome: _Outcome, recorded: _Outcome) -> str | None:
    """One allow-list for unlike items would excuse, for each, what only the others need."""
    own, known = (allow_list([each.run], "") for each in (outcome, recorded))
    further = [path for path in own if path not in known and not any(placeholders_in(path))]
    return next((f"it also changes {path}" for path in further if not is_trace(path)), None)
