"""The long lists that an app loads from data files of its own, such as its products or its posts."""

from __future__ import annotations

import json
from collections import Counter
from collections.abc import Iterator
from functools import lru_cache
from pathlib import Path
from typing import Any

from taskkit.base.errors import TaskkitError
from taskkit.state.diff import identity_key
from taskkit.workspace.apps import App

# More than a task may hold of a data file, so that no program can take these for the whole list.
KNOWN_RECORDS = 400

_FEWEST_RECORDS = 100
_NAMING_KEYS = ("title", "name")
_FEWEST_BYTES = 2000


def catalogues_of(app: App) -> dict[str, list[dict[str, Any]]]:
    """The first records of each, without the lists inside them, by the name of the list or of its file."""
    files = sorted(file for file in (app.folder / "data").glob("*.json") if file.is_file())
    sized = ((file, file.stat()) for file in files if file.stem != "defaults")
    found = (_read(file, own.st_mtime_ns) for file, own in sized if own.st_size >= _FEWEST_BYTES)
    return {name: records for lists in found for name, records in lists.items()}


@lru_cache(maxsize=64)
def _read(file: Path, _edition: int) -> dict[str, list[dict[str, Any]]]:
    try:
        content = json.loads(file.read_bytes())
    except (ValueError, RecursionError) as error:
        line = getattr(error, "lineno", None)
        raise TaskkitError("the data file is not JSON", file=file, line=line, remedy="Restore it.") from None
    return {name: _first_of(records) for name, records in _lists_in(content, file.stem)}


def _lists_in(content: Any, name: str) -> Iterator[tuple[str, list[Any]]]:
    """A file is a list, a table by id, or an object with a few lists."""
    items = list(content.values()) if isinstance(content, dict) else content
    if not isinstance(items, list):
        return
    if len(items) >= _FEWEST_RECORDS:
        if all(isinstance(each, dict) for each in items) and identity_key(items):
            yield name, items
    elif isinstance(content, dict):
        for key, inner in content.items():
            yield from _lists_in(inner, key) if isinstance(inner, list) else ()


def _first_of(records: list[dict[str, Any]]) -> list[dict[str, Any]]:
    """One whose name a later record has too keeps its twin, since the name would not tell them apart."""

    def name_of(record: dict[str, Any]) -> str:
        return str(next((record[key] for key in _NAMING_KEYS if key in record), id(record)))

    first, later = records[:KNOWN_RECORDS], records[KNOWN_RECORDS:]
    names = Counter(map(name_of, first))
    twins = {name_of(each): each for each in later if names[name_of(each)] == 1}
    plain = (each.items() for each in (*first, *twins.values()))
    return [{key: value for key, value in own if not isinstance(value, list | dict)} for own in plain]
