"""An operation's templates, filled with a call's arguments, as Python."""

from __future__ import annotations

from collections.abc import Iterator
from contextlib import suppress
from dataclasses import dataclass, replace
from typing import Any

from taskkit.appmodel.calls import names_in, references
from taskkit.appmodel.fields import shape_of
from taskkit.appmodel.format import Argument, Effect, OperationStep
from taskkit.base.errors import TaskkitError
from taskkit.base.names import is_name
from taskkit.program.expressions import Computed, code_of, over_parameters, template_code
from taskkit.program.schema import AppSchema
from taskkit.program.tree import (
    NUMBER,
    SPAN,
    SWITCH,
    TEXT,
    TIME,
    Apply,
    Call,
    Constant,
    Expr,
    Mention,
    Picked,
)
from taskkit.program.types import Types


@dataclass(frozen=True)
class Bound:
    call: Call
    types: Types

    @property
    def app(self) -> AppSchema:
        return self.types.schema.of(self.call.app)

    @property
    def effect(self) -> Effect:
        return self.call.operation.effects[0]

    @property
    def asked(self) -> list[Effect]:
        """The effects that its arguments decide. Beside a new record, the others are the app's own affair."""
        if self.call.role == "visit" or self.effect.kind == "create":
            return self.call.operation.effects[:1]
        given = [each for each in self.call.operation.effects if self.is_given([each.path, each.value])]
        said = [each for each in given if names_in(each.value) or each.kind == self.effect.kind]
        return [each for each in said if each is self.effect or each.kind != "set" or names_in(each.value)]

    def is_given(self, template: Any) -> bool:
        return names_in(template) <= self.call.arguments.keys()

    def code(self, template: Any, *, is_typed: bool = False) -> str:
        """With `is_typed`, as a step takes it; otherwise as a judge expects it."""
        return template_code(template, self._parts(template, is_typed=is_typed))

    def declared(self, template: Any, *, is_typed: bool = False) -> Any:
        """The same as a template over the task's parameters. Raises `Computed` if it is none."""
        return over_parameters(template, self._parts(template, is_typed=is_typed))

    def _parts(self, template: Any, *, is_typed: bool) -> dict[str, Expr]:
        parts = {each: self._part(each) for each in references(template)}
        is_whole = isinstance(template, str) and template[1:-1] in parts
        for name, part in parts.items():
            is_a_number = self.call.operation.argument(name.partition(".")[0]).type == "number"
            if isinstance(part, Mention) and (is_typed or not is_whole):
                parts[name] = _typed(self._in_its_words(part))
            elif is_typed and is_a_number and not isinstance(part, Picked):
                parts[name] = Apply("written", (part,), TEXT)
        return parts

    def stored(self, template: Any) -> str:
        """The code of what the state holds once it is typed."""
        arguments = (self.call.arguments[name] for name in names_in(template))
        return self.code(template, is_typed=any(isinstance(each, Mention) for each in arguments))

    def moment(self, effect: Effect, key: str = "") -> dict[str, str] | None:
        """The code of the `day` and the time `at` that go into a timestamp. None for any other value."""
        place = shape_of(effect.path) + (f"[*].{key}" if key else "")
        template = effect.fields[key] if key else effect.value
        arguments = [*map(self.call.operation.argument, sorted(names_in(template)))]
        is_dated = arguments and all(each.type in ("date", "time") for each in arguments)
        if not (is_dated and self.app.type_at(place).kind == "moment"):
            return None
        given = (each for each in arguments if each.name in self.call.arguments)
        return {"day" if a.type == "date" else "at": code_of(self.call.arguments[a.name]) for a in given}

    def steps(self, *, searches: bool) -> Iterator[tuple[OperationStep, str | None]]:
        """Those that it takes, each with the code of its condition if that is not known yet."""
        operation = self.call.operation
        for step in operation.search_steps if searches else operation.steps:
            if not step.when:
                yield step, None
            elif step.when in self.call.arguments:
                argument = operation.argument(step.when)
                test = self._flips(argument) if argument.type == "switch" else True
                if test:
                    yield step, test if isinstance(test, str) else None

    def step_code(self, step: OperationStep) -> str:
        with suppress(Computed):
            whole = {"id": step.id, "params": step.params} if step.params else step.id
            return repr(self.declared(whole, is_typed=True))
        params = {key: self.code(value, is_typed=True) for key, value in step.params.items()}
        named = (
            f"{key}={code}" if _is_a_name(key) else f"**{{{key!r}: {code}}}" for key, code in params.items()
        )
        return f"step({', '.join([self.code(step.id, is_typed=True), *named])})"

    def is_open(self) -> str | None:
        """The code of whether anything is left to do, where taking the steps again would undo it."""
        effect, path = self.effect, self.code(self.effect.path)
        if effect.kind in ("add", "remove"):
            return (
                f"{self.code(effect.value)} {'not in' if effect.kind == 'add' else 'in'} read(state, {path})"
            )
        arguments = map(self.call.operation.argument, names_in(effect.value))
        if effect.kind != "set" or len(self.asked) > 1 or any(each.type != "switch" for each in arguments):
            return None
        return f"not is_same({self.code(effect.value)}, read(state, {path}))"

    def ids(self) -> dict[str, Expr]:
        """The id of each record or entry that it is about, by the name of the argument."""
        records = ((name, each) for name, each in self.call.arguments.items() if each.type.kind == "record")
        keyed = ((name, self.types.key(each)) for name, each in records if self.app.key(each.type.place))
        ids = {name: self.types.as_parameter(own, "id") for name, own in keyed}
        used = {own for each in self.asked for own in references([each.path, each.fields.get("id")])}
        keys = [each for each in sorted(used) if each.endswith(".key") and each[:-4] not in ids]
        return ids | {each[:-4]: self._part(each) for each in keys}

    def _in_its_words(self, mention: Mention) -> Mention:
        """Nobody writes a month as 2026-01 in a message."""
        spelling = Constant(self.app.own.program.spellings["month"], TEXT)
        values = (
            Apply("spelt_month", (v, spelling), TEXT) if v.type.kind == "month" else v
            for v in mention.arguments
        )
        return replace(mention, arguments=tuple(values))

    def _flips(self, argument: Argument) -> str | bool:
        wanted = self._part(f"{argument.name}.stored")
        sets = (each for each in self.call.operation.effects if each.kind == "set")
        if effect := next((each for each in sets if argument.name in names_in(each.value)), None):
            return f"not is_same({code_of(wanted)}, read(state, {self.code(effect.path)}))"
        if isinstance(wanted, Constant):
            return wanted.value is not bool(argument.initially)
        return code_of(Apply("not", (wanted,), SWITCH) if argument.initially else wanted)

    def _part(self, reference: str) -> Expr:
        name, _, part = reference.partition(".")
        return self.types.as_parameter(self._value(name, part), part)

    def _value(self, name: str, part: str) -> Expr:
        argument, value = self.call.operation.argument(name), self.call.arguments[name]
        match argument.type:
            case "record":
                return self._of_record(value, part)
            case "switch" if part and argument.stored_when_on is False:
                is_known = isinstance(value, Constant)
                return (
                    Constant(not getattr(value, "value", 0), SWITCH)
                    if is_known
                    else Apply("not", (value,), SWITCH)
                )
            case "option":
                options = {
                    own: each
                    for (own, _), each in zip(option_labels(argument), argument.options, strict=True)
                }
                key = {"stored": "stored", "key": "taken"}.get(part, "label")
                return self.types.table(
                    value, {own: getattr(each, key) for own, each in options.items()}, TEXT
                )
            case "duration" if part == "minutes":
                return _folded_span(value) or Apply("minutes_of", (value,), NUMBER)
            case "duration" | "time":
                own = Apply(
                    "later", (Apply("hour_and_minute", (Constant(0, NUMBER),) * 2, TIME), value), TIME
                )
                return _part_of_time(own if value.type == SPAN else value, part)
            case "date":
                return _spelt(value)
        return _spelt(value) if self.call.role == "visit" and value.type.kind in ("day", "time") else value

    def _of_record(self, record: Expr, part: str) -> Expr:
        if not part:
            return self.types.title(record)
        if part.partition(".")[0] in self.app.keys(record.type.place) or not part.endswith("_title"):
            field = self.types.field(record, part)
            # As it is stored, and not as a program reads it.
            while isinstance(field, Apply) and field.function != "or_else":
                field = field.arguments[0]
            return field
        reference = self.types.field(record, part.removesuffix("_title"))
        if not reference.type.to:
            message = f"{self.call.operation.name} goes by {part}, which no list of {self.app.id} gives"
            raise TaskkitError(message, remedy="Mend the operation in the app's model.")
        return self.types.title(self.types.follow(reference))


