"""What operations offer to patterns: deeds on a record, numbered new records, and places for a result."""

from __future__ import annotations

import re
from collections import defaultdict
from collections.abc import Iterable, Iterator, Sequence
from random import Random
from typing import Any, Literal

from taskkit.appmodel.calls import names_in
from taskkit.appmodel.fields import shape_of
from taskkit.appmodel.format import Argument, Collection, Operation
from taskkit.appmodel.words import matches
from taskkit.appmodel.world import fields_of
from taskkit.author.fragments.deed import secret_of
from taskkit.author.patterns.format import Meaning, Patterns, Sink
from taskkit.author.patterns.offer import IT, Offer, code_of
from taskkit.base.names import is_name, pascal, words
from taskkit.base.templates import escape, reworded
from taskkit.program.lexicon import fill
from taskkit.program.reader import name_of_app
from taskkit.program.schema import EACH, AppSchema, keys_on
from taskkit.runtime.places import read
from taskkit.workspace.ledger import GoalMark

# Each record that a pick can draw is replayed when the task is built.
_MOST_NAMES = 4
_MOST_ON_A_PAGE = 20
_PLANNED = {"title": "text", "day": "date", "time": "time"}
_SERVICE_NUMBER = re.compile("[0-9]{3,6}")


def some_names(names: Sequence[str], rng: Random) -> list[str]:
    own = [each for each in names if each and names.count(each) == 1]
    return rng.sample(own, min(len(own), _MOST_NAMES))


def deeds_on(
    app: AppSchema, records: Collection, patterns: Patterns, language: str
) -> dict[str, list[Offer]]:
    offers: defaultdict[str, list[Offer]] = defaultdict(list)
    for operation in working_operations(app):
        needed = [each for each in operation.arguments if not each.optional]
        if [each.collection or each.type for each in needed] not in (
            [records.name],
            [records.name, "switch"],
        ):
            continue
        record, *others = needed
        effect, switch = operation.effects[0], others[0] if others else None
        key = keys_on(shape_of(effect.path))[-1]
        named = app.lexicon.item(records.name, IT)
        own = [reworded(each, {record.name: IT}) for each in _own_clauses(app, operation, record)]
        own = [each.replace(named, IT) for each in own if named in each]
        verb, traits = app.lexicon.verb(key), Meaning.of(patterns.deeds, key, language).traits

        def call(*, on: bool, operation: Operation = operation, switch: Argument | None = switch) -> str:
            state = f", {switch.name}={on == (switch.stored_when_on is not False)}" if switch else ""
            return f"{_code(app, operation)}({IT}{state})"

        if effect.kind == "delete" and shape_of(effect.path) == records.path + EACH:
            said = {"drop": _of_it(verb.off) if verb else app.lexicon.say("delete", item=IT)}
            offers["dropping"].append(_offer(app, operation, "delete", {"dropping": call(on=True)}, said))
        elif "keeping" in traits and (verb or own) and effect.kind in ("add", "create", "set"):
            if switch or effect.value is not False:
                said = {"keep": own or _of_it(verb.on if verb else [])}
                offer = _offer(app, operation, "set", {"keeping": call(on=True)}, said, pascal(key))
                offers["keeping"].append(offer)
        elif "switching" in traits and verb and switch:
            slots = {"switching": call(on=True), "switching_off": call(on=False)}
            said = {"turn_on": _of_it(verb.on), "turn_off": _of_it(verb.off)}
            offers["switching"].append(_offer(app, operation, "set", slots, said))
    return {**offers, "dropping": offers["dropping"][:1]}


def makers_of(app: AppSchema, records: Collection) -> Iterator[Offer]:
    """Operations that add a record to the list, which the app gives a number that a page shows."""
    place, lexicon = records.path + EACH, app.lexicon
    shown = [each for view in app.model.views for each in view.shows if shape_of(each.path).startswith(place)]
    labels = {shape_of(each.path).removeprefix(f"{place}."): each.label for each in shown if each.label}
    known = {key: app.own.field([records.name, key], label) for key, label in labels.items() if is_name(key)}
    for operation in working_operations(app):
        effect, texts = operation.effects[0], _of_type(operation, "text")
        codes = [
            key
            for key, own in known.items()
            if own and own.kind == "code" and not names_in(effect.fields.get(key))
        ]
        if not (effect.kind == "create" and effect.path == records.path and texts and codes):
            continue
        field, label = lexicon.field([records.name, texts[0].name]), escape(labels[codes[0]])
        if not (field and _takes_only(operation, texts[:1])):
            continue
        given = lexicon.say("filled", field=escape(field.say), text=lexicon.quoted(IT))[0]
        own = [reworded(each, {texts[0].name: IT}) for each in _own_clauses(app, operation, texts[0])]
        general = lexicon.say("create", noun=escape(lexicon.noun(records.name) or ""), fields=given)
        code = lexicon.field([records.name, codes[0]], labels[codes[0]])
        say = label.lower() if lexicon == app.own or not code else escape(code.say)
        slots = {
            "maker": _code(app, operation),
            "maker_text": texts[0].name,
            "some_subject": f"pick(text={code_of(field.kind)})",
            "code": f"{IT}.{codes[0]}",
            "code_word": say,
            "code_say": say,
        }
        days, times = _of_type(operation, "date"), _of_type(operation, "time")
        slots |= {"maker_day": days[0].name, "maker_time": times[0].name} if days and times else {}
        offer = _offer(app, operation, "create", slots, {"make": own or general})
        yield Offer("", slots, frozenset(["bookable"] * ("maker_day" in slots)), offer.marks, offer.phrasings)


