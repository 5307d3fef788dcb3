"""Following a path through a state, and saying where and why it stops."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from itertools import islice
from typing import Any

from taskkit.api.inspection.outline import kind_of, outline
from taskkit.base.errors import TaskkitError, nearest
from taskkit.base.plurals import counted
from taskkit.sdk.roots import split_app
from taskkit.state.diff import identity_key
from taskkit.state.paths import (
    AnyItem,
    AnyKey,
    Filter,
    Index,
    Key,
    Projection,
    Segment,
    find,
    held_key,
    lookup,
    parse,
    reads_as,
    render,
)

FANNING = (AnyKey, AnyItem, Projection)

_MAX_CANDIDATES = 2_000


@dataclass(frozen=True)
class Place:
    segments: tuple[Segment, ...]
    value: Any

    @property
    def path(self) -> str:
        return render(self.segments)

    def children(self) -> Iterator[Place]:
        """A record is named by its id where that picks it, and else by its position."""
        if isinstance(self.value, dict):
            for key, item in self.value.items():
                yield self.child(Key(str(key)), item)
        elif isinstance(self.value, list):
            key, seen = identity_key(self.value), set()
            for position, item in enumerate(self.value):
                name = item.get(key) if isinstance(item, dict) else None
                picks = key and isinstance(name, str | int) and str(name) not in seen
                seen.add(str(name))
                yield self.child(Filter(str(key), str(name)) if picks else Index(position), item)

    def child(self, segment: Segment, value: Any) -> Place:
        return Place((*self.segments, segment), value)

    def descendants(self) -> Iterator[Place]:
        """Itself and all below it, in the order of the state."""
        waiting = [self]
        while waiting:
            yield (place := waiting.pop())
            waiting += reversed(list(place.children()))


def from_root(state: dict[str, Any], path: str) -> tuple[Segment, ...]:
    """`app:rest` and `app.rest` mean `apps.app.rest`, as they do in a task."""
    app, rest = split_app(path.strip())
    segments = (Key(app), *parse(rest)) if app else parse(rest)
    first = segments[0].name if segments and isinstance(segments[0], Key) else None
    return (Key("apps"), *segments) if first not in state and first in state.get("apps", ()) else segments


def follow(start: Place, segments: Sequence[Segment], notes: list[str]) -> list[Place]:
    """The places that the segments name: several after `*`, `[]` or `[field]`, and never none."""
    if not segments:
        return [start]
    segment, rest = segments[0], segments[1:]
    if not isinstance(segment, FANNING):
        place, rest = _step(start, segments, notes)
        return follow(place, rest, notes)
    if isinstance(segment, Projection):
        rest = (*parse(segment.field), *rest)
    found: list[Place] = []
    misses = []
    for child in start.children():
        try:
            found += follow(child, rest, notes)
        except TaskkitError as error:
            misses.append(error)
    if not found:
        raise misses[0] if misses else _dead_end(start, segment)
    if misses:
        notes.append(f"{len(misses)} of those in {start.path or 'the state'} lack {render(rest)}.")
    return found


def _step(here: Place, segments: Sequence[Segment], notes: list[str]) -> tuple[Place, Sequence[Segment]]:
    segment, value = segments[0], here.value
    if isinstance(value, dict):
        name, cursor = held_key(value, segments, 0)
        if name is not None:
            return here.child(Key(name), value[name]), segments[cursor:]
    elif isinstance(value, list) and (position := find(value, segment)) is not None:
        place = here.child(segment, value[position])
        if isinstance(segment, Filter):
            twins = sum(reads_as(found, segment.value) for found in _values_of(value, segment.field))
            if twins > 1:
                notes.append(f"{twins} items fit {place.path}, and a path reads only the first.")
        return place, segments[1:]
    raise _dead_end(here, segment)


def _values_of(items: list[Any], field: str) -> list[Any]:
    keys = [Key(name) for name in field.split(".")]
    return [found for item in items if isinstance(item, dict) and (found := lookup(item, keys)) is not None]


def _dead_end(here: Place, segment: Segment) -> TaskkitError:
    return TaskkitError(f"the state has no {here.child(segment, None).path}", remedy=_advice(here, segment))


def _advice(here: Place, segment: Segment) -> str:
    value, name = here.value, here.path or "The state"
    if not (isinstance(value, dict | list) and value):
        return f"{name} is the {kind_of(value)} {outline(value, 80)}, and holds nothing."
    if isinstance(value, dict):
        wanted = segment.name if isinstance(segment, Key) else getattr(segment, "value", "")
        apps = {} if here.segments else value.get("apps", {})
        known = {app: f"apps.{app}" for app in apps}
        known |= {str(key): here.child(Key(str(key)), None).path for key in islice(value, _MAX_CANDIDATES)}
        deeper = (place.path for place in here.descendants() if place.segments[-1:] == (Key(wanted),))
        paths = [*islice(deeper, 3), *(known[key] for key in nearest(wanted, known))]
        return f"Nearest: {', '.join(dict.fromkeys(paths))}"
    if isinstance(segment, Filter) and (held := _values_of(value, segment.field)):
        texts = nearest(segment.value, islice(map(str, held), _MAX_CANDIDATES))
        return f"Nearest: {', '.join(here.child(Filter(segment.field, text), None).path for text in texts)}"
    shape = outline(value, 200) if isinstance(value[0], dict) else f"a list of {counted(len(value), 'item')}"
    first = next(here.children()).path
    return f"{name} is {shape}. Pick one, as in {first}, or take all with {here.path}[]."
