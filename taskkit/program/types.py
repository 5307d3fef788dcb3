"""The rules of types: what a record's field is, and how a value becomes one of another type."""

from __future__ import annotations

import re
from collections.abc import Callable, Sequence
from dataclasses import replace
from datetime import date
from typing import Any

from taskkit.appmodel.facts import ISO_DAY
from taskkit.appmodel.world import DATA
from taskkit.base.errors import TaskkitError, unknown_name
from taskkit.base.names import snake
from taskkit.program.schema import EACH, Schema
from taskkit.program.tree import (
    DAY,
    MONTH,
    NUMBER,
    SWITCH,
    TEXT,
    TIME,
    Apply,
    Constant,
    Expr,
    Field,
    Kind,
    Mention,
    Name,
    Over,
    Picked,
    Program,
    Stored,
    Type,
    behind,
    list_of,
    nodes_in,
    resolved,
    rewritten,
)  # fmt: skip
from taskkit.runtime import dates

MAX_DATA_RECORDS = 300

_CLOCK_TIME = re.compile(r"([01]?[0-9]|2[0-3]):[0-5][0-9]")
_LONGEST_DATA_TEXT = 80
_LARGEST_NUMBER = 10**15
_DAY_PARTS = {"month": MONTH, "year": NUMBER, "weekday": NUMBER}
_PARTS: dict[Kind, dict[str, Type]] = {
    "moment": {"day": DAY, "time": TIME, **_DAY_PARTS},
    "day": _DAY_PARTS,
    "time": {"hour": NUMBER, "minute": NUMBER},
    "span": {"days": NUMBER, "hours": NUMBER, "minutes": NUMBER},
}
_ORDERED = ("number", "day", "time", "moment", "month", "span")
_SUMS: dict[tuple[Kind, str, Kind], tuple[str, Kind]] = {
    **{("number", sign, "number"): (sign, "number") for sign in "+-*/"},
    **{(kind, sign, "span"): (sign, kind) for kind in ("day", "moment", "span") for sign in "+-"},
    **{(kind, "-", kind): ("-", "span") for kind in ("day", "moment")},
    ("time", "+", "span"): ("later", "time"),
    ("time", "-", "span"): ("earlier", "time"),
    ("time", "-", "time"): ("between_times", "span"),
}


def literal_type(value: object) -> Type:
    """A text that is spelt as a time, a day or a month is one."""
    if isinstance(value, int | float) and not abs(value) < _LARGEST_NUMBER:
        raise TaskkitError("the number is too large", remedy=f"Keep it below {_LARGEST_NUMBER:,}.")
    if not isinstance(value, str):
        return SWITCH if isinstance(value, bool) else NUMBER
    if ISO_DAY.fullmatch(value) or dates.MONTH.fullmatch(value):
        try:
            date.fromisoformat(f"{value}-01"[:10])
        except ValueError:
            return TEXT
        return DAY if ISO_DAY.fullmatch(value) else MONTH
    return TIME if _CLOCK_TIME.fullmatch(value) else TEXT


def typed(raw: Expr) -> Expr:
    """A day or a time is written as a text, in a program as in a parameter."""
    return Apply(f"as_{raw.type.kind}", (raw,), raw.type) if raw.type.kind in ("day", "time") else raw


