"""The item that a goal is about, with the others of its list that an instruction could name."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from typing import Any

from taskkit.appmodel.bench import Unsuitable, page_before
from taskkit.appmodel.calls import Call, id_of, names_in
from taskkit.appmodel.crawl.walk import Walk
from taskkit.appmodel.format import Argument, Collection
from taskkit.appmodel.records import pieces
from taskkit.appmodel.titles import name_field, nameable
from taskkit.appmodel.world import MAX_TITLE_LENGTH, fields_of
from taskkit.author.fragments.bench import Bench
from taskkit.author.fragments.fragment import Choice, Listed
from taskkit.author.fragments.labels import is_name, places
from taskkit.base.names import pascal, singular, words
from taskkit.base.templates import escape, placeholder
from taskkit.state.paths import Filter, Key, Segment, lookup, render

_NAMING_WORDS = ("title", "name", "nickname", "username", "content", "text")
_DEEPEST_TABLE = 5


@dataclass(frozen=True)
class Item:
    own_id: str
    own_name: str
    """Of the one that the example was about."""
    page: Walk
    """It lists the items."""
    picked_at: int | None = None
    """The step that chooses it."""
    pick: str = ""
    """Empty if the steps are always about this one."""
    choice: Choice | None = None
    listed: Listed | None = None
    """None for the entries of a page that are no records."""

    @property
    def name(self) -> str:
        return placeholder(self.pick) if self.pick else escape(self.own_name)

    @property
    def picks(self) -> dict[str, Choice]:
        return {self.pick: self.choice} if self.choice else {}

    @property
    def list_name(self) -> str | None:
        return self.listed.path.rpartition(".")[2] if self.listed else None

    @property
    def stem(self) -> str:
        return record_stem(self.list_name) if self.list_name else "Entry"

    def slots(self, bench: Bench) -> dict[str, str]:
        noun = bench.lexicon.noun(self.list_name) if self.list_name else None
        item = bench.lexicon.item(self.list_name, self.name)
        # A noun says where to look, unless it is as vague as "item" or the list lies deep in the app.
        is_plain = noun and len(self.page.hops) < 2 and singular(self.list_name or "") != "item"
        nouns = bench.lexicon.nouns(self.list_name) if self.list_name else None
        place = "" if is_plain else places(bench, self.page, noun or "", nouns or "")["place"]
        placed = bench.lexicon.say("placed", item=item, place=place)[0]
        return {"item": placed, "bare_item": item, "list_place": place, "name": self.name, "noun": noun or ""}


def record_stem(list_name: str) -> str:
    """One record of a list, for a class's name."""
    one = singular(list_name)
    return pascal(list_name, one) if one == "item" and list_name != "items" else pascal(one)


def item_of(bench: Bench, call: Call, walk: Walk, segments: Sequence[Segment] = ()) -> Item | None:
    """The one that the call's steps choose, or else the one in which the path lies."""
    inner = [segments[:at] for at, part in enumerate(segments) if isinstance(part, Filter)][1:]
    chosen = [each for each in call.operation.arguments if chooses_an_item(each)]
    # The only entry of an inner list, such as a contact's one number, is as good as a field.
    if len(chosen) > 1 or any(len(lookup(bench.state, path) or ()) != 1 for path in inner):
        raise Unsuitable("it acts on an item inside another item, which no family words")
    if not chosen:
        return item_on(bench, _last_showing(walk, segments), segments, varies=False)
    (argument,) = chosen
    at = next(at for at, step in enumerate(call.taken()) if argument.name in names_in([step.id, step.params]))
    value, page = call.values[argument.name], page_before(walk.hops[at])
    if argument.type == "option":
        return _entry(bench, argument, value["key"], walk.hops[at], at)
    collection = call.world.collections[str(argument.collection)]
    records, tried = (
        call.world.records(collection),
        [each.get(argument.name) for each in call.operation.tried],
    )
    field, names = _names(collection, records, [id_of(value), *tried], page, walk)
    item = _record(bench, collection, field, names, page, at, bench.pick_name(argument.name))
    return replace(item, own_id=str(id_of(value)), own_name=str(lookup(value, field)))


