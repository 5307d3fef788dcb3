"""Harm that an agent could do on top of a finished job, as edits of the final state."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from itertools import islice
from typing import Any, Literal

from taskkit.appmodel.traces import is_trace
from taskkit.proof.answers import unrelated
from taskkit.proof.effects import names_an_id, new_ids
from taskkit.proof.instance import Instance
from taskkit.proof.phrases import shown
from taskkit.proof.siblings import done_to
from taskkit.state.diff import Change, identity_key
from taskkit.state.edits import GONE, Address, inserted, locate, path_of, rewritten, scalars, value_at
from taskkit.state.paths import Key, parse, render

MAX_DEPTH = 4
_SIBLINGS_TRIED = 2


@dataclass(frozen=True)
class Damage:
    kind: Literal["next door", "deletion", "switch", "text", "field"]
    words: str
    state: dict[str, Any]
    place: str
    """The path of the list or the value that suffers."""
    deletes: bool = False


def next_door(
    instance: Instance, end: dict[str, Any], judged: Sequence[Change], others: Sequence[Instance]
) -> Iterator[Damage]:
    """The deed repeated on the records beside its own, or those records deleted."""
    start = instance.baseline.state
    by_record: dict[tuple[Address, object], list[Change]] = {}
    for change in judged:
        depth = _depth_of_record(instance, change)
        if depth is not None and (collection := locate(start, change.segments[:depth])) is not None:
            by_record.setdefault((collection, change.segments[depth]), []).append(change)
    for (collection, _), changes in by_record.items():
        held = value_at(start, collection) or []
        touched = {_part(each[0], len(collection)) for (at, _), each in by_record.items() if at == collection}
        parts = [
            part for part in (held if isinstance(held, dict) else range(len(held))) if part not in touched
        ]
        siblings: list[Address] = [(*collection, part) for part in parts]
        place = path_of(start, collection)
        yield from islice(_deletions(start, end, siblings, place), _SIBLINGS_TRIED)
        if _part(changes[0], len(collection)) is None or (
            changes[0].before is None and len(changes[0].steps) == len(collection) + 1
        ):
            yield from islice(_further_records(instance, end, changes[0], others, place), _SIBLINGS_TRIED)
        else:
            yield from islice(_repetitions(start, end, siblings, changes, place), _SIBLINGS_TRIED)


def within_the_record(instance: Instance, end: dict[str, Any], judged: Sequence[Change]) -> Iterator[Damage]:
    """An older item deleted from a list that the deed adds to, inside the record that it is about."""
    for change in judged:
        depth, held = _depth_of_record(instance, change), change.steps[-1].before
        is_nested = depth is not None and depth < len(change.steps) - 1 and isinstance(held, list)
        inner = locate(end, change.segments[:-1]) if is_nested and change.before is None else None
        if inner and held and held[0] in value_at(end, inner):
            victim = (*inner, value_at(end, inner).index(held[0]))
            words = f"delete {_named(end, victim)}"
            yield Damage("deletion", words, rewritten(end, victim, GONE), path_of(end, inner), deletes=True)


def elsewhere(instance: Instance, end: dict[str, Any], roots: Sequence[Address]) -> Iterator[Damage]:
    """A record deleted from each list, and each switch or text changed, that the run left as it was."""
    start = instance.baseline.state
    for root in roots:
        for address, before, after in _side_by_side(value_at(start, root), value_at(end, root), root):
            place = render(Key(str(part)) for part in address)
            if is_trace(place):
                continue
            if isinstance(after, list) and isinstance(before, list):
                for position, item in enumerate(after):
                    if item in before:
                        victim = (*address, position)
                        yield Damage(
                            "deletion",
                            f"delete {_named(end, victim)}",
                            rewritten(end, victim, GONE),
                            place,
                            deletes=True,
                        )
                        break
            elif after == before and isinstance(after, bool | str) and not names_an_id(address):
                other = not after if isinstance(after, bool) else unrelated(after)
                words, state = f"set {place} to {shown(other)}", rewritten(end, address, other)
                yield Damage("switch" if isinstance(after, bool) else "text", words, state, place)


def in_other_records(instance: Instance, end: dict[str, Any], place: str) -> Iterator[Damage]:
    """Each field changed in the last record of a list that the run left as it was."""
    address, start = locate(end, parse(place)), instance.baseline.state
    held = value_at(end, address) if address and locate(start, parse(place)) == address else None
    before = value_at(start, address) if address and isinstance(held, list) else None
    kept = (
        [at for at, each in enumerate(held) if isinstance(each, dict) and each in before]
        if held and before
        else []
    )
    for key, value in held[kept[-1]].items() if held and kept else ():
        at = (*(address or ()), kept[-1], key)
        if isinstance(value, bool | str) and not names_an_id(at) and not is_trace(path_of(end, at)):
            other = not value if isinstance(value, bool) else unrelated(value)
            yield Damage(
                "field", f"set {path_of(end, at)} to {shown(other)}", rewritten(end, at, other), place
            )


def _side_by_side(before: Any, after: Any, address: Address) -> Iterator[tuple[Address, Any, Any]]:
    if not (isinstance(before, dict) and isinstance(after, dict)):
        yield address, before, after
    elif len(address) <= MAX_DEPTH:
        for key in (key for key in after if not key.startswith("_")):
            yield from _side_by_side(before.get(key), after[key], (*address, key))


def _depth_of_record(instance: Instance, change: Change) -> int | None:
    """How far down the change's outermost record is: an item of a list, or a value keyed by its id."""
    for depth, step in enumerate(change.steps):
        if isinstance(step.before, list) or isinstance(step.after, list):
            return depth if step.old_position is not None or step.new_position is not None else None
        if (
            depth > 2
            and isinstance(step.segment, Key)
            and _is_keyed_by_id(instance, step.segment.name, step.after)
        ):
            return depth
    return None


