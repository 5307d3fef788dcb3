"""Task specs, read as tasks."""

from __future__ import annotations

import re
from collections.abc import Iterator
from dataclasses import replace
from pathlib import Path

from taskkit.base.errors import TaskkitError
from taskkit.base.jsonfile import Document, KeyPath, read_document
from taskkit.lint.project import Project
from taskkit.lint.tasks.model import SpecMistake, Task
from taskkit.lint.tasks.values import Place, Value
from taskkit.workspace.conventions import conventions_of

_TELLTALE_KEYS = frozenset({"templates", "criteria", "answer_fields", "optimal_paths"})
_MAX_VALUES = 2000
_STAND_INS = {"name": "Task", "apps": ["app"], "templates": ["text"]}
_HAS_ITS_OWN_RULE = re.compile(
    r"^(objective|composition|difficulty|max_steps|capabilities\[\d+\]|description|parameters\.\w+\.type):"
    r"|is not in `parameters`|is no template|: the default .* is none of|an enum needs|`values` needs"
)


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
    if Place(file, 1).plain(document.value).size not in range(2, _MAX_VALUES + 1):
        message = f"the spec has more than the limit of {_MAX_VALUES} values"
        project.unreadable[file] = TaskkitError(message, file=file, remedy="Draw from a `source` instead.")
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
        base = "CriteriaTask" if any(map(data.get, ("criteria", "contains", "creates"))) else "AnswerTask"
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
    """Validation stops at the first mistake, so each faulty key is set aside in turn."""
    from taskkit.base.jsonfile import validate
    from taskkit.program.codegen.spec import TaskSpec

    data = _STAND_INS | document.value
    for key in ("name", "apps"):
        if key not in document.value:
            yield document.error((), f"the key {key!r} is missing", "Add it.")
    set_aside: set[str] = set()
    while True:
        try:
            validate(replace(document, value=data), TaskSpec)
            return
        except TaskkitError as error:
            key = re.split(r"[.\[:]", error.message)[0]
            is_about_a_key = key in data and key not in set_aside
            if (is_about_a_key or not set_aside) and not _HAS_ITS_OWN_RULE.search(error.message):
                yield error
            if not is_about_a_key:
                return
            set_aside.add(key)
            data = _STAND_INS | {name: value for name, value in data.items() if name != key}
