"""One operation with a caller's values: done on a pristine phone, or as steps of a solution."""

from __future__ import annotations

from collections.abc import Mapping
from dataclasses import replace
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any, Literal

from pydantic import BaseModel, Field

from taskkit.appmodel.calls import Call
from taskkit.appmodel.crawl.journal import Journal
from taskkit.appmodel.crawl.lab import State
from taskkit.appmodel.crawl.record import RecordedStep, StateChange
from taskkit.appmodel.current_model import bench_for
from taskkit.appmodel.format import Operation
from taskkit.appmodel.store import ModelFile
from taskkit.appmodel.verification import problem_of
from taskkit.appmodel.world import World
from taskkit.base.errors import TaskkitError
from taskkit.base.templates import constant
from taskkit.phone.steps import Step
from taskkit.workspace.apps import App
from taskkit.workspace.layout import Layout
from taskkit.workspace.session import Session


class Performance(BaseModel):
    version: Literal[1] = 1
    operation: str
    arguments: dict[str, Any]
    worked: bool = Field(description="Whether the operation's effects came about.")
    problem: str | None = None
    start: dict[str, Any] = Field(default={}, description="The state that was set first.")
    steps: list[RecordedStep]
    changes: list[StateChange]


def steps_of_operation(layout: Layout, state: State, name: str, given: Mapping[str, Any]) -> list[Any]:
    """For a solution, from wherever the phone is. There are none if its effect holds already."""
    app_id, _, own = name.rpartition(".")
    if not app_id:
        raise TaskkitError(f"{name!r} names no app", remedy='Write look.operation("app.operation", ...).')
    app = layout.app(app_id)
    if (model := ModelFile.of(layout, app).model) is None:
        raise TaskkitError(f"{app.id} has no model", remedy=f"Run `taskkit model {app.id}`.")
    call = Call.of(model.operation(own), given, World.of(layout, app, state))
    opening = Step("system.open", {"app": app.id})
    steps = [
        constant(opening.to_json()),
        model.first_page.step(),
        *constant([s.to_json() for s in call.steps()]),
    ]
    return [] if call.operation.effects and call.is_done() else steps


async def perform(session: Session, app: App, operation: Operation, given: Mapping[str, Any]) -> Performance:
    with TemporaryDirectory(prefix="taskkit-") as folder:  # no answer comes from the cache
        bench = await bench_for(session, app, Journal(Path(folder)))
        call = Call.of(operation, given, bench.world)
        run = await bench.run(call)
        if problem_of(run) and operation.search_steps:
            searched = await bench.run(replace(call, searches=True))
            run = run if problem_of(searched) else searched
    return Performance(
        operation=operation.name,
        arguments=call.given,
        worked=problem_of(run) is None,
        problem=problem_of(run),
        start=run.start,
        steps=[*map(RecordedStep.of, run.call.steps())],
        changes=run.changes,
    )
