"""The item that a goal is about, widened from the one that the crawl met to its like."""

from __future__ import annotations

from collections.abc import Collection, Iterator, Sequence
from dataclasses import dataclass, replace
from typing import Any

from taskkit.appmodel.bench import Unsuitable, touched
from taskkit.appmodel.records import pieces
from taskkit.author.items import Pick, items_for, path_template, pick_behind, picks_of, record_lists
from taskkit.author.plan import Items
from taskkit.base.templates import constant, escape, placeholder
from taskkit.codegen.names import pascal, singular
from taskkit.crawl.walk import Walk
from taskkit.generation.goal import Call, Item, StepData, Variable, call
from taskkit.generation.learning.bench import Bench
from taskkit.generation.learning.entries import named_entries
from taskkit.generation.learning.pages import places
from taskkit.phone.steps import Step
from taskkit.program.lexicon import fill
from taskkit.program.schema import copy_id
from taskkit.state.diff import identity_key
from taskkit.state.editing import scalars
from taskkit.state.paths import Added, Filter, Key, Removed, Segment, lookup, parse, render

# Each costs a run when the goal is learnt, and another in every proof.
MAX_ITEMS = 4


@dataclass(frozen=True)
class About:
    items: Items
    pick: Pick
    own_name: str
    """Of the item that the crawl met."""
    picked_at: int | None
    chooser: Step | None = None
    """An untagged tap on its row, which may go by other words than its name."""

    @property
    def id(self) -> str:
        return placeholder(self.items.id_parameter)

    @property
    def name(self) -> str:
        return placeholder(self.items.noun)

    @property
    def list_name(self) -> str | None:
        return self.items.source and self.items.source.rpartition(".")[2]

    @property
    def stem(self) -> str:
        return record_stem(self.list_name) if self.list_name else pascal(self.items.noun)

    @property
    def item(self) -> Item:
        own = self.items
        return Item(
            name=self.name, id=self.id, records=own.source, key=own.key, name_field=own.name_field,
            picked_at=self.picked_at,
        )  # fmt: skip

    @property
    def variable(self) -> Variable:
        items = self.items
        if items.source is None:
            rows = [{items.noun: member.id} for member in items.members]
            return Variable(rows=rows, labels=[member.name for member in items.members])
        fields = {items.noun: items.name_field, items.id_parameter: items.key}
        return Variable(rows=[*map(items.params_for, items.members)], records=items.source, fields=fields)

    def slots(self, bench: Bench) -> dict[str, str]:
        noun = bench.lexicon.noun(self.list_name) if self.list_name else None
        item = bench.lexicon.item(self.list_name, self.name)
        # A noun says where to look, unless it is as vague as "item" or the list lies deep in the app.
        is_plain = noun and len(self.pick.page.hops) < 2 and singular(self.list_name or "") != "item"
        place = "" if is_plain else places(bench, self.pick.page, noun or "")["place"]
        placed = bench.lexicon.say("placed", item=item, place=place)[0]
        return {"item": placed, "bare_item": item, "list_place": place, "name": self.name, "noun": noun or ""}

    def look_alike(self, bench: Bench) -> list[Call]:
        items = self.items
        if items.source is None:
            return []
        name = fill(bench.own.words.look_alike, name=self.name)
        path = f"{items.source}[{items.key}={self.id}]"
        return [call("add_look_alike", path, copy_id(items.members[0].id, 0), items.name_field, name)]


def record_stem(list_name: str) -> str:
    """One record of a list, for a class's name."""
    one = singular(list_name)
    return pascal(list_name, one) if one == "item" and list_name != "items" else pascal(one)


def about_of(
    bench: Bench, walk: Walk, segments: Sequence[Segment], *, is_listed: bool = False
) -> About | None:
    """The item whose id is in the path. If no step chose it, only one that `is_listed` has alternatives."""
    pick = pick_behind(segments, picks_of(walk)) or _pick_by_name(walk, {*_ids_in(segments)})
    filters = [part for part in segments if isinstance(part, Filter)]
    inner = [segments[:at] for at, part in enumerate(segments) if isinstance(part, Filter)][1:]
    # The only entry of an inner list, such as a contact's one number, is as good as a field.
    if any(len(lookup(bench.state, path) or ()) != 1 for path in inner):
        raise Unsuitable("it acts on an item inside another item, which no family words")
    if pick is None and not filters:
        return None
    position = next((at for at, hop in enumerate(walk.hops) if pick and hop.origin is pick.page), None)
    page = walk if is_listed or walk.origin is None else _last_showing(walk, segments)
    pick = pick or Pick(page, Step("", {"item": filters[0].value}), "item")
    items = _items(bench, pick, segments if filters else _likeliest_record(pick), walk)
    members = [
        each for each in items.members if position is not None or is_listed or str(each.id) == pick.value
    ]
    members = [
        each for each in members if each.name in "\n".join(pick.page.texts) or str(each.id) == pick.value
    ]
    if not members:
        raise Unsuitable(f"the page shows no name by which to tell the item {pick.value!r} from the others")
    own = next((each.name for each in items.members if str(each.id) == pick.value), "")
    members.sort(key=lambda each: str(each.id) != pick.value)
    hop = None if position is None else walk.hops[position]
    chooser = hop.move[0] if hop and own in _words_at(hop) else None
    return About(replace(items, members=tuple(members[:MAX_ITEMS])), pick, own, position, chooser)