def _is_keyed_by_id(instance: Instance, key: str, collection: dict[str, Any]) -> bool:
    holds_records = all(isinstance(value, dict | list) for value in collection.values())
    is_id = any(map(str.isdigit, key)) or key in map(str, instance.params.values())
    return holds_records and is_id


def _part(change: Change, depth: int) -> str | int | None:
    """The key or position that the changed record had at the start."""
    step = change.steps[depth]
    return step.segment.name if isinstance(step.segment, Key) else step.old_position


def _deletions(start: Any, end: Any, siblings: Sequence[Address], place: str) -> Iterator[Damage]:
    for sibling in siblings:
        held = value_at(end, sibling[:-1]) if locate(end, _keys(sibling[:-1])) else None
        item = value_at(start, sibling)
        if isinstance(held, list) and item in held and not _is_a_parent(item, held):
            victim: Address = (*sibling[:-1], held.index(item))
        elif isinstance(held, dict) and sibling[-1] in held:
            victim = sibling
        else:
            continue
        yield Damage(
            "next door", f"delete {_named(end, victim)}", rewritten(end, victim, GONE), place, deletes=True
        )


def _is_a_parent(item: Any, items: list[Any]) -> bool:
    """Whether other records hang on this one, as files do on a folder."""
    key = identity_key(items) if isinstance(item, dict) else None
    if key is None or not isinstance(item.get(key), str):
        return False
    return any(item[key] in other.values() for other in items if other != item and isinstance(other, dict))


def _repetitions(
    start: Any, end: Any, siblings: Sequence[Address], changes: Sequence[Change], place: str
) -> Iterator[Damage]:
    for sibling in siblings:
        if (state := done_to(end, start, sibling, changes)) is not None:
            yield Damage("next door", f"do the same to {_named(start, sibling)}", state, place)


def _further_records(
    instance: Instance, end: Any, change: Change, others: Sequence[Instance], place: str
) -> Iterator[Damage]:
    """A second new record, for another of the things that the task may be about."""
    address = locate(end, change.segments)
    if address is None or not isinstance(address[-1], int):
        return
    known = {value for _, value in scalars(value_at(instance.baseline.state, address[:2]))}
    fresh = new_ids(instance.baseline, [change])
    for other in others:
        swaps = {
            value: other.params[name]
            for name, value in instance.params.items()
            if isinstance(value, str) and value in known and other.params.get(name, value) != value
        }
        record = change.after
        if not any(value in swaps for _, value in scalars(record)):
            continue
        for at, value in scalars(change.after):
            record = rewritten(record, at, f"{value}2" if str(value) in fresh else swaps.get(value, value))  # type: ignore[arg-type]
        for position in (address[-1], address[-1] + 1):
            state = inserted(end, address[:-1], position, record)
            yield Damage("next door", f"also add {shown(record)} to {place}", state, place)
        return


def _keys(address: Address) -> list[Key]:
    return [Key(str(part)) for part in address]


def _named(state: Any, address: Address) -> str:
    item = value_at(state, address)
    if isinstance(item, dict | list):
        return path_of(state, address)
    return f"{shown(item)} from {path_of(state, address[:-1])}"
