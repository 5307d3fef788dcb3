"""Goals that type something: a field changed, or a record created."""

from __future__ import annotations

from collections.abc import Collection, Iterator, Mapping, Sequence
from contextlib import suppress
from dataclasses import dataclass

from taskkit.appmodel.bench import Unsuitable, label_of
from taskkit.appmodel.calls import Call, fill, names_in
from taskkit.appmodel.crawl.fallback_steps import fields_of
from taskkit.appmodel.crawl.walk import Walk
from taskkit.appmodel.example import Example
from taskkit.appmodel.facts import Slot, moment_of
from taskkit.appmodel.format import Argument, Operation
from taskkit.appmodel.words import matches, without
from taskkit.author.fragments.bench import Bench
from taskkit.author.fragments.deed import Deed
from taskkit.author.fragments.fragment import Choice, Fragment, Listed, literal
from taskkit.author.fragments.item import record_stem
from taskkit.author.fragments.labels import field_name, is_data, is_name
from taskkit.author.fragments.values import NUMBER, VAGUE_KINDS, kind_of, made_up
from taskkit.base.names import pascal, words
from taskkit.base.templates import escape, placeholder
from taskkit.program import lexicon as phrases
from taskkit.state.paths import render

MAX_EXTRAS = 3

_FALLBACK_KIND = "note"
_LONGEST_LABEL = 18  # in bytes: a few words in either language
# On a wheel of five-minute steps too, and unlike the round times that forms offer.
_TIMES = ("07:15", "06:40", "10:25", "13:50")


@dataclass(frozen=True)
class _Typed:
    """A field of a form."""

    argument: Argument
    said: str
    pick: str
    choice: Choice
    kind: str

    @property
    def code(self) -> str:
        """A number in a field for text is asked for alone, as a dictated text is."""
        return f"exactly(${self.pick})" if self.kind == NUMBER != self.argument.type else f"${self.pick}"


def editing(deed: Deed, argument: Argument) -> Fragment:
    typed, lexicon = _field(deed, argument, deed.keys), deed.bench.lexicon
    own = deed.own_clauses({argument.name: placeholder(typed.pick)})
    slots = deed.slots(_label(deed, deed.hop_of(argument), deed.keys), typed.said)
    slots |= {"field": typed.said, "text": lexicon.quoted(placeholder(typed.pick))}
    if typed.kind in VAGUE_KINDS and not (own or deed.item or slots["place"]):
        raise Unsuitable(f"nothing on its page says what `{deed.keys[-1]}` belongs to")
    fragment = deed.fragment(
        "edit" if deed.item else "text",
        stem=f"{'Edit' if deed.item else 'Set'}{deed.topic}",
        picks={typed.pick: typed.choice},
        arguments={argument.name: typed.code},
        clauses=own or lexicon.say("edit" if deed.item else "text", **slots),
        slots=slots,
    )
    return _typing(deed, fragment, typed)


async def creations(bench: Bench, operation: Operation, written: Sequence[str]) -> list[Fragment]:
    """The whole form, that with one more thing asked, and its first field alone or with one other."""
    form = await _Form.of(bench, operation, written)
    choices = [each for each in operation.arguments if each.extra and not each.is_typed]
    choices.sort(key=lambda each: each.type != "switch")
    fragments = [form.fragment(), *[own for each in choices for own in form.asking_for(each)][:MAX_EXTRAS]]
    for kept in ({written[0], other} for other in written):
        with suppress(Unsuitable):
            if len(kept) < len(written) and all(operation.argument(n).optional for n in {*written} - kept):
                short = (await _Form.of(bench, operation, kept)).fragment()
                fragments.append(
                    short.but(stem=f"{short.stem}With{pascal(short.typed.removeprefix('new_'))}")
                )
    return fragments


