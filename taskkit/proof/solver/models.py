"""The models of a task's apps."""

from __future__ import annotations

from functools import lru_cache

from taskkit.appmodel.format import AppModel
from taskkit.appmodel.store import ModelFile
from taskkit.phone.steps import Step
from taskkit.proof.instance import Instance
from taskkit.workspace.apps import App
from taskkit.workspace.session import Session


def first_page(model: AppModel) -> Step:
    page = model.first_page
    return Step("system.back", {"page": page.route} | ({"tab": page.tab} if page.tab else {}))


def way_to_first_page(model: AppModel) -> list[Step]:
    """From wherever the phone is."""
    return [Step("system.open", {"app": model.app}), first_page(model)]


def models_for(instance: Instance) -> list[AppModel]:
    session = instance.session
    apps = (session.apps[app] for app in instance.task.apps if app in session.apps)
    return [model for app in apps if (model := _model_of(session, app))]


@lru_cache(maxsize=32)
def _model_of(session: Session, app: App) -> AppModel | None:
    return ModelFile.of(session.layout, app).model
