"""Goals about one page: to open it, or to tell the values that it shows."""

from __future__ import annotations

from collections.abc import Collection, Iterator, Sequence
from contextlib import suppress
from dataclasses import dataclass
from urllib.parse import unquote

from taskkit.appmodel.bench import Unsuitable, opens_page
from taskkit.appmodel.crawl.record import ShownValue
from taskkit.appmodel.crawl.walk import Walk, picks_of
from taskkit.appmodel.format import Operation, OperationStep
from taskkit.appmodel.lasting_changes import plainly_lasting
from taskkit.appmodel.records import Chosen
from taskkit.appmodel.traces import is_trace
from taskkit.author.fragments.bench import Bench, dotted, keys_of, marked_path
from taskkit.author.fragments.deed import topic_of
from taskkit.author.fragments.fragment import Fragment
from taskkit.author.fragments.item import Item, item_of, item_on
from taskkit.author.fragments.labels import field_name, is_data, page_name, page_names, places
from taskkit.author.fragments.values import CODE, NUMBER, VAGUE_KINDS, drawn_like, kind_of, range_like
from taskkit.base.names import pascal, words
from taskkit.base.templates import constant, escape
from taskkit.state.paths import Filter, Key, Segment, lookup, parse, render
from taskkit.workspace.ledger import GoalMark

MAX_FIELDS = 3

_OWNER_WORDS = {"user", "profile", "account", "me"}
_NUMERIC = (NUMBER, CODE, "phone")


@dataclass(frozen=True)
class _Way:
    """The steps to a page, for any item that it could be about."""

    walk: Walk
    steps: Sequence[OperationStep]
    item: Item | None
    argument: str
    """The steps' name for the item."""

    @classmethod
    def of(cls, bench: Bench, walk: Walk, ids: Collection[str], segments: Sequence[Segment] = ()) -> _Way:
        chosen, start = Chosen(bench, walk, ids), constant(bench.from_root(walk.prepare))
        if not chosen.arguments:
            return cls(walk, chosen.steps, item_on(bench, walk, segments, varies=True), "")
        way = Operation.model_construct(
            name="way", arguments=chosen.arguments, steps=chosen.steps, start=start
        )
        item = item_of(bench, bench.call(way), walk, segments)
        if item and item.pick != chosen.arguments[0].name:
            raise Unsuitable("its record cannot have the name that the steps have for it")
        return cls(walk, chosen.steps, item, chosen.arguments[0].name)

    def look(self, bench: Bench, end: str = "") -> str:
        return bench.look(
            self.steps, self.argument, start=constant(bench.from_root(self.walk.prepare)), end=end
        )


@dataclass(frozen=True)
class Reading:
    segments: Sequence[Segment]
    way: _Way
    label: str
    """Its plain name, for the AnswerSheet."""
    field: str
    code: str
    drawn: str
    kind: str

    @property
    def shape(self) -> str:
        return marked_path(self.segments, self.way.item and self.way.item.own_id)


def visiting(bench: Bench, walk: Walk) -> Fragment:
    route = walk.sight.route or ""
    if walk.origin is None or not opens_page(walk) or "?" in route or "search" in words(route):
        raise Unsuitable("it is a state of a page, which other ways reach under another address")
    if any(hop.move[0].typed is not None or plainly_lasting(hop.sight.changes) for hop in walk.hops):
        raise Unsuitable("the way to it does more than walk")
    parts = [unquote(part) for part in route.split("/")]
    way = _Way.of(bench, walk, parts)
    item = way.item
    is_own_page = item is not None and item.picked_at == len(walk.hops) - 1
    name = "" if is_own_page else page_name(bench, walk)
    is_an_items = bool(picks_of(walk)) or ":" in walk.node.route_path
    if name is None or name == bench.app.name or (is_an_items and not (item and item.own_id in parts)):
        raise Unsuitable("the page has no name that tells it from the others")
    if name and not any(name in text for text in walk.texts):
        raise Unsuitable("only the button that opens the page has a name")
    slots = (item.slots(bench) if item else places(bench, walk, name)) | {"subject": escape(name)}
    if is_own_page and not slots.get("noun"):
        raise Unsuitable("with no word for the item, an instruction cannot say which of its pages is meant")
    key = item and item.listed and bench.schema.key(f"{item.listed.path}[*]")
    own = {item.own_id: f"{{{way.argument}.{key}}}"} if item else {}
    return Fragment(
        kind="visit",
        stem=f"Open{pascal(*[part for part in parts if part not in own][-2:])}Page",
        marks=[GoalMark(app=bench.app.id, effect="visit", paths=[walk.node.route_path])],
        picks=item.picks if item else {},
        lines=[way.look(bench, "/".join(own.get(part) or escape(part) for part in parts))],
        clauses=bench.lexicon.say(
            "visit_details" if is_own_page else "visit_item" if item else "visit", **slots
        ),
        slots=slots,
    )


