"""`crawl`."""

from __future__ import annotations

import json
import os
import shutil
from collections.abc import Callable
from pathlib import Path

from taskkit.base.errors import TaskkitError
from taskkit.base.files import write_atomic
from taskkit.crawl.cache import RESULT_KEY, journal_of
from taskkit.crawl.crawler import run_crawl
from taskkit.crawl.draft_declaration import draft_declaration
from taskkit.crawl.explore.explorer import DEFAULT_BUDGET
from taskkit.crawl.record import Crawl
from taskkit.pool.worker import Worker
from taskkit.workspace.layout import find_layout
from taskkit.workspace.simulator import runnable_app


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
) -> Crawl:
    """Try every edge and action of an app in a browser. The result is cached, and an interrupted run resumes.

    `budget` is how many controls to try where nothing is declared. `emit_declaration` is a file to write a
    draft of what was found to, which replaces an existing one only with `force`.
    """
    layout = find_layout(workspace)
    chosen = runnable_app(layout, app)
    explores = not (chosen.declaration_path and chosen.graph().actions())
    if budget is not None and budget < 1:
        raise TaskkitError(f"a budget of {budget} allows nothing", remedy="Give 1 or more.")
    draft_file = None if emit_declaration is None else _draft_file(Path(emit_declaration), force)
    worker = Worker(layout, url=url, progress=progress)
    journal = journal_of(layout, chosen, url)
    if fresh:
        shutil.rmtree(journal.folder, ignore_errors=True)
    result = journal.get(RESULT_KEY, Crawl)
    if result is None or (explores and budget and result.budget and result.budget.limit != budget):
        with worker:
            result = worker.run(run_crawl, chosen, journal, budget or DEFAULT_BUDGET)
    if draft_file:
        text = json.dumps(draft_declaration(result).to_json(), ensure_ascii=False, indent=2) + "\n"
        write_atomic(draft_file, text, overwrite=force)
    return result


def _draft_file(file: Path, force: bool) -> Path:
    """Refuse now what could not be written after minutes of crawling."""
    if file.suffix.lower() != ".json" or file.is_dir():
        raise TaskkitError("a draft declaration is written as JSON", file=file, remedy="Name a .json file.")
    if os.path.lexists(file) and not force:
        raise TaskkitError("the file already exists", file=file, remedy="Give --force, or name another.")
    return file