class Types:
    def __init__(self, schema: Schema, program: Program | None = None) -> None:
        self.schema = schema
        self.definitions = dict(program.definitions) if program else {}
        self.picks = {each.name: each for each in program.picks} if program else {}
        self.as_parameter: Callable[[Expr, str], Expr] = lambda value, part: value
        """Gives the parameter that holds a value, where the class has one."""

    def at(self, path: str, among: Sequence[Any] = ()) -> Expr:
        """Of a data file, only the records that hold one of `among`, if any are given."""
        app = self.schema.at(path)
        if not path.startswith(f"{DATA}."):
            return self._read(Stored(path, app.type_at(path)))
        records = [r for r in app.samples(path + EACH) if not among or any(v in among for v in r.values())]
        if len(records) > MAX_DATA_RECORDS:
            message = f"{path} is a data file of {len(records)} records, and a task holds {MAX_DATA_RECORDS}"
            raise TaskkitError(message, remedy="Use a list of the app's state.")
        short = [{k: v for k, v in each.items() if len(str(v)) <= _LONGEST_DATA_TEXT} for each in records]
        return Constant(short, app.type_at(path))

    def everyone(self, place: str) -> Expr:
        """All the records at a place, in whichever list."""
        home = place.removesuffix(EACH)
        return Stored(home, self.schema.at(place).type_at(home)) if EACH in home else self.at(home)

    def attribute(self, of: Expr, name: str) -> Expr:
        if of.type.item:
            each = Name(self.variable_for(of), of.type.item)
            body = self.attribute(each, name)
            function = "gather" if body.type.item else "each"
            return Over(function, of, each.name, body, body.type if body.type.item else list_of(body.type))
        if of.type.to:
            return self.attribute(self.follow(of), name)
        if of.type.kind != "record":
            parts = _PARTS.get(of.type.kind, {})
            if name not in parts:
                raise TaskkitError(
                    f"{of.type} has no `{name}`", remedy=f"It has {', '.join(parts) or 'no parts'}."
                )
            return Apply(f"{name}_of", (of,), parts[name])
        app, place = self.schema.at(of.type.place), of.type.place
        keys = app.keys(place)
        names = {snake(key, key): key for key in keys} | {key: key for key in keys}
        if name in names:
            return self.field(of, names[name])
        if name == "time" and (clock := app.clock_fields(place)):
            return Apply("hour_and_minute", tuple(self.field(of, key) for key in clock), TIME)
        if f"{name}_id" in names and (reference := self.field(of, names[f"{name}_id"])).type.to:
            return self.follow(reference)
        raise unknown_name(f"field of {place.removesuffix(EACH).rpartition('.')[2]}", name, keys)

    def field(self, of: Expr, key: str) -> Expr:
        """`key` may be dotted."""
        app, place = self.schema.at(of.type.place), f"{of.type.place}.{key}"
        if isinstance(of, Stored):
            return self._read(Stored(f"{of.path}.{key}", app.type_at(place)))
        is_optional = not 0 < len(app.samples(place)) == len(app.samples(of.type.place))
        if isinstance(of, Field):
            return self._read(
                Field(of.of, f"{of.key}.{key}", app.type_at(place), is_optional or of.is_optional)
            )
        return self._read(Field(of, key, app.type_at(place), is_optional))

    def title(self, record: Expr) -> Expr:
        match resolved(record, self.definitions):
            case Apply(function="picked_record", arguments=[_, Constant(value=field), _]):
                return self.field(record, field)
        if (title := self.schema.at(record.type.place).title(record.type.place)) is None:
            raise TaskkitError(f"{record.type} has no name to go by", remedy="Give one of its fields.")
        return self.field(record, title)

    def names(self, records: Expr, field: str) -> Expr:
        each = Name(self.variable_for(records), records.type.item or TEXT)
        return Over("each", records, each.name, self.field(each, field), list_of(TEXT))

    def key(self, record: Expr) -> Expr:
        if (key := self.schema.at(record.type.place).key(record.type.place)) is None:
            raise TaskkitError(f"{record.type} has no id", remedy="Use one of its fields.")
        return Field(record, key, TEXT)

    def follow(self, reference: Expr) -> Expr:
        return self.entry(self.everyone(reference.type.to), reference)

    def entry(self, of: Expr, own: Expr) -> Expr:
        """The record of a list, or the part of a table, that has this id."""
        own = self.key(own) if own.type.kind == "record" else own
        app = self.schema.at((of.type.item or of.type).place)
        if of.type.item and (key := app.key(of.type.item.place)):
            return Apply("referred", (of, Constant(key, TEXT), own), of.type.item)
        if of.type.kind != "record":
            raise TaskkitError(f"{of.type} has nothing by id", remedy="Use .nth(n), or .where(...).one().")
        return Apply("entry", (of, own), app.type_at(of.type.place + EACH))

    def variable_for(self, of: Expr) -> str:
        """A name for each item of a list, which hides no other."""
        taken = {*self.definitions, *(each.name for each in nodes_in(of) if isinstance(each, Name))}
        return next(
            name
            for name in ("each", "one", "another", *(f"each_{n}" for n in range(999)))
            if name not in taken
        )

    def arithmetic(self, sign: str, left: Expr, right: Expr) -> Expr:
        if (found := _SUMS.get((left.type.kind, sign, right.type.kind))) is None:
            remedy = "Sums take numbers. Move a day or a time by days(n), hours(n) or minutes(n)."
            raise TaskkitError(f"{left.type} {sign} {right.type} has no meaning", remedy=remedy)
        return Apply(found[0], (left, right), Type(found[1]))

    def compared(self, sign: str, left: Expr, right: Expr) -> Expr:
        left, right = self.alike(left, right)
        if sign not in ("==", "!=") and left.type.kind not in _ORDERED:
            raise TaskkitError(
                f"{left.type} has no order", remedy="Compare numbers, days or times, or use ==."
            )
        if left.type.kind == "switch" and isinstance(right, Constant):
            return left if right.value is (sign == "==") else Apply("not", (left,), SWITCH)
        is_a_date = left.type.kind in ("day", "time", "moment", "month") and sign not in ("==", "!=")
        return Apply(f"{sign}_date" if is_a_date else sign, (left, right), SWITCH)

    def contains(self, whole: Expr, part: Expr) -> Expr:
        if whole.type.item is None:
            return Apply("contains", (self.coerced(whole, TEXT), self.coerced(part, TEXT)), SWITCH)
        each = Name(self.variable_for(Apply("list", (whole, part), TEXT)), whole.type.item)
        own, wanted = self.alike(each, part)
        members = whole if own is each else Over("each", whole, each.name, own, list_of(own.type))
        return Apply("among", (wanted, members), SWITCH)

    def ordered(self, measure: Expr) -> Expr:
        if measure.type.kind not in _ORDERED:
            raise TaskkitError(f"{measure.type} has no order", remedy="Rank by a number, a day or a time.")
        return measure

    def alike(self, left: Expr, right: Expr) -> tuple[Expr, Expr]:
        """Both in one type, so that they can be compared."""
        if "record" in (left.type.kind, right.type.kind) and left.type.place != right.type.place:
            one, other = (self._naming(each, rival) for each, rival in ((left, right), (right, left)))
            return one, other
        if (left.type.kind == "text" and right.type.kind == "option") or right.type.kind == "moment":
            try:
                return left, self.coerced(right, left.type)
            except TaskkitError:
                return self.coerced(left, right.type), right
        if left.type.kind == "moment" or (left.type.kind, right.type.kind) == ("day", "month"):
            return self.coerced(left, right.type), right
        return left, self.coerced(right, left.type)

    def coerced(self, value: Expr, wanted: Type) -> Expr:
        own = value.type
        if wanted.kind == "option" and (own.kind in ("option", "text", "number") or self.values_of(value)):
            return self._as_option(value, wanted)
        if own.kind == wanted.kind:
            if own.kind == "text" and wanted.place:
                self._check_held(value, wanted.place)
            return value
        if wanted.kind in _PARTS.get(own.kind, ()):
            return self.attribute(value, wanted.kind)
        if wanted.kind == "text" and own.kind == "option":
            return self.table(value, dict(own.labels), TEXT)
        if wanted.kind == "text" and own.kind in ("number", "day", "time", "month") and self.values_of(value):
            return Apply("written", (value,), TEXT)
        if wanted.kind == "number" and all(str(each).isdecimal() for each in self.values_of(value) or [""]):
            return value
        examples = {
            "time": ', such as "07:30"',
            "day": ", such as today + days(1)",
            "span": ", such as minutes(30)",
        }
        remedy = f"Give {wanted}{examples.get(wanted.kind, '')}."
        raise TaskkitError(f"{own} stands where {wanted} belongs", remedy=remedy)

    def table(self, value: Expr, table: dict[Any, Any], result: Type) -> Expr:
        known = self.values_of(value)
        table = {key: each for key, each in table.items() if not known or key in known}
        if isinstance(value, Constant):
            return Constant(table[value.value], result)
        is_same = all(key == each for key, each in table.items())
        return (
            Apply("same", (value,), result)
            if is_same
            else Apply("table", (value, Constant(table, TEXT)), result)
        )

    def values_of(self, value: Expr) -> Sequence[Any]:
        """All that it can be, if the program lists them."""
        match resolved(value, self.definitions):
            case Constant(value=own):
                return [own]
            case Picked(name=name):
                return self.picks[name].values
            case Apply(function="as_day" | "as_time" | "same", arguments=[inner]):
                return self.values_of(inner)
            case Apply(function="table", arguments=[_, Constant(value=table)]):
                return list(table.values())
        return []

    def is_looked_up(self, value: Expr) -> bool:
        value = resolved(value, self.definitions)
        if isinstance(value, Apply) and value.function in ("exactly", "joined"):
            return False
        return any(isinstance(each, Field | Stored) for each in behind(value, self.definitions))

    def mention(self, values: Sequence[Expr]) -> Mention:
        said = [part for value in values for part in self._sayable(value)]
        rivals = tuple(rivals for value in said for rivals in self._rivals(value))
        return Mention(tuple(said), rivals, any_sign=any(map(self._is_a_size, said)))

    def _is_a_size(self, value: Expr) -> bool:
        match resolved(value, self.definitions):
            case Apply(function="abs"):
                return True
            case Over(function="each" | "sum", body=own) | Apply(function="round" | "/", arguments=[own, *_]):
                return self._is_a_size(own)
        return False

    def _sayable(self, value: Expr) -> Sequence[Expr]:
        if isinstance(own := resolved(value, self.definitions), Mention):
            return own.arguments
        if value.type.item:
            each = Name(self.variable_for(value), value.type.item)
            parts = self._sayable(each)
            return [
                value if own is each else Over("each", value, each.name, own, list_of(own.type))
                for own in parts
            ]
        match value.type.kind:
            case "record":
                return [self.title(value)]
            case "option":
                return [self.coerced(value, TEXT)]
            case "switch":
                words = self.schema.lexicon.program
                return [Apply("if", (value, Constant(words.yes, TEXT), Constant(words.no, TEXT)), TEXT)]
            case "moment" | "span":
                remedy = f"Say which part: {', '.join(f'.{name}' for name in _PARTS[value.type.kind])}."
                raise TaskkitError(f"{value.type} can be said in too many ways", remedy=remedy)
        return [value]

    def _rivals(self, value: Expr) -> list[Expr]:
        """What the other records have in the same field, or what the other case would give."""
        own = resolved(value, self.definitions)
        if isinstance(own, Apply) and own.function == "if":
            return [Apply("list", own.arguments[1:], list_of(own.type))]
        if (
            isinstance(own, Apply)
            and own.function == "table"
            and isinstance(table := own.arguments[1], Constant)
        ):
            return [Constant([*table.value.values()], list_of(own.type))]
        if isinstance(own, Over) and own.function == "each":
            right, body = own.of, own.body
            record: Expr = Name(own.variable, own.of.type.item or TEXT)
        else:
            owners = [each.of if isinstance(each, Field) else each for each in _leaves(own)]
            if not owners or any(each != owners[0] for each in owners):
                return []
            right, body, record = owners[0], own, owners[0]
        if not (record.type.kind == "record" and record.type.place.endswith(EACH)):
            return []
        other = Name("other", record.type)
        body = rewritten(body, lambda each: other if each == record else each)
        return [
            Over("rivals", self.everyone(record.type.place), other.name, body, list_of(body.type), (right,))
        ]

    def _read(self, raw: Field | Stored) -> Expr:
        """In the form that its type has in Python, whatever the app stores."""
        samples = self.schema.at(raw.type.place).samples(raw.type.place)
        is_optional = isinstance(raw, Field) and raw.is_optional
        known: Expr = raw
        match raw.type.kind:
            case "moment":
                return Apply("as_moment", (raw,), raw.type)
            case "list" if isinstance(raw, Field) and (is_optional or isinstance(samples[0], dict)):
                return Apply("items", (raw,), raw.type)
            case "number" | "text" if is_optional:
                empty = Constant(0 if raw.type.kind == "number" else "", raw.type)
                known = Apply("or_else", (raw, empty), raw.type)
        is_spelt = raw.type.kind == "number" and any(isinstance(each, str) for each in samples)
        return Apply("as_number", (known,), raw.type) if is_spelt else typed(known)

    def _naming(self, value: Expr, rival: Expr) -> Expr:
        if value.type.kind != "record":
            return value
        is_an_id = rival.type.to or (
            rival.type.kind == "record" and self.share_ids(value.type.place, rival.type.place)
        )
        is_a_key = isinstance(rival, Field) and snake(rival.key).split("_")[-1].endswith("id")
        return self.key(value) if is_an_id or is_a_key else self.title(value)

    def share_ids(self, place: str, other: str) -> bool:
        """Whether the records of two lists stand for the same things, as chats and contacts may."""
        app = self.schema.at(place)
        own, others = ({*map(str, app.samples(f"{each}.{app.key(each)}"))} for each in (place, other))
        return bool(own & others) and app is self.schema.at(other)

    def _as_option(self, value: Expr, wanted: Type) -> Expr:
        """By its label or by what is stored, in any letter case."""
        match resolved(value, self.definitions):
            case Apply(function="as_day" | "as_time", arguments=[text]):
                value = text
        spelt = {str(word).casefold(): stored for stored, label in wanted.labels for word in (stored, label)}
        own = self.values_of(value) or [stored for stored, _ in value.type.labels]
        held = self.schema.at(wanted.place).samples(wanted.place) if wanted.place else []
        spelt = {str(each).casefold(): each for each in held} | spelt
        if not own:
            raise TaskkitError(f"{value.type} stands where an option belongs", remedy=_one_of(wanted))
        if strays := [each for each in own if str(each).casefold() not in spelt]:
            raise TaskkitError(f"unknown option {strays[0]!r}", remedy=_one_of(wanted))
        return self.table(value, {each: spelt[str(each).casefold()] for each in own}, replace(wanted, to=""))

    def _check_held(self, value: Expr, place: str) -> None:
        """A keyword that no record has is misspelt."""
        app = self.schema.at(place)
        held = [*dict.fromkeys(map(str, [*app.samples(place), *app.constants(place)]))]
        if isinstance(value, Constant) and app.is_keyword(place) and value.value not in held:
            raise unknown_name(f"value of {place.rpartition('.')[2]}", value.value, held)


def _leaves(expr: Expr) -> list[Expr]:
    """What a sum or a conversion is made of, less its constants."""
    if isinstance(expr, Apply) and expr.type.is_plain:
        return [leaf for each in expr.arguments for leaf in _leaves(each)]
    return [] if isinstance(expr, Constant) else [expr]


def _one_of(option: Type) -> str:
    return f"Give one of: {', '.join(label for _, label in option.labels)}."
