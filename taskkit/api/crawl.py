"""`crawl`."""

from __future__ import annotations

import json
import os
import shutil
from collections.abc import Callable, Sequence
from pathlib import Path
from typing import Literal

from pydantic import BaseModel

from taskkit.appmodel.crawl.cache import RESULT_KEY, journal_of
from taskkit.appmodel.crawl.crawler import run_crawl
from taskkit.appmodel.crawl.draft_declaration import draft_declaration
from taskkit.appmodel.crawl.explore.explorer import DEFAULT_BUDGET
from taskkit.appmodel.crawl.journal import Journal
from taskkit.appmodel.crawl.record import Crawl
from taskkit.base.errors import TaskkitError
from taskkit.base.files import write_atomic
from taskkit.workspace.apps import App
from taskkit.workspace.builds import check_built
from taskkit.workspace.layout import find_layout
from taskkit.workspace.pool.pool import Pool
from taskkit.workspace.pool.progress import Meter, Progress
from taskkit.workspace.pool.work import WorkerSetup
from taskkit.workspace.session import Session
from taskkit.workspace.simulator import check_can_run_tasks, runnable_app


class Crawls(BaseModel):
    """The result of crawling several apps."""

    version: Literal[1] = 1
    crawls: list[Crawl]
    errors: dict[str, str]
    """For each app that could not be crawled, why."""


def crawl_app(
    app: str,
    *,
    budget: int | None = None,
    fresh: bool = False,
    emit_declaration: Path | str | None = None,
    force: bool = False,
    workspace: Path | str | None = None,
    url: str | None = None,
    progress: Callable[[str], None] | None = None,
    scheduler: str | None = None,
) -> Crawl:
    """Try every edge and action of an app in a browser. The result is cached, and an interrupted run resumes.

    `budget` is how many controls to try where nothing is declared. `emit_declaration` is a file to write a
    draft of what was found to, which replaces an existing one only with `force`.
    """
    layout = find_layout(workspace)
    chosen = runnable_app(layout, app)
    check_built(layout, [chosen.id], url)
    draft_file = None if emit_declaration is None else _draft_file(Path(emit_declaration), force)
    pool = Pool(WorkerSetup(layout, url), scheduler=scheduler, progress=progress)
    result = _crawl_all(pool, [chosen], budget, fresh, None)[chosen]
    if isinstance(result, TaskkitError):
        raise result
    if draft_file:
        text = json.dumps(draft_declaration(result).to_json(), ensure_ascii=False, indent=2) + "\n"
        write_atomic(draft_file, text, overwrite=force)
    return result


def crawl_apps(
    *apps: str,
    budget: int | None = None,
    fresh: bool = False,
    jobs: int | None = None,
    scheduler: str | None = None,
    workspace: Path | str | None = None,
    url: str | None = None,
    progress: Callable[[str], None] | None = None,
    on_progress: Callable[[Progress], None] | None = None,
) -> Crawls:
    """Crawl several apps at once, each on one worker; every app, if none is named."""
    layout = find_layout(workspace)
    chosen = list(dict.fromkeys(runnable_app(layout, app) for app in apps) or layout.apps().values())
    check_built(layout, [app.id for app in chosen], url)
    pool = Pool(WorkerSetup(layout, url), jobs, scheduler, progress)
    results = _crawl_all(pool, chosen, budget, fresh, on_progress)
    return Crawls(
        crawls=[result for app in chosen if isinstance(result := results[app], Crawl)],
        errors={app.id: str(results[app]) for app in chosen if not isinstance(results[app], Crawl)},
    )


def _crawl_all(
    pool: Pool,
    apps: Sequence[App],
    budget: int | None,
    fresh: bool,
    on_progress: Callable[[Progress], None] | None,
) -> dict[App, Crawl | TaskkitError]:
    if budget is not None and budget < 1:
        raise TaskkitError(f"a budget of {budget} allows nothing", remedy="Give 1 or more.")
    layout, url = pool.setup.layout, pool.setup.url
    check_can_run_tasks(layout, url, browser=pool.scheduler is None)
    results: dict[App, Crawl | TaskkitError] = {}
    waiting = []
    for app in apps:
        journal = journal_of(layout, app, url)
        try:
            if finished := _finished_crawl(app, journal, budget, fresh):
                results[app] = finished
            else:
                waiting.append((app, journal))
        except TaskkitError as error:
            results[app] = error
    meter = Meter(len(apps), len(waiting), on_progress)
    meter.advance(len(results))
    with pool.map(_crawl, waiting, budget or DEFAULT_BUDGET) as outcomes:
        for outcome in outcomes:
            results[waiting[outcome.index][0]] = outcome.result
            meter.advance(costly=True, seconds=outcome.seconds)
    return results


def _finished_crawl(app: App, journal: Journal, budget: int | None, fresh: bool) -> Crawl | None:
    if app.error:
        raise app.error
    explores = not (app.declaration_path and app.graph().actions())
    if fresh:
        shutil.rmtree(journal.folder, ignore_errors=True)
    result = journal.get(RESULT_KEY, Crawl)
    has_other_budget = explores and budget and result and result.budget and result.budget.limit != budget
    return None if has_other_budget else result


async def _crawl(session: Session, item: tuple[App, Journal], budget: int) -> Crawl:
    return await run_crawl(session, *item, budget)


def _draft_file(file: Path, force: bool) -> Path:
    """Refuse now what could not be written after minutes of crawling."""
    if file.suffix.lower() != ".json" or file.is_dir():
        raise TaskkitError("a draft declaration is written as JSON", file=file, remedy="Name a .json file.")
    if os.path.lexists(file) and not force:
        raise TaskkitError("the file already exists", file=file, remedy="Give --force, or name another.")
    return file
