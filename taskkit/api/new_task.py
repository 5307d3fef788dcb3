"""`new-task`."""

from __future__ import annotations

import json
from collections.abc import Callable, Sequence
from contextlib import suppress
from pathlib import Path
from typing import get_args

from taskkit.api.model import app_models
from taskkit.api.validate import seed_list
from taskkit.author.drafts import Order, build, declared_actions
from taskkit.author.families import Library, family_named
from taskkit.author.new_task import FAMILIES, draft_tasks
from taskkit.author.programs import ProgramOrder, build_program, locale_of, replaced_class
from taskkit.author.report import NewTask, NewTasks
from taskkit.author.suite import suite_for
from taskkit.base.errors import TaskkitError, unknown_name
from taskkit.base.files import read_text
from taskkit.base.jsonfile import read_model
from taskkit.base.names import is_name, pascal
from taskkit.program.codegen.spec import TaskSpec
from taskkit.program.reader import apps_named, parse_program
from taskkit.proof.report import DEFAULT_SEEDS
from taskkit.workspace.apps import Language
from taskkit.workspace.builds import check_built
from taskkit.workspace.conventions import conventions_of
from taskkit.workspace.layout import Layout, find_layout
from taskkit.workspace.pool.worker import Worker
from taskkit.workspace.simulator import runnable_app

Progress = Callable[[str], None]


def new_task(
    app: str,
    *,
    actions: Sequence[str] = (),
    family: str | None = None,
    name: str | None = None,
    suite: str | None = None,
    with_test: bool = False,
    seeds: int | Sequence[int] = DEFAULT_SEEDS,
    workspace: Path | str | None = None,
    url: str | None = None,
    progress: Progress | None = None,
) -> NewTasks:
    """Learn a task from what the app does, write it and prove it.

    It makes one for each of `actions`, or with none, one for something that no task covers yet.
    """
    layout = find_layout(workspace)
    chosen = runnable_app(layout, app)
    check_built(layout, [chosen.id], url)
    known = [action.id for _, action in chosen.graph().actions()]
    wanted = list(dict.fromkeys(_spelled(action, known) for action in actions))
    family = family and family_named(family, FAMILIES)
    if name and len(wanted) > 1:
        raise TaskkitError("one name cannot serve several actions", remedy="Give one --action with --name.")
    target = suite_for(layout, suite, [chosen.id], name, with_test=with_test)
    order = Order(target.name, seed_list(seeds), with_test, url)
    with Worker(layout, url=url, progress=progress) as worker:
        return worker.run(draft_tasks, chosen, order, wanted, family, name)


def task_from_spec(
    spec: Path | str,
    *apps: str,
    name: str | None = None,
    suite: str | None = None,
    with_test: bool = False,
    seeds: int | Sequence[int] = DEFAULT_SEEDS,
    workspace: Path | str | None = None,
    url: str | None = None,
    progress: Progress | None = None,
) -> NewTasks:
    """Write the class that a spec file describes, and prove it. Any `apps` must be among the spec's."""
    layout = find_layout(workspace)
    file = _in_workspace(layout, spec)
    task = read_model(file, TaskSpec)
    try:
        task.apps = [layout.app(app).id for app in task.apps]
        task.family = task.family and _family_of_spec(layout, task.family)
    except TaskkitError as error:
        error.file = error.file or file
        raise
    if strays := [app for app in apps if layout.app(app).id not in task.apps]:
        raise TaskkitError(f"the spec is not about {strays[0]}", file=file, remedy="Leave the app out.")
    task.name = name or task.name
    if with_test and not task.optimal_paths:
        raise TaskkitError(
            "a test is made from a solved episode", file=file, remedy="Give the spec `optimal_paths`."
        )
    check_built(layout, task.apps or None, url)
    target = suite_for(layout, suite or task.suite, task.apps, task.name, with_test=with_test)
    order = Order(target.name, seed_list(seeds), with_test, url)
    with Worker(layout, url=url, progress=progress) as worker:
        return NewTasks(tasks=[worker.run(build, task, order, declared_actions(layout, task))])


