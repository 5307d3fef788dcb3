"""One operation, done on a pristine phone with a caller's values."""

from __future__ import annotations

from collections.abc import Mapping
from dataclasses import replace
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any, Literal

from pydantic import BaseModel, Field

from taskkit.appmodel.calls import Call
from taskkit.appmodel.format import Operation
from taskkit.appmodel.modelling import bench_for
from taskkit.appmodel.verifying import problem_of
from taskkit.crawl.journal import Journal
from taskkit.crawl.record import RecordedStep, StateChange
from taskkit.workspace.apps import App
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
