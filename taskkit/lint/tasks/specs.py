"""Task specs, read as tasks."""

from __future__ import annotations

from collections.abc import Iterator
from pathlib import Path

from taskkit.base.errors import TaskkitError
from taskkit.base.jsonfile import Document, KeyPath, read_document
from taskkit.lint.project import Project
from taskkit.lint.tasks.model import SpecMistake, Task
from taskkit.lint.tasks.values import Place, Value
from taskkit.workspace.conventions import conventions_of

_TELLTALE_KEYS = frozenset({"templates", "criteria", "answer_fields", "optimal_paths"})


def spec_subjects(project: Project, file: Path, suite: str | None) -> Iterator[Task | SpecMistake]:
    """Nothing, if the file is JSON of another kind."""
    try:
        document = read_document(file)
    except TaskkitError as error:
        if file in project.paths or file.parent.name == "specs":
            project.unreadable[file] = error
        return
    if not _is_spec(document.value):
        return
    task = _task(project, _located(document, document.value, ()), suite)
    yield task
    yield from (SpecMistake(file, task.id, error) for error in _mistakes(document))


def _is_spec(data: object) -> bool:
    if not isinstance(data, dict):
        return False
    return not _TELLTALE_KEYS.isdisjoint(data) or {"name", "apps"} <= data.keys()


def _task(project: Project, spec: Value, suite: str | None) -> Task:
    data = spec.data
    apps = data.get("apps")
    if not (isinstance(apps, list) and apps and all(app and isinstance(app, str) for app in apps)):
        apps = ["specs"]
    suite = str(data.get("suite") or suite or conventions_of(project.layout).default_suite(apps))
    if data.get("answer") is not None:
        base = "CriteriaTask" if data.get("criteria") or data.get("contains") else "AnswerTask"
    else:
        base = "CriteriaTask" if data.get("criteria") else "BaseTask"
    name = str(data.get("name") or spec.file.stem)
    line = (spec.key("name") or spec).line
    return Task(
        project, suite, name, spec.file, line, base, "bench_env" if project.layout.is_checkout else "taskkit",
        spec=spec,
    )  # fmt: skip


def _located(document: Document, data: object, keys: KeyPath) -> Value:
    place = Place(document.path, document.line_of(keys))
    if isinstance(data, dict):
        values = {key: _located(document, item, (*keys, key)) for key, item in data.items()}
        # At the top, null says that the key is not given.
        given = {key: value for key, value in values.items() if keys or value.data is not None}
        return place.mapping(
            (Place(place.file, value.line).plain(key), value) for key, value in given.items()
        )
    if isinstance(data, list):
        return place.sequence(_located(document, item, (*keys, index)) for index, item in enumerate(data))
    return place.plain(data)


def _mistakes(document: Document) -> Iterator[TaskkitError]:
    from taskkit.base.jsonfile import validate
    from taskkit.codegen.spec import TaskSpec

    try:
        validate(document, TaskSpec)
    except TaskkitError as error:
        yield error