def path_for(segments: Sequence[Segment], about: About | None) -> str:
    if not all(isinstance(part, Key | Filter) for part in segments):
        raise Unsuitable(f"{render(segments)} is an entry that only its position tells from the others")
    return path_template(segments, about.pick, about.items) if about else path_template(segments, None, None)


def steps_for(steps: Sequence[Step], about: About | None) -> list[StepData]:
    def template(step: Step, key: str, value: Any) -> Any:
        names_a_row = step.id == "system.tap" and key == _naming_key(step)
        if about and names_a_row and (value == about.own_name or step == about.chooser):
            return about.name
        is_id = (
            about and not step.id.startswith("system.") and key != "value" and str(value) == about.pick.value
        )
        return about.id if about and is_id else constant(value)

    return [
        Step(
            escape(step.id), {key: template(step, key, value) for key, value in step.params.items()}
        ).to_json()
        for step in steps
    ]


def prepared(bench: Bench, walk: Walk, about: About | None, *judged: str) -> list[Call]:
    """The state that the crawl had to set to bring the control out."""
    paths = {path_for(parse(f"{bench.root}.{path}"), about): value for path, value in walk.prepare.items()}
    return [call("set", path, constant(value)) for path, value in paths.items() if path not in judged]


def _ids_in(segments: Sequence[Segment]) -> Iterator[str]:
    for part in segments[2:]:
        if isinstance(part, Filter | Added | Removed):
            yield part.value
        elif isinstance(part, Key):
            yield part.name


def _items(bench: Bench, pick: Pick, segments: Sequence[Segment], walk: Walk) -> Items:
    parts = [pieces(text) for text in pick.page.texts]
    page = replace(pick.page, sight=pick.page.sight.model_copy(update={"rows": [pick.page.texts, *parts]}))
    try:
        items = items_for(replace(pick, page=page), segments, walk)
    except Unsuitable:
        return named_entries(bench, pick, None, walk)
    return items if items.source else named_entries(bench, pick, items, walk)


def _likeliest_record(pick: Pick) -> list[Segment]:
    """Of the lists that know the item's id, the one that knows most of the others on its page."""
    state = pick.page.state_of_app
    offered = {str(control.params.get(pick.key)) for control in pick.page.tagged(pick.step.id)}
    found = []
    for path in record_lists(state):
        key = identity_key(records := lookup(state, path))
        ids = {str(record.get(key)) for record in records if isinstance(record, dict)}
        if key and pick.value in ids:
            found.append((len(ids & offered), [*path, Filter(key, pick.value)]))
    return max(found, key=lambda pair: pair[0])[1] if found else []


def _naming_key(step: Step) -> str:
    return "row" if "row" in step.params else "text"


def _words_at(hop: Walk) -> set[str]:
    """Those by which an untagged tap could name the row that it took."""
    step = hop.move[0]
    if step.id != "system.tap" or _naming_key(step) not in step.params:
        return set()
    control = touched(hop)
    row = () if control is None else control.row if "row" in step.params else control.text.split("\n")
    return {str(step.params[_naming_key(step)]), *(piece for text in row for piece in pieces(text))} - {""}


def _pick_by_name(walk: Walk, ids: Collection[str]) -> Pick | None:
    """A tap on the words of a record with one of these ids."""
    taps = [(hop.origin, words) for hop in walk.hops if (words := _words_at(hop))]
    for path in record_lists(walk.state_of_app) if taps else ():
        records = lookup(walk.state_of_app, path)
        key = identity_key(records)
        for record in (each for each in records if isinstance(each, dict) and str(each.get(key)) in ids):
            texts = {value for _, value in scalars(record)}
            for page, words in taps:
                if page and words & texts:
                    return Pick(page, Step("", {"item": record[key]}), "item")
    return None


def _last_showing(walk: Walk, segments: Sequence[Segment]) -> Walk:
    """The page on which the steps met the record: the last one before the deed that shows most of it."""
    depth = next((at for at, part in enumerate(segments) if isinstance(part, Filter)), 0)
    texts = {value for _, value in scalars(lookup(walk.state_of_app, segments[: depth + 1]))}
    pages = [hop.origin for hop in reversed(walk.hops) if hop.origin]
    return max(pages, key=lambda page: len(texts.intersection(page.texts)))