def readings_on(bench: Bench, walk: Walk, shows: Sequence[ShownValue]) -> Iterator[Reading]:
    """One for each field that has a name, and values that can be made up."""
    seen: set[str] = set()
    for shown in sorted(shows, key=lambda each: each.label is None):
        segments = parse(shown.path)
        if marked_path(segments) not in seen and not is_trace(
            f"{bench.root}.{shown.path.rpartition('.')[2]}"
        ):
            with suppress(Unsuitable):
                if reading := _reading(bench, walk, segments, shown.label or ""):
                    seen.add(marked_path(segments))
                    yield reading


def asked_together(readings: Sequence[Reading]) -> list[list[Reading]]:
    """Groups of fields of one item, or of none, that have different names."""
    groups: dict[str, list[Reading]] = {}
    for reading in readings:
        item = reading.way.item
        group = groups.setdefault(f"{item.list_name} {item.own_id}" if item else "", [])
        if all(reading.field != other.field and reading.label != other.label for other in group):
            group.append(reading)
    return [group[:MAX_FIELDS] for group in groups.values() if len(group) > 1]


def question(bench: Bench, readings: Sequence[Reading]) -> Fragment:
    """About one or more fields of one page, all of the same item or of none."""
    first, lexicon = readings[0], bench.lexicon
    walk, item = first.way.walk, first.way.item
    slots = item.slots(bench) if item else places(bench, walk, first.label)
    slots["field"] = lexicon.listed([each.field for each in readings])
    slots["is"] = lexicon.words.ask_number if first.kind in _NUMERIC else lexicon.words.ask_text
    stem = item.stem if item else ""
    topics = [topic_of(keys_of(each.segments), item).removeprefix(stem) for each in readings]
    clauses, test = lexicon.say("read_item" if item else _variant(bench, walk, readings), **slots), ""
    if first.kind == NUMBER:
        numbers = range_like(lookup(bench.state, first.segments))
        limit = round(numbers[len(numbers) // 2], 1 - len(str(numbers[0])))
        test, slots["test"] = (
            f"{first.code} > {limit}",
            lexicon.say("is_above", what=clauses[0], limit=str(limit))[0],
        )
    return Fragment(
        kind="read" if len(readings) == 1 else "read_several",
        stem=f"Read{stem}{'And'.join(topics)}",
        marks=[GoalMark(app=bench.app.id, effect="read", paths=[each.shape]) for each in readings],
        picks=item.picks if item else {},
        setup=[f"vary({each.code}, {each.drawn})" for each in readings],
        lines=[first.way.look(bench)],
        asked={each.label: each.code for each in readings},
        clauses=clauses,
        slots=slots,
        test=test,
        carries=first.kind,
        page=walk.node.id,
    )


def _variant(bench: Bench, walk: Walk, readings: Sequence[Reading]) -> str:
    """A page may show other people's values too, so the user's own are called so, unless a label tells."""
    is_own = all(_OWNER_WORDS & set(words(keys_of(each.segments)[0])) for each in readings)
    if not is_own or any(each.label in each.field and each.label != each.field for each in readings):
        return "read"
    return "read_own" if page_names(bench, walk) else "read_mine"


def _reading(bench: Bench, walk: Walk, segments: Sequence[Segment], label: str) -> Reading | None:
    picked = {pick.value for pick in picks_of(walk)}
    filters = [part.value for part in segments if isinstance(part, Filter)]
    if picked and filters and filters[0] not in picked:
        return None  # one item's page, and another item's value
    ids = {*filters[:1], *keys_of(segments)}
    way = _Way.of(bench, walk, ids, segments)
    item, listed = way.item, way.item and way.item.listed
    keys = [key for key in keys_of(segments) if not (item and key == item.own_id)]
    label = "" if is_data(bench, label) else label
    if (picked and not item) or (listed and ".".join(keys).endswith(listed.field)):
        return None
    is_the_pages = bool(page_names(bench, walk)) and kind_of(bench, keys) == NUMBER
    if not (label or item or _OWNER_WORDS & set(words(keys[0])) or is_the_pages):
        return None  # nothing would say whose value it is
    field, known = field_name(bench, keys, label, walk), bench.lexicon.field(keys, label)
    drawn = drawn_like(lookup(bench.state, segments), kind_of(bench, keys, label))
    if item and not label and known and known.kind in ("person", "nickname"):
        return None  # the name of its author or its sender, for which there is no word
    if field is None or drawn is None or (not label and known and known.kind in VAGUE_KINDS):
        return None
    label = label or (known.say if known else keys[-1]).capitalize()
    return Reading(segments, way, label, field, _code(bench, segments, item), *drawn)


def _code(bench: Bench, segments: Sequence[Segment], item: Item | None) -> str:
    if item is None:
        return bench.code_of(render(segments))
    at = next(
        at
        for at, part in enumerate(segments)
        if getattr(part, "value", getattr(part, "name", "")) == item.own_id
    )
    home = render(segments[:at])
    record = (
        f"${item.pick}"
        if item.listed and home == item.listed.path
        else f"{bench.code_of(home)}[${item.pick}]"
    )
    # The only entry of an inner list is as good as a field.
    return record + "".join(
        dotted(part.name) if isinstance(part, Key) else ".one()" for part in segments[at + 1 :]
    )