def planners_of(app: AppSchema, records: Collection) -> Iterator[Offer]:
    """Operations that add a record with a title, a day and a time, so that set-up can fill an agenda."""
    for operation in working_operations(app):
        effect, needed = operation.effects[0], [_of_type(operation, kind)[:1] for kind in _PLANNED.values()]
        arguments = [each for own in needed for each in own]
        adds_one = effect.kind == "create" and effect.path == records.path
        if adds_one and all(needed) and _takes_only(operation, arguments):
            names = {f"planner_{slot}": each.name for slot, each in zip(_PLANNED, arguments, strict=True)}
            yield Offer("", {"planner": _code(app, operation), **names})


def sinks_of(
    apps: Sequence[AppSchema], home: AppSchema, patterns: Patterns, rng: Random
) -> dict[str, list[Offer]]:
    """For each kind of place, the first operation of each app that serves."""
    found = {
        kind: [next(_sinks(app, kind, sink, app is home, rng), None) for app in apps]
        for kind, sink in patterns.sinks.items()
    }
    return {kind: [each for each in own if each] for kind, own in found.items()}


def _sinks(app: AppSchema, kind: str, sink: Sink, is_home: bool, rng: Random) -> Iterator[Offer]:
    lexicon = app.lexicon
    for operation in working_operations(app):
        effect = operation.effects[0]
        lists = [key for key in keys_on(shape_of(effect.path)) if key != "*"]
        if effect.kind != "create" or not any(matches(sink.match, " ".join(words(key))) for key in lists):
            continue
        if (arguments := _arguments(operation, sink)) is None:
            continue
        secret = secret_of(operation)
        slots = {
            kind: _code(app, operation),
            f"{kind}_app": escape(app.name),
            f"{kind}_noun": escape(lexicon.noun(lists[-1]) or ""),
            f"{kind}_secret": lexicon.say("with_secret", deed="", secret=escape(secret))[0] if secret else "",
        }
        for name, argument in arguments.items():
            known = lexicon.field([lists[-1], argument.name])
            slots |= {
                f"{kind}_{name}": argument.name,
                f"{kind}_{name}_say": escape(known.say if known else ""),
            }
            if argument.type == "record":
                among = code_of(some_names(_others(app, operation, argument), rng))
                slots[f"some_{kind}_{name}"] = (
                    f"pick({name_of_app(app.id)}.{argument.collection}, among={among})"
                )
        marks = _offer(app, operation, "create", {}, {}).marks
        yield Offer(
            pascal(app.id) * (kind == "message"), slots, frozenset([f"in_{kind}_app"] * is_home), marks
        )


def _arguments(operation: Operation, sink: Sink) -> dict[str, Argument] | None:
    """A `body` is the last of the texts, and any other the first of its type."""
    found: dict[str, Argument] = {}
    for name, kind in sink.takes.items():
        free = [each for each in _of_type(operation, kind) if each not in found.values()]
        free = [each for each in free if kind != "record" or matches(sink.records, str(each.collection))]
        if not free:
            return None
        found[name] = free[-1 if name == "body" else 0]
    return found if _takes_only(operation, [*found.values()]) else None


def is_a_service(record: dict[str, Any]) -> bool:
    """A hotline is in the address book too, but nobody tells it any news."""
    numbers = (value for key, value in fields_of(record) if {"phone", "phones"} & {*words(key)})
    return any(_SERVICE_NUMBER.fullmatch(str(each)) for each in numbers)


def names_of_others(app: AppSchema, records: Iterable[Any], key: str) -> list[str]:
    """Less those of hotlines, and the user's own."""
    names = (read(each, key) for each in records if not is_a_service(each))
    return [each for each in names if each not in app.user_names]


def _others(app: AppSchema, operation: Operation, argument: Argument) -> list[str]:
    """The names of the people that it takes. A page may list only some of very many."""
    place, tried = (
        app.place_of(argument),
        [argument.example, *(each.get(argument.name) for each in operation.tried)],
    )
    people = app.samples(place)
    if len(people) > _MOST_ON_A_PAGE and not operation.search_steps:
        people = [each for each in people if each.get(app.key(place)) in tried]
    return names_of_others(app, people, str(app.title(place)))


def working_operations(app: AppSchema) -> list[Operation]:
    return [each for each in app.model.operations if each.tried and each.effects and not each.broken]


def _of_type(operation: Operation, kind: str) -> list[Argument]:
    return [each for each in operation.arguments if each.type == kind]


def _takes_only(operation: Operation, arguments: Sequence[Argument]) -> bool:
    return all(each.optional or each in arguments for each in operation.arguments)


def _own_clauses(app: AppSchema, operation: Operation, argument: Argument) -> list[str]:
    clauses = app.lexicon.of_app.operations.get(operation.name, ())
    return [each for each in clauses if names_in(each) == {argument.name}]


def _of_it(clauses: Sequence[str]) -> list[str]:
    return [fill(each, item=IT) for each in clauses]


def _code(app: AppSchema, operation: Operation) -> str:
    return f"{name_of_app(app.id)}.{operation.name}"


def _offer(
    app: AppSchema,
    operation: Operation,
    effect: Literal["set", "create", "delete"],
    slots: dict[str, str],
    said: dict[str, list[str]],
    name: str = "",
) -> Offer:
    path = shape_of(operation.effects[0].path)
    mark = GoalMark(
        app=app.id,
        effect=effect,
        paths=[path.removesuffix(EACH)],
        actions=list(operation.actions) or [operation.name],
    )
    return Offer(name, slots, marks=[mark], phrasings=said)
