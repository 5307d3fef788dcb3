"""`model`."""

from __future__ import annotations

import shutil
from collections.abc import Callable, Mapping, Sequence
from dataclasses import replace
from pathlib import Path
from typing import Any, Literal

from pydantic import BaseModel, ValidationError

from taskkit.appmodel.current_model import Subject, learn_model
from taskkit.appmodel.execution import Performance, perform
from taskkit.appmodel.format import AppModel, Operation, Words
from taskkit.appmodel.store import ModelFile
from taskkit.appmodel.words import words_for, words_in_use
from taskkit.base.errors import TaskkitError
from taskkit.base.templates import constant
from taskkit.phone.steps import Step, parse_step
from taskkit.workspace.apps import App
from taskkit.workspace.builds import check_built
from taskkit.workspace.layout import Layout, find_layout
from taskkit.workspace.pool.pool import Pool
from taskkit.workspace.pool.work import WorkerSetup
from taskkit.workspace.pool.worker import Worker
from taskkit.workspace.simulator import check_can_run_tasks, runnable_app

Progress = Callable[[str], None]


class AppModels(BaseModel):
    version: Literal[1] = 1
    models: list[AppModel] = []
    errors: dict[str, str] = {}
    """For each app that could not be learnt, why."""
    copies: list[str] = []
    """Of the files that held comments, or edits that learning does not keep."""


def app_model(
    app: str,
    *,
    fresh: bool = False,
    lang: str | None = None,
    workspace: Path | str | None = None,
    url: str | None = None,
    progress: Progress | None = None,
) -> AppModel:
    """What an app holds and can do. It is learnt in a browser once, and kept in `app_models/<app>.json`.

    With `fresh` it is learnt anew. Words and operations that a person wrote in the file stay in any case.
    With `lang="en"` it is learnt with MobileGym's phone set to English, and kept in `<app>.en.json`.
    """
    return app_models(app, fresh=fresh, lang=lang, workspace=workspace, url=url, progress=progress).models[0]


def app_models(
    *apps: str,
    fresh: bool = False,
    lang: str | None = None,
    jobs: int | None = None,
    scheduler: str | None = None,
    workspace: Path | str | None = None,
    url: str | None = None,
    progress: Progress | None = None,
) -> AppModels:
    """The models of several apps, each learnt on one worker; of every app, if none is named."""
    layout = find_layout(workspace)
    chosen = list(dict.fromkeys(runnable_app(layout, app) for app in apps) or layout.apps().values())
    chosen = [app.in_locale(lang) for app in chosen]
    check_built(layout, [app.id for app in chosen], url)
    files = {app: ModelFile.of(layout, app) for app in chosen}
    errors = {app: app.error for app in chosen if app.error}
    subjects = [Subject.of(layout, app, url, files[app]) for app in chosen if app not in errors]
    subjects = [*map(_forgotten, subjects)] if fresh else subjects
    models, copies = {}, []

    def keep(app: App, model: AppModel) -> None:
        models[app] = _worded(layout, app, model)
        copies.append(files[app].write(models[app]))

    for subject in subjects:
        if model := subject.finished:
            keep(subject.app, model)
    if waiting := [each for each in subjects if each.app not in models]:
        check_can_run_tasks(layout, url, browser=scheduler is None)
    with Pool(WorkerSetup(layout, url), jobs, scheduler, progress).map(learn_model, waiting) as outcomes:
        for outcome in outcomes:
            if isinstance(outcome.result, TaskkitError):
                errors[waiting[outcome.index].app] = outcome.result
            else:
                keep(waiting[outcome.index].app, outcome.result)
    if errors and not models:
        raise next(iter(errors.values()))
    return AppModels(
        models=[models[app] for app in chosen if app in models],
        errors={app.id: str(error) for app, error in errors.items()},
        copies=[layout.relative(copy) for copy in copies if copy],
    )


def try_operation(
    app: str,
    operation: str,
    arguments: Mapping[str, Any] | None = None,
    *,
    workspace: Path | str | None = None,
    url: str | None = None,
    progress: Progress | None = None,
) -> Performance:
    """Do one operation of an app's model on a pristine phone. A record is given by its id or its title."""
    layout = find_layout(workspace)
    chosen = app_model(app, workspace=workspace, url=url, progress=progress).operation(operation)
    if not chosen.effects:
        raise TaskkitError(f"{operation} does not work: {chosen.problems[0]}", remedy="Mend its steps.")
    with Worker(layout, url=url, progress=progress) as worker:
        return worker.run(perform, runnable_app(layout, app), chosen, dict(arguments or {}))


def add_operation(
    app: str,
    name: str,
    steps: Sequence[object],
    *,
    workspace: Path | str | None = None,
    url: str | None = None,
    progress: Progress | None = None,
) -> Operation:
    """Learn an operation from steps that do it once, and keep it in the app's model."""
    layout = find_layout(workspace)
    chosen = runnable_app(layout, app)
    parsed = [step if isinstance(step, Step) else parse_step(step, {}) for step in steps]
    try:
        written = Operation.model_validate({"name": name, "steps": constant([s.to_json() for s in parsed])})
    except ValidationError as error:
        part, cause = error.errors()[0]["loc"][0], error.errors()[0]["msg"]
        remedy = "Use letters, digits and _." if part == "name" else "Give the steps that do it once."
        raise TaskkitError(f"the {part} cannot be used: {cause}", remedy=remedy) from None
    model = app_model(app, workspace=workspace, url=url, progress=progress)
    if any(each.name == name for each in model.operations):
        raise TaskkitError(f"{chosen.id} has an operation {name} already", remedy="Give another name.")
    file = ModelFile.of(layout, chosen)
    subject = Subject.of(layout, chosen, url, file)
    with Worker(layout, url=url, progress=progress) as worker:
        model = worker.run(
            learn_model, replace(subject, kept=model.but(operations=[*model.operations, written]))
        )
    learnt = model.operation(name)
    if not learnt.tried:
        raise TaskkitError(f"the steps give no operation: {learnt.problems[0]}", remedy="Correct them.")
    file.write(model)
    return learnt


def _forgotten(subject: Subject) -> Subject:
    shutil.rmtree(subject.journal.folder, ignore_errors=True)
    return replace(subject, kept=subject.kept and subject.kept.but(learnt_from=""))


def _worded(layout: Layout, app: App, model: AppModel) -> AppModel:
    """With the shipped words beside a person's own, so that they can be read and corrected in one place."""
    words = {
        language: model.words.get(language, Words()).over(words_in_use(shipped, model))
        for language, shipped in words_for(layout, app, None).items()
    }
    return model.but(words={k: each for k, each in words.items() if each != Words() or k == app.language})
