"""The model of an app as it is now: learnt, or taken from the workspace, with a person's edits replayed."""

from __future__ import annotations

from dataclasses import dataclass
from pathlib import Path

from taskkit.appmodel.bench import AppBench
from taskkit.appmodel.by_day import day_views
from taskkit.appmodel.crawl.cache import journal_of
from taskkit.appmodel.crawl.crawler import observer_for
from taskkit.appmodel.crawl.journal import Journal
from taskkit.appmodel.discovery import discover
from taskkit.appmodel.fields import Typist
from taskkit.appmodel.format import AppModel, Traces
from taskkit.appmodel.pages import pages_of
from taskkit.appmodel.store import ModelFile
from taskkit.appmodel.survey import Report, survey
from taskkit.appmodel.user_edits import with_edits
from taskkit.appmodel.views import any_record, changed_by_looking, first_page_of, views_of
from taskkit.appmodel.words import cues_of
from taskkit.appmodel.world import World
from taskkit.workspace.apps import App
from taskkit.workspace.fingerprint import Contents, digest_of
from taskkit.workspace.layout import Layout
from taskkit.workspace.session import Session


@dataclass(frozen=True)
class Subject:
    """An app to be learnt, as a worker is told of it."""

    app: App
    journal: Journal
    version: str
    """Of all that a model is learnt from."""
    kept: AppModel | None
    """The model in the workspace."""

    @classmethod
    def of(cls, layout: Layout, app: App, url: str | None, file: ModelFile | None = None) -> Subject:
        kept, journal = (file or ModelFile.of(layout, app)).model, journal_of(layout, app, url)
        learner = Contents().of_tree(Path(__file__).parent)
        cues = cues_of(layout, app).model_dump_json(exclude={"texts"})
        return cls(app, journal, digest_of(journal.folder.name, learner, cues)[:16], kept)

    @property
    def current(self) -> AppModel | None:
        """The model in the workspace, if it is of the app as it is now."""
        return self.kept if self.kept and self.kept.learnt_from == self.version else None

    @property
    def finished(self) -> AppModel | None:
        """The model, if nothing is left to do on the phone."""
        model = self.current if self.kept else self.journal.get(self.key, AppModel)
        return None if model is None or any(each.is_edited for each in model.operations) else model

    @property
    def key(self) -> str:
        return f"model:{self.version}"


async def bench_for(session: Session, app: App, journal: Journal) -> AppBench:
    observer = await observer_for(session, app.id, journal, app.locale)
    world = World.of(session.layout, app, await observer.whole_state())
    graph = app.graph() if app.declaration_path else None
    return AppBench(app, graph, observer, world, cues_of(session.layout, app))


def reporter(session: Session, app: App) -> Report:
    return lambda text: session.report(text and f"{app.id}: {text}")


async def learn_model(session: Session, subject: Subject) -> AppModel:
    bench = await bench_for(session, subject.app, subject.journal)
    return await model_of(bench, subject, reporter(session, subject.app))


async def model_of(bench: AppBench, subject: Subject, report: Report) -> AppModel:
    learnt = subject.current or await subject.journal.once(
        subject.key, AppModel, lambda: _learnt(bench, subject.version, report)
    )
    return await with_edits(bench, learnt, subject.kept, report) if subject.kept else learnt


async def _learnt(bench: AppBench, version: str, report: Report) -> AppModel:
    crawl = await survey(bench, report)
    pages = await pages_of(bench, crawl)
    found = await discover(bench, crawl, pages, report)
    views = views_of(bench, pages)
    world = bench.world.furnished(found.operations)
    typist = Typist(world, found.operations, views)
    meant = {any_record(bench, each.effects[0].path) for each in found.operations}
    looking = {any_record(bench, path) for path in found.passing} - meant
    looking |= {any_record(bench, path) for path in await changed_by_looking(bench, pages, views)}
    shown = {each.path for view in views for each in view.shows}
    changed = {effect.path for each in found.operations for effect in each.effects}
    arguments = [*(each.arguments for each in found.operations), *(each.arguments for each in views)]
    chosen = {argument.collection for each in arguments for argument in each}
    # The system's stores are every app's, so only those count that this one shows or changes.
    collections = [
        typist.collection(each)
        for each in world.collections.values()
        if not each.path.startswith("os.")
        or each.name in chosen
        or any(path.startswith(each.path.partition("*")[0].rstrip("[.")) for path in shown | changed)
    ]
    first_page = await first_page_of(bench)
    return AppModel(
        app=bench.app.id,
        locale=bench.app.locale,
        learnt_from=version,
        operations=[each.sealed() for each in found.operations],
        collections=collections,
        values=typist.values(),
        first_page=first_page,
        views=[*views, *day_views(bench, found.operations, first_page.route)],
        traces=Traces(looking=sorted(looking), chosen_by_app=sorted(found.chosen_by_app)),
        unlearnt=found.unlearnt,
    ).sealed()
