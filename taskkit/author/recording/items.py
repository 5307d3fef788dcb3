"""The items that a recording chose, each with the others that it could have chosen."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from typing import Any

from taskkit.appmodel.crawl.walk import Pick, Walk, chooses_item
from taskkit.appmodel.titles import name_field, nameable
from taskkit.appmodel.world import fields_of
from taskkit.author.recording.draft import MAX_VALUES, Effect, ItemSource, Option, Value
from taskkit.author.recording.scene import Taken
from taskkit.base.names import singular, words
from taskkit.nav.model import Node
from taskkit.phone.steps import Step
from taskkit.state.diff import identity_key
from taskkit.state.paths import Filter, Key, Segment, lookup, parse, render

_ITEM = "item"


def item_values(taken: Sequence[Taken], effects: Sequence[Effect]) -> Iterator[Value]:
    seen: set[str] = set()
    for position, each in enumerate(taken):
        for pick in picks_of(each):
            about = [effect for effect in effects if names_item(effect, pick.value)]
            if about and pick.value not in seen and (found := _items(pick, about[0], each.app or "")):
                seen.add(pick.value)
                yield _value(position, pick, *found, effects, about)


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
    for path in _record_lists(state):
        records = [record for record in lookup(state, path) if isinstance(record, dict)]
        key = identity_key(records) or ""
        for line in filter(None, lines[:2]):
            showing = [
                one for one in records if line in dict(fields_of(one, depth=2)).values() and key in one
            ]
            if len(showing) == 1:
                yield showing[0][key]


def _record_lists(state: object, path: tuple[Segment, ...] = ()) -> Iterator[tuple[Segment, ...]]:
    """The paths of the lists of records that lie in no other list."""
    if isinstance(state, dict):
        for key, value in state.items():
            if key.replace("-", "_").isidentifier() and not key.startswith("_"):
                yield from _record_lists(value, (*path, Key(key)))
    elif isinstance(state, list) and identity_key(state):
        yield path


def _items(pick: Pick, effect: Effect, app: str) -> tuple[dict[Any, str], ItemSource | None] | None:
    """Those among which it chose, by id, each with a name that only it has. And their list, if any."""
    place, page = parse(effect.path)[2:], pick.page
    rows = {
        each.params[pick.key]: each.first_line
        for each in page.tagged(pick.step.id)
        if pick.key in each.params
    }
    holders = [
        place[:at] for at, part in enumerate(place) if isinstance(part, Filter) and part.value == pick.value
    ]
    lists, listed = list(_record_lists(page.state_of_app)), "\n".join(page.texts)
    for path in sorted(lists, key=lambda each: each not in holders):
        records = [each for each in lookup(page.state_of_app, path) if isinstance(each, dict)]
        key = identity_key(records) or ""
        own = next((each for each in records if str(each.get(key)) == pick.value), None)
        if own and (field := name_field(own, records, key, page.texts)):
            names = nameable({each.get(key): lookup(each, field) for each in records})
            # An item that the page lists under another name cannot be found.
            names = {each: name for each, name in names.items() if name in listed or each not in rows}
            found = dict(sorted(names.items(), key=lambda pair: pair[0] not in rows))
            source = ItemSource(path=f"apps.{app}.{render(path)}", key=key, name_field=field)
            return (found, source) if pick.value in map(str, found) else None
    names = nameable(rows)
    return (names, None) if pick.value in map(str, names) else None


def _value(
    position: int,
    pick: Pick,
    names: dict[Any, str],
    source: ItemSource | None,
    effects: Sequence[Effect],
    about: Sequence[Effect],
) -> Value:
    ids = sorted(names, key=lambda each: str(each) != pick.value)[:MAX_VALUES]
    noun = singular(source.path.rpartition(".")[2]) if source else "entry"
    return Value(
        name=noun,
        kind="item",
        label=" ".join(words(noun)),
        noun=noun if source else "",
        step=position,
        options=[Option(label=names[each], given=each) for each in ids],
        effects=[effect.path for effect in effects if effect in about or effect.after == names[ids[0]]],
        source=source,
    )