def task_from_program(
    program: Path | str,
    *,
    instructions: Sequence[str] = (),
    name: str | None = None,
    suite: str | None = None,
    lang: str | None = None,
    with_test: bool = False,
    seeds: int | Sequence[int] = DEFAULT_SEEDS,
    workspace: Path | str | None = None,
    url: str | None = None,
    progress: Progress | None = None,
) -> NewTasks:
    """Write the class of a program's file, and prove it. A copy of the program is kept with the task.

    `instructions` go to the top of that copy. With none there, they are derived in the language `lang`.
    Given the kept copy, it builds the task again.
    """
    layout = find_layout(workspace)
    file = _in_workspace(layout, program)
    text = read_text(file)
    apps = apps_named(parse_program(text, file), [*layout.apps()], file)
    said = [instructions] if isinstance(instructions, str) else instructions
    sentences = "".join(f"{json.dumps(each, ensure_ascii=False)}\n" for each in said)
    language = lang and lang.lower()
    if language and language not in get_args(Language):
        raise unknown_name("language", language, get_args(Language))
    home = file.resolve().parent.parent
    is_kept = home.parent == conventions_of(layout).task_roots[-1].folder.resolve()
    target = suite_for(
        layout, suite or (home.name if is_kept else None), [*apps.values()], None, with_test=False
    )
    name = name or (file.stem if file.stem[:1].isupper() and is_name(file.stem) else pascal(file.stem))
    if not name:
        raise TaskkitError("the file's name gives no name for a class", file=file, remedy="Give --name.")
    replaces = replaced_class(layout, target, name, sentences + text)
    if replaces is None:
        suite_for(layout, target.name, [*apps.values()], name, with_test=with_test)
    locale = language or locale_of(replaces)
    models = app_models(*apps.values(), lang=locale, workspace=layout.root, url=url, progress=progress)
    if models.errors:
        raise TaskkitError(next(iter(models.errors.values())))
    by_id = {each.app: each for each in models.models}
    wanted = ProgramOrder(
        name, sentences + text, file, [by_id[app] for app in apps.values()], language, replaces
    )
    try:
        with Worker(layout, url=url, progress=progress) as worker:
            return worker.run(build_program, wanted, Order(target.name, seed_list(seeds), with_test, url))
    except TaskkitError as error:
        if error.line and str(error.file) == str(file):  # the instructions are no lines of the file
            error.line = error.line - len(said) if error.line > len(said) else None
        raise


def blank_task(
    name: str,
    *apps: str,
    answer_sheet: bool = False,
    suite: str | None = None,
    workspace: Path | str | None = None,
) -> NewTasks:
    """Scaffold a `check_goals` or an AnswerSheet task over these apps. Its judge raises until written."""
    layout = find_layout(workspace)
    if not apps:
        raise TaskkitError(
            "a blank task needs an app", remedy="Name one or more: new-task APP... --blank NAME"
        )
    app_ids = list(dict.fromkeys(layout.app(app).id for app in apps))
    target = suite_for(layout, suite, app_ids, name, with_test=False)
    file = target.publish(target.blank(name, app_ids, asks=answer_sheet))
    task = NewTask(
        id=f"{target.name}.{name}",
        file=layout.relative(file),
        family=None,
        actions=[],
        verdict="unproven",
        reason="its judge and its solution are yours to write; then run `taskkit validate`",
        runner_command=conventions_of(layout).runner_command(target.name, name, None),
    )
    return NewTasks(tasks=[task])


def _family_of_spec(layout: Layout, name: str) -> str:
    """A word such as `read` stands for the family that `new-task` has."""
    with suppress(TaskkitError):
        return family_named(name, FAMILIES)
    return Library(layout).families([name])[0].name


def _in_workspace(layout: Layout, file: Path | str) -> Path:
    """From the current folder, or else from the workspace's."""
    return Path(file) if Path(file).exists() or not (layout.root / file).exists() else layout.root / file


def _spelled(action: str, known: Sequence[str]) -> str:
    found = (
        [action] if action in known else [other for other in known if other.casefold() == action.casefold()]
    )
    if not found:
        raise unknown_name("action", action, known)
    return found[0]
