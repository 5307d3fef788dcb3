"""The calls of an app's model, and of the programs that are written over it."""

from __future__ import annotations

from collections.abc import Callable
from pathlib import Path
from typing import Any
from urllib.parse import quote

from taskkit.api.model import app_model
from taskkit.api.new_task import task_from_program
from taskkit.appmodel.format import AppModel, Words
from taskkit.appmodel.store import ModelFile
from taskkit.author.programs import ProgramOrder, instructions_of
from taskkit.author.report import NewTasks
from taskkit.base.errors import TaskkitError
from taskkit.base.text_argument import as_file
from taskkit.explorer.jobs import Job
from taskkit.explorer.server_state import ServerState
from taskkit.program.reader import apps_named, name_of_app, parse_program
from taskkit.workspace.apps import Language

_PROGRAM = Path("program")


def models(server: ServerState) -> dict[str, dict[str, Any]]:
    """Those that were learnt, by the id of their app."""
    kept = (ModelFile.of(server.layout, app).model for app in server.apps().values() if not app.error)
    return {
        each.app: each.model_dump(mode="json", include={"words", "collections", "values"})
        | {
            "name": name_of_app(each.app),
            "operations": [{"signature": own.signature, "verified": own.verified} for own in each.operations],
            "views": [{"name": own.name, "screen": own.screen} for own in each.views],
        }
        for each in kept
        if each
    }


def learn_model(server: ServerState, app: str) -> int:
    chosen = server.app(app)

    def work(job: Job) -> None:
        app_model(chosen.id, workspace=server.layout.root, url=server.url, progress=job.report)

    return server.jobs.start(f"Learn {chosen.name}", "proving", work, f"#/model/{quote(app, safe='')}").id


def save_words(server: ServerState, app: str, words: dict[Language, Words]) -> None:
    file = ModelFile.of(server.layout, server.app(app))
    file.write((file.model or _model(server, app)).but(words=words))


def word_program(server: ServerState, text: str) -> int:
    apps = apps_named(parse_program(text, _PROGRAM), [*server.apps()], _PROGRAM)
    wanted = ProgramOrder("Draft", text, _PROGRAM, [_model(server, each) for each in apps.values()])
    return server.jobs.start(
        "Read the program", "looking", lambda _: server.viewer.run(instructions_of, wanted, server.url)
    ).id


def build_program(server: ServerState, text: str, name: str, suite: str | None = None) -> int:
    def work(job: Job) -> NewTasks:
        place: dict[str, Any] = {"workspace": server.layout.root, "url": server.url}
        with as_file(_PROGRAM.name, text) as file:
            return task_from_program(file, name=name, suite=suite, progress=job.report, **place)

    return server.jobs.start(f"Prove {name}", "proving", work).id


def _model(server: ServerState, app: str) -> AppModel:
    model = ModelFile.of(server.layout, server.app(app)).model
    if model is None:
        raise TaskkitError(f"{app} has not been learnt", remedy="Choose it above, and press Learn.")
    return model


CALLS: list[Callable[..., object]] = [models, learn_model, save_words, word_program, build_program]
