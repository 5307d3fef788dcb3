"""Questions about a state: what is at a path, and where a text occurs."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from typing import Any

from pydantic import BaseModel, Field

from taskkit.api.inspection.outline import Kind, kind_of, outline
from taskkit.api.inspection.pagination import PAGE_CHARACTERS, Page, check_page, page_of
from taskkit.api.inspection.places import FANNING, Place, follow, from_root
from taskkit.base.errors import TaskkitError
from taskkit.proof.render.phrases import value_text
from taskkit.state.paths import Key

WHOLE_VALUE = 2_000
WHOLE_ENTRY = 200

_AROUND_A_MATCH = 60


class Entry(BaseModel):
    """It has its `value` if that is short, and else an `outline`."""

    path: str
    type: Kind
    size: int | None = Field(default=None, description="Its keys, items or characters, if it is outlined.")
    value: Any = None
    outline: str | None = None


class StateView(BaseModel):
    """A short value is given whole. A long object or list has `entries`, and a long text comes in parts."""

    path: str = Field(description="From the root of the state.")
    type: Kind | None = Field(default=None, description="None for a search, or a path with *, [] or [field].")
    size: int | None = Field(default=None, description="Its keys, items or characters.")
    value: Any = None
    entries: Page[Entry] | None = None
    next_offset: int | None = Field(default=None, description="Of a long text: where the rest of it starts.")
    notes: list[str] = []


def view_of(
    state: dict[str, Any],
    path: str = "",
    *,
    find: str | None = None,
    offset: int = 0,
    limit: int | None = None,
) -> StateView:
    """What is at `path`; with `find`, the values and keys below it that hold that text."""
    notes: list[str] = []
    segments = from_root(state, path)
    places = follow(Place((), state), segments, notes)
    view = StateView(path=Place(segments, None).path, notes=list(dict.fromkeys(notes))[:5])
    if find is not None:
        view.entries = page_of(_occurrences(places, find), offset, limit)
    elif any(isinstance(segment, FANNING) for segment in segments):
        view.entries = page_of(list(map(_entry, places)), offset, limit)
    else:
        _fill(view, places[0], offset, limit)
    return view


def _fill(view: StateView, place: Place, offset: int, limit: int | None) -> None:
    value = place.value
    view.type, view.size = kind_of(value), _size(value)
    if isinstance(value, str):
        check_page(offset, limit, len(value))
        end = offset + (limit or PAGE_CHARACTERS)
        view.value, view.next_offset = value[offset:end], end if end < len(value) else None
    elif view.size and (offset or limit is not None or len(value_text(value)) > WHOLE_VALUE):
        view.entries = page_of(list(map(_entry, place.children())), offset, limit)
    else:
        view.value = value


def _size(value: Any) -> int | None:
    return len(value) if isinstance(value, dict | list | str) else None


def _entry(place: Place) -> Entry:
    value = place.value
    if len(value_text(value)) <= WHOLE_ENTRY:
        return Entry(path=place.path, type=kind_of(value), value=value)
    return Entry(
        path=place.path, type=kind_of(value), size=_size(value), outline=outline(value, WHOLE_ENTRY - 50)
    )


def _occurrences(places: Sequence[Place], text: str) -> list[Entry]:
    if not text.strip():
        raise TaskkitError("there is no text to find", remedy="Give a word, a name or a number.")
    ranked = sorted(_matches(places, text.lower()), key=lambda match: match[0])
    return [entry for _, entry in ranked]


def _matches(places: Sequence[Place], wanted: str) -> Iterator[tuple[int, Entry]]:
    """Each with its rank: an equal value, an equal key, a value that holds the text, a key that does."""
    for place in (below for start in places for below in start.descendants()):
        value, last = place.value, place.segments[-1] if place.segments else None
        text = (
            "" if isinstance(value, dict | list) else value if isinstance(value, str) else value_text(value)
        )
        key = last.name.lower() if isinstance(last, Key) else ""
        tests = (wanted == text.lower(), wanted == key, wanted in text.lower(), wanted in key)
        if any(tests):
            entry = _entry(place)
            if entry.outline and tests[2]:
                entry.outline = _around(text, text.lower().find(wanted), len(wanted))
            yield tests.index(True), entry


def _around(text: str, start: int, length: int) -> str:
    first, last = max(start - _AROUND_A_MATCH, 0), start + length + _AROUND_A_MATCH
    return value_text("…" * (first > 0) + text[first:last] + "…" * (last < len(text)))