@dataclass(frozen=True)
class _Form:
    deed: Deed
    fields: Sequence[_Typed]
    time: Argument | None
    """If it has one time, and its record keeps that apart from the day."""

    @classmethod
    async def of(cls, bench: Bench, operation: Operation, asked: Collection[str]) -> _Form:
        given = {a.name: a.example if a.name in asked else None for a in operation.arguments if a.is_typed}
        example = await Example.of(bench, operation, given)
        deed, fields = Deed.at(bench, example, example.place), list[_Typed]()
        record = (await bench.run(example.call)).read(Slot("create", deed.effect.path))
        if record is None:
            raise Unsuitable("it creates nothing without its other fields")
        for argument in deed.given("text", "number"):
            if not (addresses := deed.fields_holding(argument)):
                raise Unsuitable("what is typed is stored in no field of the new record")
            address = min((each.split(".") for each in addresses), key=len)
            if "password" in words(address[-1]):
                raise Unsuitable("it is a sign-in form")
            keys = [*deed.keys[-1:], *(part for part in address if not part.isdecimal())]
            fields.append(_field(deed, argument, keys, [each.pick for each in fields]))
        times = [each for each in operation.arguments if each.type == "time"]
        holders = (key for key, value in deed.effect.fields.items() if names_in(value) == {times[0].name})
        has_one = len(times) == 1 and any(not moment_of(record.get(key)) for key in holders)
        return cls(deed, fields, times[0] if has_one else None)

    def fragment(self, further: Mapping[str, str] | None = None, clauses: Sequence[str] = ()) -> Fragment:
        deed, lexicon, first = self.deed, self.deed.bench.lexicon, self.fields[0]
        picks = {each.pick: each.choice for each in self.fields}
        arguments = {each.argument.name: each.code for each in self.fields} | {**(further or {})}
        clauses = clauses or self._clauses()
        if self.time and "time" not in picks:
            picks["time"], arguments[self.time.name] = Choice(_TIMES), "$time"
            clauses = [lexicon.say("with_time", deed=each, time="{time}")[0] for each in clauses]
        fragment = deed.fragment(
            "create",
            effect="create",
            stem=f"Create{record_stem(deed.keys[-1])}{f'For{deed.item.stem}' if deed.item else ''}",
            picks=picks,
            arguments=arguments,
            clauses=clauses,
            slots=self._slots(),
        )
        if not deed.item:
            field = deed.fields_holding(first.argument)[0]
            fragment = fragment.but(listed=Listed(render(deed.segments), field, first.pick))
        return _typing(deed, fragment, self.fields[-1])

    def asking_for(self, argument: Argument) -> Iterator[Fragment]:
        """With a switch or an option of the form as well, if that has a name."""
        deed, bench, lexicon = self.deed, self.deed.bench, self.deed.bench.lexicon
        chosen = Call.of(
            deed.operation, {**deed.call.given, argument.name: argument.example}, deed.call.pristine
        )
        held = {
            k: fill(v, chosen.values) for k, v in deed.effect.fields.items() if names_in(v) == {argument.name}
        }
        subject = argument.label or str(argument.example)
        if len(held) != 1 or not is_name(bench, subject) or is_data(bench, subject):
            return
        ((key, value),) = held.items()
        if argument.type == "option" and argument.label:
            variant, said = "with_choice", escape(argument.example)
        else:
            variant = "with_option" if argument.stored_when_on is None else "with_switch"
            said = lexicon.vocabulary.on if argument.example else lexicon.vocabulary.off
        if value is None or variant not in lexicon.words.clauses:
            return
        clauses = [
            lexicon.say(variant, deed=each, subject=escape(subject), value=said)[0]
            for each in self._clauses()
        ]
        fragment = self.fragment({argument.name: literal(argument.example)}, clauses)
        taken = zip(chosen.steps(), chosen.taken(), strict=True)
        tags = [
            step.id for step, own in taken if own.when == argument.name and not step.id.startswith("system.")
        ]
        yield fragment.but(
            stem=f"{fragment.stem}With{'out' * (value is False)}{pascal(key)}",
            marks=[fragment.marks[0].model_copy(update={"actions": [*fragment.actions, *tags]})],
        )

    def _slots(self) -> dict[str, str]:
        lexicon = self.deed.bench.lexicon
        texts = [lexicon.quoted(placeholder(each.pick)) for each in self.fields]
        filled = [
            lexicon.say("filled", field=f.said, text=t)[0] for f, t in zip(self.fields, texts, strict=True)
        ]
        return self.deed.slots() | {"fields": lexicon.fields(filled), "text": texts[-1]}

    def _clauses(self) -> list[str]:
        deed, slots = self.deed, self._slots()
        if own := deed.own_clauses({each.argument.name: placeholder(each.pick) for each in self.fields}):
            return own
        lexicon, list_name = deed.bench.lexicon, " ".join(words(deed.keys[-1]))
        for rule in lexicon.words.creations if len(self.fields) == 1 else ():
            if rule.item == bool(deed.item) and matches(rule.match, list_name):
                return [phrases.fill(clause, **slots) for clause in rule.say]
        noun = lexicon.noun(deed.keys[-1])
        if noun is None and slots.get("place") and "search" not in words(deed.page.sight.route or ""):
            return lexicon.say("create_on_page", **slots)
        if noun is None:
            raise Unsuitable(f"generators/ has no word for a record of `{deed.keys[-1]}`")
        return lexicon.say("create_in_item" if deed.item else "create", **slots | {"noun": noun})


def _typing(deed: Deed, fragment: Fragment, typed: _Typed) -> Fragment:
    takes_any = typed.kind != NUMBER and deed.bench.own.words.texts[typed.kind].any_text
    return fragment.but(typed=typed.pick, carries=typed.kind, takes_any_text=takes_any)


def _field(deed: Deed, argument: Argument, keys: list[str], taken: Sequence[str] = ()) -> _Typed:
    bench, typing = deed.bench, deed.hop_of(argument)
    label = _label(deed, typing, keys)
    assert typing.origin is not None
    if (said := field_name(bench, keys, label, typing.origin)) is None:
        raise Unsuitable(f"its field for `{keys[-1]}` has no name to put into an instruction")
    name = bench.pick_name(keys[-1], [*taken, *(deed.item.picks if deed.item else ())])
    kind, by_label = kind_of(bench, keys, label), kind_of(bench, [], label)
    kind = by_label if kind in VAGUE_KINDS and by_label not in (None, *VAGUE_KINDS) else kind
    if argument.type == NUMBER or (kind in (None, NUMBER) and str(argument.example).isdecimal()):
        kind = NUMBER
    elif kind in (None, NUMBER):
        kind = _FALLBACK_KIND
    return _Typed(argument, said, name, made_up(bench, name, str(kind)), str(kind))


def _label(deed: Deed, typing: Walk, keys: list[str]) -> str:
    """A field's own label, or the row that opened it. The first is often a prompt, or the content."""
    bench, page = deed.bench, typing.origin
    opener = label_of(page) if page and page.origin and len(fields_of(page)) == 1 else ""
    labels = [without(bench.own.words.field_noise, each) for each in (label_of(typing), opener)]
    labels = [each for each in labels if is_name(bench, each) and not is_data(bench, each)]
    telling = (each for each in labels if len(each.encode()) <= _LONGEST_LABEL and bench.own.field([], each))
    return next(telling, "" if bench.own.field(keys) else next(reversed(labels), ""))
