"""An app model in the terminal."""

from __future__ import annotations

from collections.abc import Iterator

from taskkit.api.inspection.outline import abridged
from taskkit.appmodel.execution import Performance
from taskkit.appmodel.format import AppModel, Operation, Words
from taskkit.appmodel.store import FOLDER
from taskkit.appmodel.words import words_in_use
from taskkit.base.plurals import counted
from taskkit.cli.crawl_text import show_table
from taskkit.cli.nav_text import one_line
from taskkit.cli.output import show


def show_model(model: AppModel, *, in_full: bool) -> None:
    verified = [each for each in model.operations if each.verified]
    if in_full:
        show_table(
            "Collections",
            [(each.name, str(each.count), _own(model, each.path)) for each in model.collections],
        )
        _show_operations(model, "Operations", verified)
        doubtful = [
            each for each in model.operations if not each.verified and each not in model.needs_mending
        ]
        _show_operations(
            model, "Operations that worked only for the values that they were learnt on", doubtful
        )
    relearnt = [(each.name,) for each in model.operations if each.relearnt]
    show_table("Operations whose steps changed with the app", relearnt)
    show_table("Words for things that the model lacks", [(each,) for each in _idle_words(model)])
    for each in model.needs_mending:
        show(f"{each.name} {'broke' if each.broken else 'does not work'}", colour="yellow")
        for problem in each.problems[-1:]:
            show(f"  {one_line(problem)}")
    parts = (
        f"{len(verified)} of {counted(len(model.operations), 'operation')} verified",
        counted(len(model.collections), "collection"),
        counted(len(model.views), "view"),
    )
    show(f"{one_line(model.app)}: {', '.join(parts)}, in {FOLDER}/{one_line(model.app)}.json", bold=True)


def show_performance(done: Performance) -> None:
    show_table("Set first", [(path, str(abridged(value))) for path, value in done.start.items()])
    show_table("Steps", [(f"{number}.", str(step.to_step())) for number, step in enumerate(done.steps, 1)])
    show_table("Changes", [(each.path, str(abridged(each.after))) for each in done.changes])
    if done.worked:
        show(f"{done.operation} worked", colour="green")
    else:
        show(f"{done.operation} did not work: {one_line(done.problem or '')}", colour="red")


def _show_operations(model: AppModel, title: str, operations: list[Operation]) -> None:
    if operations:
        show(title, bold=True)
        for each in operations:
            effect = each.effects[0]
            show(f"  {one_line(each.signature)}")
            said = f"  “{each.label}”" if each.label else ""
            show(f"      {effect.kind} {one_line(_own(model, effect.path) + said)}")
        show()


def _own(model: AppModel, path: str) -> str:
    return path.removeprefix(f"apps.{model.app}.")


def _idle_words(model: AppModel) -> Iterator[str]:
    for language, words in model.words.items():
        used = words_in_use(words, model)
        for part in Words.model_fields:
            yield from (
                f"{language}.{part}.{k}" for k in getattr(words, part) if k not in getattr(used, part)
            )
