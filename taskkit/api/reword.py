"""`reword`."""

from __future__ import annotations

import ast
import json
import re
from collections.abc import Callable, Sequence
from pathlib import Path

from taskkit.api.model import app_models
from taskkit.api.validate import seed_list
from taskkit.author.drafts import Order
from taskkit.author.programs import ProgramOrder, build_program, locale_of, replaced_class
from taskkit.author.report import NewTasks
from taskkit.author.suite import Suite
from taskkit.base.errors import TaskkitError
from taskkit.base.files import read_text
from taskkit.program.reader import apps_named, parse_program
from taskkit.proof.report import DEFAULT_SEEDS
from taskkit.workspace.apps import language_of_name
from taskkit.workspace.layout import find_layout
from taskkit.workspace.pool.worker import Worker
from taskkit.workspace.selectors import select_tasks


def reword(
    task: str,
    *instructions: str,
    seeds: int | Sequence[int] = DEFAULT_SEEDS,
    workspace: Path | str | None = None,
    url: str | None = None,
    progress: Callable[[str], None] | None = None,
) -> NewTasks:
    """Give a task that has a program other instructions, and prove it again.

    Each must say every parameter, as `{name}`. Nothing is written unless the task is proven.
    """
    layout = find_layout(workspace)
    if not instructions:
        raise TaskkitError("there is no instruction", remedy="Give one or more, with {name} for a parameter.")
    found, *others = select_tasks(layout, [task])
    if others:
        raise TaskkitError(f"{task} names {len(others) + 1} tasks", remedy="Give the id of one.")
    suite = Suite(layout, found.suite)
    if not (file := suite.program_file(found.name)).is_file():
        remedy = "Edit `templates` in its class. `taskkit lint` checks that every parameter is said."
        raise TaskkitError(f"{found.id} has no program", file=layout.relative(found.file), remedy=remedy)
    before, old = file.read_bytes(), read_text(file)
    module = parse_program(old, file)
    apps = [*apps_named(module, [*layout.apps()], file).values()]
    replaces = replaced_class(layout, suite, found.name, old)
    models = app_models(*apps, lang=locale_of(replaces), workspace=layout.root, url=url, progress=progress)
    if models.errors:
        raise TaskkitError(next(iter(models.errors.values())))
    by_id = {each.app: each for each in models.models}
    text = "".join(f"{json.dumps(each, ensure_ascii=False)}\n" for each in instructions) + _unworded(
        old, module
    )
    wanted = ProgramOrder(
        found.name,
        text,
        file,
        [by_id[app] for app in apps],
        language_of_name(re.sub("“.*?”|「.*?」", "", instructions[0])) or "en",
        replaces,
        program_before=before,
    )
    try:
        with Worker(layout, url=url, progress=progress) as worker:
            return worker.run(build_program, wanted, Order(suite.name, seed_list(seeds), False, url))
    except TaskkitError as error:
        if str(error.file) == str(file):  # the file does not have these lines yet
            error.line = None
        raise


def _unworded(text: str, module: ast.Module) -> str:
    sentences = (each for each in module.body if isinstance(getattr(each, "value", None), ast.Constant))
    worded = {
        line
        for each in sentences
        if isinstance(each, ast.Expr)
        for line in range(each.lineno, (each.end_lineno or each.lineno) + 1)
    }
    return "".join(
        line for at, line in enumerate(text.splitlines(keepends=True), start=1) if at not in worded
    )
