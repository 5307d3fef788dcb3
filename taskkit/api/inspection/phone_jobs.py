"""The worker's side of a live phone. What it holds lasts from one job to the next."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from contextlib import AsyncExitStack
from dataclasses import dataclass, field
from itertools import groupby
from typing import Any

from taskkit.api.inspection.failures import failed_step
from taskkit.api.inspection.offers import offers_of, written
from taskkit.api.inspection.outline import abridged
from taskkit.api.inspection.sights import Attempt, Check, Judged, Sight, TakenStep, TaskStart
from taskkit.api.inspection.state import StateView, view_of
from taskkit.appmodel.crawl.record import StateChange
from taskkit.base.errors import TaskkitError
from taskkit.nav.model import NavGraph
from taskkit.nav.routes import screens_at
from taskkit.phone.steps import Step
from taskkit.proof.answers import as_entries
from taskkit.proof.episode import Episode, open_episode
from taskkit.proof.render.phrases import shortened
from taskkit.proof.true_answer import Answer, judge_with, true_answer
from taskkit.state.allow import unexcused
from taskkit.state.diff import diff
from taskkit.workspace.adapters import Snapshot, as_plain
from taskkit.workspace.catalog import TaskRef
from taskkit.workspace.session import Session

_ROW_CHARACTERS = 300
_LABEL_CHARACTERS = 50
_SHORT_RUN = 8


@dataclass
class _Held:
    start: dict[str, Any] = field(default_factory=dict)
    episode: Episode | None = None
    teardown: AsyncExitStack = field(default_factory=AsyncExitStack)


_held = _Held()  # a worker has one phone


async def reset(session: Session, app: str | None, task: TaskRef | None, seed: int) -> TaskStart | None:
    await end_episode(session)
    phone = await session.phone()
    if task is None:
        await phone.reset([app] if app else None)
        if app:
            await phone.open_app(app)
        _held.start = await phone.peek_state()
        return None
    episode = _held.episode = await _held.teardown.enter_async_context(open_episode(session, task, seed))
    _held.start = episode.baseline.state
    return TaskStart(
        id=task.id,
        seed=seed,
        instruction=episode.instruction,
        params=episode.params,
        answer_fields=as_plain(episode.fields),
    )


async def end_episode(_: Session) -> None:
    await _held.teardown.aclose()
    _held.episode = None


async def take(session: Session, steps: Sequence[Step]) -> Attempt:
    phone = await session.phone()
    before = start = await Snapshot.of(phone)
    replay, moments = await phone.trace(steps)
    taken = []
    for record, moment in zip(replay.steps, moments, strict=True):
        taken.append(
            TakenStep(
                step=written(record.step),
                label=shortened(record.text.partition("\n")[0], _LABEL_CHARACTERS),
                route=None if moment.route == before.route else _place(moment.route, before.route),
                changes=len(_changes(session, before.state, moment.state)),
            )
        )
        before = Snapshot(moment.state, moment.route)
    page = await look(session)
    return Attempt(
        taken=taken,
        failure=failed_step(replay.failure, page, _graph(session, page.app)) if replay.failure else None,
        changes=_changes(session, start.state, await phone.peek_state()),
        page=page,
    )


async def look(session: Session) -> Sight:
    phone = await session.phone()
    route, survey = await phone.route(), await phone.survey()
    graph = _graph(session, route.get("app"))
    screens = screens_at(graph, route["path"]) if graph else []
    return Sight(
        app=route.get("app"),
        route=route.get("path"),
        screen=screens[0].id if screens else None,
        keyboard=survey.keyboard,
        controls=offers_of(survey),
        text=list(_lines(survey.rows)),
    )


async def screenshot(session: Session) -> bytes:
    return await (await session.phone()).screenshot()


async def state(session: Session) -> dict[str, Any]:
    return await (await session.phone()).get_state()


async def query(
    session: Session, path: str, find: str | None, offset: int, limit: int | None
) -> dict[str, Any]:
    """A `StateView`, as data: pickle cannot find a generic model by its name."""
    view: StateView = view_of(
        await (await session.phone()).peek_state(), path, find=find, offset=offset, limit=limit
    )
    return view.model_dump()


async def changes_since_start(session: Session) -> list[StateChange]:
    return _changes(session, _held.start, await (await session.phone()).peek_state())


async def judge(session: Session, answers: Sequence[Any]) -> Judged:
    episode = _held.episode
    assert episode is not None
    final = await Snapshot.of(episode.phone)
    judgement = await judge_with(episode, final, _answer(episode, answers))
    return Judged(
        passed=judgement.passed,
        success=judgement.success,
        progress=judgement.progress,
        checks=[
            Check(
                field=str(check.get("field", "")),
                passed=check["passed"],
                expected=abridged(check.get("expected")),
                actual=abridged(check.get("actual")),
            )
            for check in judgement.checks
        ],
        unexpected_changes=[
            StateChange(path=str(found.get("field")), before=found.get("before"), after=found.get("after"))
            for found in judgement.warnings
        ],
        true_answers=await _true_answers(episode, final),
    )


def _answer(episode: Episode, answers: Sequence[Any]) -> Answer:
    if not answers:
        return Answer()
    entries = as_entries(answers, episode.fields)
    if entries is None:
        labels = ", ".join(repr(field.get("label", "")) for field in episode.fields)
        remedy = (
            f"Give one text or number for each of these: {labels}." if labels else "Give text or a number."
        )
        raise TaskkitError("the answers do not fit the task's fields", remedy=remedy)
    return Answer(entries)


async def _true_answers(episode: Episode, final: Snapshot) -> list[Any]:
    try:
        return list((await true_answer(episode, final)).entries)
    except TaskkitError:  # an answer may exist only once the deed is done
        return []


def _changes(session: Session, before: dict[str, Any], after: dict[str, Any]) -> list[StateChange]:
    changes = unexcused(diff(before, after), session.adapter.package.BaseTask.always_ignore)
    return [StateChange(path=change.path, before=change.before, after=change.after) for change in changes]


def _lines(rows: list[list[str]]) -> Iterator[str]:
    """The many short rows of a wheel or of an index make one line."""
    for is_short, run in groupby(map(" | ".join, rows), lambda line: len(line) <= 2 and line.isascii()):
        lines = list(run)
        for line in [" ".join(lines)] if is_short and len(lines) > _SHORT_RUN else lines:
            yield shortened(line, _ROW_CHARACTERS)


def _place(route: dict[str, str], earlier: dict[str, str]) -> str:
    if not route.get("app"):
        return "the home screen"
    return route["path"] if route["app"] == earlier.get("app") else f"{route['app']} {route['path']}"


def _graph(session: Session, app: str | None) -> NavGraph | None:
    return session.graph(app) if app else None
