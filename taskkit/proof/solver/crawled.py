"""What a cached crawl knows: the actions that change the places which the unmet checks name."""

from __future__ import annotations

import re
from dataclasses import dataclass
from functools import lru_cache

from taskkit.appmodel.crawl.cache import RESULT_KEY, journal_of
from taskkit.appmodel.crawl.observer import steps_of
from taskkit.appmodel.crawl.record import Crawl
from taskkit.phone.steps import Step
from taskkit.proof.solver.clues import BRACKETED, Clues
from taskkit.workspace.apps import App
from taskkit.workspace.fingerprint import digest_of
from taskkit.workspace.layout import Layout
from taskkit.workspace.session import Session


@dataclass(frozen=True)
class Way:
    action: str
    steps: list[Step]
    """From the app's entry. Empty if the crawl got there as no agent could."""


def cached_crawl(layout: Layout, app: App, url: str | None) -> Crawl | None:
    """Finding the app's own folder means hashing the simulator, so first see whether there is any."""
    if not any((layout.cache_dir / "crawl").glob(f"{re.sub(r'[^A-Za-z0-9_-]', '_', app.id)}-*")):
        return None
    return journal_of(layout, app, url).get(RESULT_KEY, Crawl)


def crawl_digests(layout: Layout, url: str | None) -> dict[str, str]:
    """Of each app that has a cached crawl."""
    crawls = {name: cached_crawl(layout, app, url) for name, app in layout.apps().items()}
    return {name: digest_of(crawl.model_dump_json()) for name, crawl in crawls.items() if crawl}


def ways_to(session: Session, clues: Clues) -> list[Way]:
    places = {BRACKETED.sub("", field) for field in clues.fields}
    ways = []
    for app in clues.apps:
        crawl = _crawl_of(session, app)
        for action in crawl.actions if crawl else ():
            changed = {BRACKETED.sub("", change.path) for change in action.changes}
            if any(path == place or path.endswith(f".{place}") for path in changed for place in places):
                way = action.way
                is_open = way is not None and not (way.prepare or way.link) and len(clues.apps) == 1
                steps = (
                    [*steps_of(way), *(step.to_step() for step in action.steps)] if way and is_open else []
                )
                ways.append(Way(action.id, steps))
    return ways


@lru_cache(maxsize=8)
def _crawl_of(session: Session, app: str) -> Crawl | None:
    return cached_crawl(session.layout, session.apps[app], session.given_url) if app in session.apps else None
