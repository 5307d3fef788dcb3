"""From the one item that an experiment used to all the items that a task may be about."""

from __future__ import annotations

import re
from collections import Counter
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass
from typing import Any

from taskkit.appmodel.bench import Unsuitable
from taskkit.author.plan import Item, Items
from taskkit.base.templates import escape, placeholder
from taskkit.codegen.names import singular, words
from taskkit.crawl.walk import Walk, chooses_item
from taskkit.phone.steps import Step
from taskkit.state.diff import identity_key
from taskkit.state.paths import Added, Filter, Key, Removed, Segment, lookup, render

MAX_ITEMS = 30
MAX_NAME_LENGTH = 60

_NAME_WORDS = ("name", "title", "label", "nickname", "subject")
# What MobileGym's paths, which cannot escape, would misread.
_UNSAFE_IN_PATH = re.compile(r"[\[\]{}:*=\n]")
_SERIAL_NUMBER = re.compile(r"[0-9]{12}")
_PLAIN_KEY = re.compile(r"[^.\[\]{}:*=\n]+")


@dataclass(frozen=True)
class Pick:
    """A step's param that chose one item on a page."""

    page: Walk
    step: Step
    key: str

    @property
    def value(self) -> str:
        return str(self.step.params[self.key])


def picks_of(walk: Walk) -> list[Pick]:
    """Each choice of an item on the way, first to last. Typed text is none, and nor is a fixed screen."""
    taken = [(hop.origin, step, hop.node) for hop in walk.hops if hop.origin for step in hop.move]
    return [
        Pick(page, step, key)
        for page, step, arrival in taken
        if chooses_item(step)
        for key, value in step.params.items()
        if key != "value" and str(value) not in (*arrival.route_path.split("/"), *arrival.search.values())
    ]


def pick_behind(segments: Sequence[Segment], picks: Sequence[Pick]) -> Pick | None:
    """The pick that decided which part of the state this path is."""
    named = {_text_of(segment) for segment in segments}
    behind = {pick.value: pick for pick in reversed(picks) if pick.value in named}
    if len(behind) > 1:
        raise Unsuitable("it acts on an item inside another item, which no family words")
    return next(iter(behind.values()), None)


def items_for(pick: Pick, segments: Sequence[Segment], walk: Walk) -> Items:
    """The items among which `pick` chose, each with a name that only it has."""
    filtered = [
        segments[:i]
        for i, part in enumerate(segments)
        if isinstance(part, Filter) and part.value == pick.value
    ]
    for path in [*filtered, *record_lists(pick.page.state_of_app)]:
        is_plain = all(isinstance(part, Key) and _PLAIN_KEY.fullmatch(part.name) for part in path)
        if is_plain and (items := _records_as_items(pick, path, walk)):
            return items
    controls = [control for control in pick.page.tagged(pick.step.id) if pick.key in control.params]
    rows = {control.params[pick.key]: control.first_line for control in controls}
    members = nameable([Item(item_id, name) for item_id, name in rows.items()])
    if not any(str(member.id) == pick.value for member in members):
        raise Unsuitable(f"the page shows no name by which to tell the item {pick.value!r} from the others")
    return Items("entry", members[:MAX_ITEMS])


def path_template(segments: Sequence[Segment], pick: Pick | None, items: Items | None) -> str:
    """The path with the item's id as a placeholder."""
    parts: list[Segment] = []
    for segment in segments:
        text = _text_of(segment)
        if pick and items and text == pick.value:
            text = placeholder(items.id_parameter)
        elif text is None or _UNSAFE_IN_PATH.search(text) or (isinstance(segment, Key) and "." in text):
            if text is not None or pick:
                raise Unsuitable(f"the state path {render(segments)} cannot be written for every item")
            parts.append(segment)
            continue
        parts.append(Filter(segment.field, text) if isinstance(segment, Filter) else Key(text))
    return render(parts)


