"""The items that a recording chose, each with the others that it could have chosen."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from contextlib import suppress
from typing import Any

from taskkit.appmodel.bench import Unsuitable
from taskkit.author.items import Pick, items_for, record_lists, scalar_fields
from taskkit.author.plan import Items
from taskkit.codegen.names import words
from taskkit.crawl.walk import Walk, chooses_item
from taskkit.nav.model import Node
from taskkit.phone.steps import Step
from taskkit.recording.draft import Effect, ItemSource, Option, Value
from taskkit.recording.scene import Taken
from taskkit.state.diff import identity_key
from taskkit.state.paths import Key, Segment, lookup, parse

_ITEM = "item"


def item_values(taken: Sequence[Taken], effects: Sequence[Effect]) -> Iterator[Value]:
    seen: set[str] = set()
    for position, each in enumerate(taken):
        for pick in picks_of(each):
            about = [effect for effect in effects if names_item(effect, pick.value)]
            if about and pick.value not in seen and (items := _items(pick, about[0], each.app or "")):
                seen.add(pick.value)
                yield _value(position, each.app or "", pick, items, effects, about)


def text_of(segment: Segment) -> str | None:
    return segment.name if isinstance(segment, Key) else getattr(segment, "value", None)


def names_item(effect: Effect, item_id: str) -> bool:
    """Whether the effect lies in the item, or holds its id."""
    if effect.kind == "page":
        return item_id in str(effect.after).partition("?")[0].split("/")
    place = parse(effect.record or effect.path)
    own_id = effect.record is not None or effect.kind == "created"
    return item_id in map(text_of, place[2 : -1 if own_id else None]) or holds_id(effect, item_id)


def holds_id(effect: Effect, item_id: str) -> bool:
    """A quantity of 1 is not the item 1."""
    if type(effect.after) not in (str, int) or str(effect.after) != item_id:
        return False
    said = words(text_of(parse(effect.path)[-1]) or "")
    return effect.kind == "joined" or not item_id.isdecimal() or bool({"id", "ids"} & set(said))


def picks_of(each: Taken) -> Iterator[Pick]:
    state = each.before.state["apps"].get(each.app) or {}
    page = Walk(Node(each.page.route or ""), each.page, state)
    if chooses_item(each.step):
        yield from (Pick(page, each.step, key) for key in each.step.params if key != "value")
    elif each.step.id == "system.tap" or not each.step.id.startswith("system."):
        # An untagged row, or the only one that a search left, is known by the words on it.
        for record_id in _records_showing(state, each.record.text.split("\n")):
            yield Pick(page, Step(each.step.id, {_ITEM: record_id}), _ITEM)


def _records_showing(state: dict[str, Any], lines: Sequence[str]) -> Iterator[object]:
    for path in record_lists(state):
        records = [record for record in lookup(state, path) if isinstance(record, dict)]
        key = identity_key(records) or ""
        for line in filter(None, lines[:2]):
            showing = [one for one in records if line in dict(scalar_fields(one, 2)).values() and key in one]
            if len(showing) == 1:
                yield showing[0][key]


def _items(pick: Pick, effect: Effect, app: str) -> Items | None:
    place = parse(effect.path)
    with suppress(Unsuitable):
        items = items_for(pick, place[2:] if place[:2] == (Key("apps"), Key(app)) else (), pick.page)
        return items if any(str(member.id) == pick.value for member in items.members) else None
    return None


def _value(
    position: int, app: str, pick: Pick, items: Items, effects: Sequence[Effect], about: Sequence[Effect]
) -> Value:
    members = sorted(items.members, key=lambda member: str(member.id) != pick.value)
    holders = [effect for effect in effects if effect in about or effect.after == members[0].name]
    source = items.source and f"apps.{app}.{items.source}"
    return Value(
        name=items.noun,
        kind="item",
        label=" ".join(words(items.noun)),
        noun=items.noun if source else "",
        step=position,
        options=[Option(label=member.name, given=member.id) for member in members],
        effects=[effect.path for effect in holders],
        source=ItemSource(path=source, key=items.key, name_field=items.name_field) if source else None,
    )
