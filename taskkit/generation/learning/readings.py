"""Questions about the values that a page shows. Each answer is seeded, so that it cannot be guessed."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from contextlib import suppress
from dataclasses import dataclass

from taskkit.appmodel.bench import Unsuitable
from taskkit.appmodel.traces import is_trace
from taskkit.author.items import picks_of
from taskkit.base.templates import escape, placeholder
from taskkit.codegen.names import words
from taskkit.crawl.record import ShownValue
from taskkit.crawl.walk import Walk
from taskkit.generation.goal import Goal, Question, Variable, call
from taskkit.generation.learning.about import About, about_of, path_for, prepared, steps_for
from taskkit.generation.learning.bench import Bench, keys_of, shape_of
from taskkit.generation.learning.drafting import topic_of
from taskkit.generation.learning.pages import field_name, is_data, page_names, places
from taskkit.generation.learning.values import CODE, NUMBER, VAGUE_KINDS, kind_of, parameter_name, seeded_like
from taskkit.state.paths import Filter, Segment, lookup, parse
from taskkit.workspace.ledger import GoalMark

MAX_FIELDS = 3

_OWNER_WORDS = {"user", "profile", "account", "me"}
_NUMERIC = (NUMBER, CODE, "phone")


@dataclass(frozen=True)
class Reading:
    segments: Sequence[Segment]
    about: About | None
    label: str
    """Its plain name, for the AnswerSheet."""
    field: str
    variable: Variable
    kind: str

    @property
    def shape(self) -> str:
        return shape_of(self.segments, self.about and self.about.pick.value)

    @property
    def value(self) -> str:
        return placeholder(self.variable.names[0])


def readings_on(bench: Bench, walk: Walk, shows: Sequence[ShownValue]) -> Iterator[Reading]:
    """One for each field that has a name, and values that can be made up."""
    seen: set[str] = set()
    for shown in sorted(shows, key=lambda each: each.label is None):
        segments = parse(shown.path)
        if shape_of(segments) not in seen and not is_trace(f"{bench.root}.{shown.path.rpartition('.')[2]}"):
            with suppress(Unsuitable):
                reading = _reading(bench, walk, segments, shown.label or "")
                if reading:
                    seen.add(shape_of(segments))
                    yield reading


def asked_together(readings: Sequence[Reading]) -> list[list[Reading]]:
    """Groups of fields of one item, or of none, that have different names."""
    groups: dict[str, list[Reading]] = {}
    for reading in readings:
        group = groups.setdefault(reading.about.pick.value if reading.about else "", [])
        if all(reading.field != other.field and reading.value != other.value for other in group):
            group.append(reading)
    return [group[:MAX_FIELDS] for group in groups.values() if len(group) > 1]


def reading_goal(bench: Bench, walk: Walk, readings: Sequence[Reading]) -> Goal:
    """A question about one or more fields of one page, all of the same item or of none."""
    lexicon, about = bench.lexicon, readings[0].about
    paths = [path_for(each.segments, about) for each in readings]
    slots = about.slots(bench) if about else places(bench, walk, readings[0].label)
    slots["field"] = lexicon.listed([each.field for each in readings])
    slots["is"] = lexicon.words.ask_number if readings[0].kind in _NUMERIC else lexicon.words.ask_text
    topics = [
        topic_of(keys_of(each.segments), about).removeprefix(about.stem if about else "") for each in readings
    ]
    return Goal(
        kind="read" if len(readings) == 1 else "read_several",
        stem=f"Read{about.stem if about else ''}{'And'.join(topics)}",
        doc="the submitted answer is what the page shows",
        marks=[GoalMark(app=bench.app.id, effect="read", paths=[each.shape]) for each in readings],
        capabilities=["extract"],
        variables=[*([about.variable] if about else []), *(each.variable for each in readings)],
        # The look-alike keeps the old values, so that reading it gives a wrong answer.
        setup=[
            *prepared(bench, walk, about),
            *(about.look_alike(bench) if about else ()),
            *(call("set", path, each.value) for path, each in zip(paths, readings, strict=True)),
        ],
        questions=[
            Question(label=escape(each.label), is_number=each.kind == NUMBER, fact=call("value", path))
            for path, each in zip(paths, readings, strict=True)
        ],
        steps=steps_for(walk.steps, about),
        shown=[
            *(each.value for each in readings),
            *([about.name] if about and about.picked_at is None else []),
        ],
        clauses=lexicon.say("read_item" if about else _variant(bench, walk, readings), **slots),
        slots=slots,
        item=about.item if about else None,
        carrier=readings[0].variable.names[0],
        carries=readings[0].kind,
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
    about = about_of(bench, walk, segments, is_listed=True)
    keys = [key for key in keys_of(segments) if not (about and key == about.pick.value)]
    label = "" if is_data(bench, label) else label
    if (picked and not about) or (about and ".".join(keys).endswith(about.items.name_field)):
        return None
    is_the_pages = bool(page_names(bench, walk)) and kind_of(bench, keys) == NUMBER
    if not (label or about or _OWNER_WORDS & set(words(keys[0])) or is_the_pages):
        return None  # nothing would say whose value it is
    field, value = field_name(bench, keys, label, walk), lookup(bench.state, segments)
    name = parameter_name(keys, about.variable.names if about else ())
    values = seeded_like(bench, name, value, kind_of(bench, keys, label))
    known = bench.lexicon.field(keys, label)
    if about and not label and known and known.kind in ("person", "nickname"):
        return None  # the name of its author or its sender, for which there is no word
    if field is None or values is None or (not label and known and known.kind in VAGUE_KINDS):
        return None
    return Reading(segments, about, label or (known.say if known else keys[-1]).capitalize(), field, *values)