def step_templates(
    steps: Sequence[Step], pick: Pick | None, items: Items | None
) -> list[str | dict[str, Any]]:
    """The steps in MobileGym's shape, with the item's id as a placeholder."""

    def template(key: str, value: object) -> object:
        if pick and items and key != "value" and key != "field" and str(value) == pick.value:
            return placeholder(items.id_parameter)
        return escape(value) if isinstance(value, str) else value

    return [
        Step(escape(step.id), {key: template(key, value) for key, value in step.params.items()}).to_json()
        for step in steps
    ]


def record_lists(state: object, path: tuple[Segment, ...] = ()) -> Iterator[tuple[Segment, ...]]:
    """The paths of the lists of records that lie in no other list."""
    if isinstance(state, dict):
        for key, value in state.items():
            if not key.startswith("_"):
                yield from record_lists(value, (*path, Key(key)))
    elif isinstance(state, list) and identity_key(state):
        yield path


def scalar_fields(record: Mapping[str, Any], depth: int) -> Iterator[tuple[str, Any]]:
    """The texts and numbers of a record by dotted key, down to `depth` levels."""
    for key, value in record.items():
        if key.startswith("_") or not _PLAIN_KEY.fullmatch(key):
            continue
        if isinstance(value, dict) and depth > 1:
            yield from ((f"{key}.{inner}", leaf) for inner, leaf in scalar_fields(value, depth - 1))
        elif type(value) in (str, int, float):
            yield key, value


def _text_of(segment: Segment) -> str | None:
    if isinstance(segment, Filter | Added | Removed):
        return segment.value
    return segment.name if isinstance(segment, Key) else None


def _records_as_items(pick: Pick, list_path: Sequence[Segment], walk: Walk) -> Items | None:
    records = lookup(pick.page.state_of_app, list_path)
    key = identity_key(records) if isinstance(records, list) else None
    if key is None or not all(isinstance(record, dict) and key in record for record in records):
        return None
    record = next((record for record in records if str(record[key]) == pick.value), None)
    name_field = record and _name_field(record, records, key, pick, walk)
    if not record or not name_field:
        return None
    members = nameable([Item(other[key], lookup(other, name_field)) for other in records])
    offered = {str(control.params.get(pick.key)) for control in pick.page.tagged(pick.step.id)}
    listed = "\n".join(pick.page.texts)
    if lookup(record, name_field) in listed:  # then an item that is listed under another name cannot be found
        members = tuple(
            member for member in members if str(member.id) not in offered or member.name in listed
        )
    members = tuple(sorted(members, key=lambda member: str(member.id) not in offered))
    source = render(list_path)
    noun = singular(source.rpartition(".")[2])
    return Items(noun, members[:MAX_ITEMS], source, key, name_field, tuple(records)) if members else None


def _name_field(
    record: Mapping[str, Any], records: Sequence[Mapping[str, Any]], key: str, pick: Pick, walk: Walk
) -> str | None:
    """The field by which the app's pages call this record."""
    shown = {*pick.page.texts, *walk.texts}

    def merit(field: str) -> tuple[bool, bool, int, int]:
        names = nameable([Item(other[key], lookup(other, field)) for other in records])
        is_name_field = any(word in _NAME_WORDS for word in words(field.rpartition(".")[2]))
        return 2 * len(names) > len(records), is_name_field, len(names), -field.count(".")

    fields = [field for field, value in scalar_fields(record, 2) if field != key and value in shown]
    fields = [field for field in fields if not _SERIAL_NUMBER.search(lookup(record, field))]
    return max(fields, key=merit, default=None)


def nameable(items: Sequence[Item]) -> tuple[Item, ...]:
    """The items that an instruction can name without doubt, and a state path without escapes."""
    names = Counter(item.name.strip().casefold() for item in items if isinstance(item.name, str))
    ids = Counter(str(item.id) for item in items)
    return tuple(
        item
        for item in items
        if isinstance(item.name, str)
        and 0 < len(item.name.strip()) <= MAX_NAME_LENGTH
        and item.name.isprintable()
        and names[item.name.strip().casefold()] == ids[str(item.id)] == 1
        and type(item.id) in (str, int)
        and not _UNSAFE_IN_PATH.search(str(item.id))
    )
