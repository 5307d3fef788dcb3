"""One run of a goal on given values, with the code that its task will use. It is cached with the crawl."""

from __future__ import annotations

import json
from functools import cache
from pathlib import Path
from types import SimpleNamespace
from typing import Any

from pydantic import BaseModel

from taskkit import runtime
from taskkit.appmodel.lasting import BACK
from taskkit.author.wording import first_line
from taskkit.base.templates import constant
from taskkit.crawl.lab import judged_changes
from taskkit.crawl.observer import Observer
from taskkit.generation.goal import Call, Goal, Row, StepData, substituted
from taskkit.generation.learning.bench import Bench
from taskkit.phone.phone import Phone, PhoneError
from taskkit.phone.retrying import tried_twice
from taskkit.phone.steps import Step, parse_step
from taskkit.runtime.checks import Checks
from taskkit.runtime.facts import Facts
from taskkit.runtime.start import Start
from taskkit.workspace.fingerprint import Contents

PAGE = "page"
"""The check that the agent ends on a page."""
MAX_RETREAT = 10


class Run(BaseModel):
    problem: str | None = None
    warnings: list[dict[str, Any]] = []
    """Every change, in the evaluator's shape. `before` only tells whether there was anything."""
    routes: list[str] = []
    pages: list[str] = []
    costs: list[int] = []
    texts: list[str] = []
    """Of the last page."""
    answers: list[Any] = []
    retreat: list[tuple[StepData, str]] = []
    exits: list[str] = []


async def run_goal(bench: Bench, goal: Goal, values: Row, *, retreats: bool = False) -> Run:
    def filled(calls: list[Call]) -> list[Call]:
        return [Call(name=each.name, args=substituted(each.args, values, finally_=True)) for each in calls]

    written = [
        *goal.steps,
        *(s for leg in goal.legs if values[leg.parameter] in leg.values for s in leg.steps),
    ]
    steps = [parse_step(step, values) for step in written]
    parts = (filled(goal.setup), filled(goal.checks), filled([question.fact for question in goal.questions]))

    async def attempt() -> Run:
        try:
            return await _run(bench, steps, *parts, retreats=retreats)
        except (LookupError, TypeError, ValueError) as error:  # the app's data is not as it seemed
            return Run(problem=f"it could not be set up or judged: {error}")

    async def run() -> Run:
        found = await tried_twice(attempt, bench.observer.recover)
        return Run(problem=found.message) if isinstance(found, PhoneError) else found

    described = [[*map(str, steps)], [[each.model_dump() for each in part] for part in parts], retreats]
    return await bench.observer.journal.once(f"goal:{_code_digest()}:{json.dumps(described)}", Run, run)


@cache
def _code_digest() -> str:
    return Contents().of_tree(Path(runtime.__file__).parent)


async def _set_up(observer: Observer, setup: list[Call]) -> None:
    lab = observer.lab
    await lab.go(observer.opening())
    lab.take_over(lab.phone)
    start = Start(await lab.phone.peek_state())
    for each in setup:
        getattr(start, each.name)(*each.args)
    if start.patch:
        await lab.phone.set_state(start.patch)


async def _run(
    bench: Bench,
    steps: list[Step],
    setup: list[Call],
    checks: list[Call],
    facts: list[Call],
    *,
    retreats: bool,
) -> Run:
    phone = bench.observer.lab.phone
    await _set_up(bench.observer, setup)
    before, route, rows = await phone.peek_state(), await phone.route(), await phone.rows()
    if checks and _is_met(checks, before, before, route):
        return Run(problem="it is done before the agent starts")
    replay, moments = await phone.trace(steps, rows=True)
    if replay.failure:
        return Run(problem=first_line(replay.failure.message))
    after, stops = (
        moments[-1].state if moments else before,
        [(route, rows), *((m.route, m.rows) for m in moments)],
    )
    if not _is_met(checks, before, after, stops[-1][0]):
        return Run(problem="its steps do not have the same result on other values, or from an unmet start")
    changes = judged_changes(before, after)
    run = Run(
        warnings=[{"field": each.path, "before": None if each.before is None else True} for each in changes],
        routes=[route.get("path", "") for route, _ in stops],
        pages=[_page(*stop) for stop in stops],
        costs=[len(record.gestures) for record in replay.steps],
        texts=[text for row in stops[-1][1] for text in row],
        answers=[getattr(Facts(_judge_input(before, after)), each.name)(*each.args) for each in facts],
    )
    if retreats:
        await _retreat(bench, phone, run, stops[-1])
    return run


def _is_met(checks: list[Call], before: Any, after: Any, route: dict[str, str]) -> bool:
    judge = Checks(_judge_input(before, after))
    return all(
        route.get("path") == each.args[0]
        if each.name == PAGE
        else getattr(judge, each.name)(*each.args)["passed"]
        for each in checks
    )


def _judge_input(before: Any, after: Any) -> SimpleNamespace:
    return SimpleNamespace(
        init_obs=SimpleNamespace(state=before), last_obs=SimpleNamespace(state=after), answer=None
    )


def _page(route: dict[str, str], rows: list[list[str]]) -> str:
    return f"{route.get('path', '')} {rows[0][0] if rows and rows[0] else ''}"


async def _retreat(bench: Bench, phone: Phone, run: Run, end: tuple[dict[str, str], list[list[str]]]) -> None:
    """Press Back for as long as it leads anywhere in the app, so that another goal can follow this one."""
    pending: list[tuple[StepData, str]] = []
    run.exits = await _exits(phone)
    # One Back may only close the keyboard.
    while len(pending) < 2 and len(run.retreat) < MAX_RETREAT:
        _, moments = await phone.trace([BACK], rows=True)
        if not moments or moments[0].route.get("app") != bench.app.id:
            break
        here = (moments[0].route, moments[0].rows)
        pending.append((BACK.id, _page(*here)))
        if here != end:
            run.retreat, run.exits, pending, end = [*run.retreat, *pending], await _exits(phone), [], here
    if _page(*end) != run.pages[0] and (home := _way_home(bench, run)):
        run.retreat.append((home, run.pages[0]))


async def _exits(phone: Phone) -> list[str]:
    controls = (each for each in await phone.controls() if not each.covered)
    return sorted({name for each in controls for name in (each.id, each.first_line) if name})


def _way_home(bench: Bench, run: Run) -> StepData | None:
    """The tab of the app's first page."""
    edges = bench.graph.edges if bench.graph else ()
    tags = (edge.id for edge in edges if bench.graph and edge.target == bench.graph.entry)
    heading = run.pages[0].partition(" ")[2]
    tap = Step("system.tap", {"text": constant(heading)}).to_json() if heading in run.exits else None
    return next((constant(tag) for tag in tags if tag in run.exits), tap)
