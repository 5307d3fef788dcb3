"""Carrying a solution over to an app's new tags: those of its route table, or one that was renamed."""

from __future__ import annotations

from collections import Counter
from collections.abc import Iterator, Sequence
from contextlib import suppress
from typing import Any

from taskkit.base.errors import TaskkitError
from taskkit.base.names import words
from taskkit.nav.declaration import DECLARATION_STEM, Declaration
from taskkit.nav.load import load_declaration
from taskkit.phone.steps import Step
from taskkit.workspace.apps import App
from taskkit.workspace.revisions import History


def retagged(path: Sequence[Any], apps: Sequence[App]) -> list[Any] | None:
    """None if no step has a new tag."""
    new = {old: step for app in apps if app.has_route_table for old, step in _new_steps(app)}

    def carried(step: Any) -> Any:
        own = step if isinstance(step, dict) else {"id": step}
        if not isinstance(own.get("id"), str) or own["id"] not in new:
            return step
        tag, search = new[own["id"]]
        params = search | own.get("params", {})
        return own | {"id": tag, "params": params} if params or len(own) > 1 else tag

    steps = [*map(carried, path)]
    return None if steps == list(path) else steps


def likeliest_tag(stale: Step, offered: Sequence[Step]) -> str | None:
    """It shares more than half of its words with the step, and more than any other."""
    wanted = {word for text in (stale.id, *map(str, stale.params.values())) for word in words(text)}
    tags = {each.id: {*words(each.id)} for each in offered if not each.id.startswith("system.")}
    shared = Counter(
        {tag: len(own & wanted) for tag, own in tags.items() if 2 * len(own & wanted) > len(own)}
    )
    best = [tag for tag, count in shared.items() if count == max(shared.values())]
    return best[0] if len(best) == 1 and stale.id not in tags else None


def _new_steps(app: App) -> Iterator[tuple[str, tuple[str, dict[str, Any]]]]:
    with suppress(TaskkitError):
        tags = {each.to: each.id for each in app.declaration().transitions}
        for old in (each for each in _former_declaration(app).transitions if each.to in tags):
            yield old.id, (tags[old.to], {key: v for key, v in old.search.items() if v is not None})


def _former_declaration(app: App) -> Declaration:
    file = app.folder / f"{DECLARATION_STEM}.ts"
    return load_declaration(file) if file.is_file() else History(file).deleted_declaration()
