"""A state diff as effects: one for each thing that a judge could ask for."""

from __future__ import annotations

from collections import Counter
from collections.abc import Collection, Iterable, Iterator
from typing import Any

from taskkit.appmodel.allow_list import is_timed_or_random
from taskkit.author.recording.draft import Effect
from taskkit.state.diff import ORDER, RELATIVE_ORDER, Change, diff
from taskkit.state.paths import Added, Filter, Index, Key, Removed, Segment, parse, render

MAX_FIELD_DEPTH = 4

OWN_ID = "the app makes this id anew in every run"


def effects_of(changes: Iterable[Change], known_ids: Collection[str] = ()) -> list[Effect]:
    """A new record under one of `known_ids` stands for an item that was there, as a line of a cart does."""
    effects = [effect for change in changes for effect in _effects(change)]
    new_ids = {_id_of(effect) for effect in effects if effect.kind == "created"} - {None, *known_ids}
    for effect in effects:
        is_own_id = effect.path == f"{effect.record}.{effect.key}" and str(effect.after) in new_ids
        # A small number is too likely to be something else.
        holds_one = isinstance(effect.after, str) and effect.after in new_ids and not effect.after.isdecimal()
        lies_under_one = effect.kind not in ("created", "field") and any(
            isinstance(part, Key) and part.name in new_ids for part in parse(effect.path)
        )
        if is_own_id or holds_one or lies_under_one:
            effect.obstacle = OWN_ID
    _give_slots(effects)
    return effects


def _give_slots(effects: Iterable[Effect]) -> None:
    counts: Counter[str] = Counter()
    records = {}
    for effect in effects:
        if effect.kind == "created":
            home = home_of(effect)
            counts[home] += 1
            records[effect.path] = f"{home}[new {counts[home]}]"
        record = effect.record or effect.path
        effect.slot = records.get(record, record) + effect.path.removeprefix(record)


def home_of(created: Effect) -> str:
    return render(parse(created.path)[:-1])


def _id_of(created: Effect) -> str | None:
    last = parse(created.path)[-1]
    return last.name if isinstance(last, Key) else getattr(last, "value", None)


def _effects(change: Change) -> Iterator[Effect]:
    last, is_addition = change.segments[-1], change.before is None
    found = Effect(path=change.path, kind="value", before=change.before, after=change.after)
    if last in (ORDER, RELATIVE_ORDER):
        found.obstacle = "only the order of a list changed"
    elif isinstance(last, Added | Removed):
        found.kind = "joined" if isinstance(last, Added) else "left"
        if any(isinstance(part, Index) for part in change.segments):
            found.obstacle = "its list lies in a record that has no id"
    elif is_addition and isinstance(change.after, dict) and _is_a_new_record(last, change.after):
        found.kind, found.key = "created", last.field if isinstance(last, Filter) else None
        yield found
        for place, value in _fields(change.after):
            path = render((*change.segments, *place))
            yield Effect(path=path, kind="field", after=value, record=change.path, key=found.key)
        return
    elif is_addition and isinstance(last, Key) and isinstance(change.after, dict | list) and change.after:
        for part in diff(type(change.after)(), change.after, under=change.steps):
            yield from _effects(part)
        return
    elif isinstance(last, Index):
        found.obstacle = "the item has no id, so only its position could name it"
    elif change.after is None and isinstance(change.before, dict):
        found.kind = "removed"
    yield found


def _is_a_new_record(place: Segment, record: dict[str, Any]) -> bool:
    return not isinstance(place, Key) or is_timed_or_random(place.name) or record.get("id") == place.name


def _fields(node: Any, place: tuple[Segment, ...] = ()) -> Iterator[tuple[tuple[Segment, ...], Any]]:
    """A list of plain values, such as the days of an alarm, is one field."""
    holds_records = isinstance(node, list) and any(isinstance(item, dict) for item in node)
    if len(place) < MAX_FIELD_DEPTH and isinstance(node, dict) and node:
        for key, value in node.items():
            yield from _fields(value, (*place, Key(key)))
    elif len(place) < MAX_FIELD_DEPTH and holds_records:
        for position, item in enumerate(node):
            yield from _fields(item, (*place, Index(position)))
    elif node is not None:
        yield place, node