def item_on(bench: Bench, page: Walk, segments: Sequence[Segment], *, varies: bool) -> Item | None:
    """The record in which the path lies. If it `varies`, any other that the page lists will do too."""
    for collection in (
        each for each in bench.world.collections.values() if each.key and "*" not in each.path
    ):
        for at, part in enumerate(segments):
            if isinstance(part, Filter | Key) and render(segments[:at]) == collection.path:
                own = part.value if isinstance(part, Filter) else part.name
                field, names = _names(collection, bench.world.records(collection), [own], page, page)
                if not varies and own not in map(str, names):
                    raise Unsuitable(f"the item {own!r} has no name that tells it from the others")
                pick = bench.pick_name(singular(collection.name)) if varies else ""
                return replace(_record(bench, collection, field, names, page, None, pick), own_id=own)
    if any(isinstance(part, Filter) for part in segments):
        raise Unsuitable("the page shows no name by which to tell its item from the others")
    return None


def chooses_an_item(argument: Argument) -> bool:
    return argument.type == "record" or (argument.type == "option" and argument.name.startswith("entry"))


def _names(
    collection: Collection, records: Sequence[Any], known: Sequence[Any], page: Walk, walk: Walk
) -> tuple[str, dict[Any, str]]:
    """The field that the pages call the records by, and their names by id. The `known` ones come first."""
    key, order = str(collection.key), [*map(str, known)]
    own: Any = next((each for each in records if str(each.get(key)) == order[0]), {})
    shown = {piece for text in (*page.texts, *walk.texts) for piece in (text, *pieces(text))}
    field = name_field(own, records, key, shown) or ""
    listed = "\n".join(page.texts)
    names = nameable({each.get(key): lookup(each, field) for each in records}) if field else {}
    ids = [each for each in names if str(each) in order or names[each] in listed]
    if not ids:
        raise Unsuitable(f"the page shows no name by which to tell the item {order[0]!r} from the others")
    ids.sort(key=lambda each: order.index(str(each)) if str(each) in order else len(order))
    return field, {each: names[each] for each in ids}


def _record(
    bench: Bench,
    collection: Collection,
    field: str,
    names: dict[Any, str],
    page: Walk,
    at: int | None,
    pick: str,
) -> Item:
    ids = list(names)[: bench.most_items]
    by = "" if field == collection.title else field
    choice = (
        Choice([names[each] for each in ids], records=bench.code_of(collection.path), by=by) if pick else None
    )
    return Item(str(ids[0]), names[ids[0]], page, at, pick, choice, Listed(collection.path, field, pick, ids))


def _entry(bench: Bench, argument: Argument, own: Any, hop: Walk, at: int) -> Item:
    """By what the state calls each, if the page shows that. Else by labels that are really names."""
    page = page_before(hop)
    names = nameable({each.key: _stored_name(bench, each.key, page) for each in argument.options})
    if own not in names:
        names = nameable({each.key: each.label for each in argument.options if is_name(bench, each.label)})
        # The only button of its kind is labelled with what it does, unless the next page has those words too.
        opens_it = hop.sight.route != page.sight.route and names.get(own) in hop.texts
        names = names if len(names) > 1 or opens_it else {}
    if own not in names:
        raise Unsuitable(f"the page shows no name by which to tell the item {own!r} from the others")
    ids = sorted(names, key=lambda each: each != own)[: bench.most_items]
    return Item(str(own), names[own], page, at, argument.name, Choice(ids, [names[each] for each in ids]))


def _stored_name(bench: Bench, item_id: object, page: Walk) -> str:
    fields = [field for record in _records(bench.state, str(item_id)) for field in fields_of(record, depth=1)]
    shown = [(key, value) for key, value in fields if value in page.texts and len(value) <= MAX_TITLE_LENGTH]
    return next((value for word in _NAMING_WORDS for key, value in shown if word in words(key)), "")


def _records(node: Any, item_id: str, depth: int = _DEEPEST_TABLE) -> Iterator[dict[str, Any]]:
    if isinstance(node, dict) and str(node.get("id")) == item_id:
        yield node
    elif depth and isinstance(node, dict | list):
        for inner in node.values() if isinstance(node, dict) else node:
            yield from _records(inner, item_id, depth - 1)


def _last_showing(walk: Walk, segments: Sequence[Segment]) -> Walk:
    """The page on which the steps met the record: the last one before the deed that shows most of it."""
    depth = next((at for at, part in enumerate(segments) if isinstance(part, Filter)), 0)
    texts = {str(value) for _, value in fields_of(lookup(walk.state_of_app, segments[: depth + 1]))}
    pages = [hop.origin for hop in reversed(walk.hops) if hop.origin] or [walk]
    return max(pages, key=lambda page: len(texts.intersection(page.texts)))