def option_labels(argument: Argument) -> tuple[tuple[Any, str], ...]:
    """Each option with its label. It goes by what is stored, if that tells it from the others."""
    stored = [each.stored for each in argument.options]
    is_plain = all(isinstance(each, str | int | float | None) for each in stored) and len({*stored}) == len(
        stored
    )
    return tuple((each.stored if is_plain else each.label, each.label) for each in argument.options)


def _typed(mention: Mention) -> Expr:
    only, *others = mention.arguments
    text = only if only.type.kind == "text" and not others else _written(mention)
    if not mention.frame:
        return text
    before, _, after = mention.frame.partition("{}")
    return Apply("joined", (Constant(before, TEXT), text, Constant(after, TEXT)), TEXT)


def _written(mention: Mention) -> Expr:
    only, *others = mention.arguments
    return Apply("written", (Mention(mention.arguments, ()) if others or only.type.item else only,), TEXT)


def _spelt(value: Expr) -> Expr:
    match value:
        case Apply(function="as_day" | "as_time", arguments=[Constant(value=text) as inner]):
            return Constant(f"{text:0>5}", inner.type)
    return Apply("written", (value,), TEXT)


def _part_of_time(value: Expr, part: str) -> Expr:
    if not part:
        return _spelt(value)
    match value:
        case Apply(function="as_time", arguments=[Constant(value=text)]):
            hour, minute = map(int, text.split(":"))
            return Constant({"hour": hour, "minute": minute, "minutes": 60 * hour + minute}[part], NUMBER)
    if part == "minutes":
        midnight = Apply("hour_and_minute", (Constant(0, NUMBER),) * 2, TIME)
        return Apply("minutes_of", (Apply("between_times", (value, midnight), SPAN),), NUMBER)
    return Apply(f"{part}_of", (value,), NUMBER)


def _folded_span(span: Expr) -> Expr | None:
    return span.arguments[0] if isinstance(span, Apply) and span.function == "minutes" else None


def _is_a_name(key: str) -> bool:
    return is_name(key) and key.isascii()
