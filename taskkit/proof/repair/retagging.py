"""Carrying a solution over from an app's former declaration to the `nav.*` tags of its route table."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from contextlib import suppress
from typing import Any

from taskkit.base.errors import TaskkitError
from taskkit.nav.declaration import DECLARATION_STEM, Declaration
from taskkit.nav.load import load_declaration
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


def _new_steps(app: App) -> Iterator[tuple[str, tuple[str, dict[str, Any]]]]:
    with suppress(TaskkitError):
        tags = {each.to: each.id for each in app.declaration().transitions}
        for old in (each for each in _former_declaration(app).transitions if each.to in tags):
            yield old.id, (tags[old.to], {key: v for key, v in old.search.items() if v is not None})


def _former_declaration(app: App) -> Declaration:
    file = app.folder / f"{DECLARATION_STEM}.ts"
    return load_declaration(file) if file.is_file() else History(file).deleted_declaration()
