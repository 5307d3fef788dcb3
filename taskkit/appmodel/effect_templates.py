"""From what one run stored to templates over the arguments that it was given."""

from __future__ import annotations

from collections.abc import Iterable, Iterator
from dataclasses import replace
from typing import Any

from taskkit.appmodel.calls import WHOLE, Call, id_of, names_in
from taskkit.appmodel.facts import Facts, Slot, moment_of
from taskkit.appmodel.format import Argument
from taskkit.appmodel.minimal_steps import holds_text
from taskkit.appmodel.world import fields_of
from taskkit.base.names import words
from taskkit.base.templates import constant, escape, placeholder
from taskkit.runtime.checks import is_same
from taskkit.state.diff import identity_key
from taskkit.state.paths import Filter, Key, parse, render


def expectations(call: Call, facts: Facts, main: Slot, meant: Iterable[Slot]) -> Facts:
    """The main change, its like, and each other that holds an argument. Replays show which of them last."""
    slots: Facts = {}
    for whole in dict.fromkeys([main, *(slot._replace(field="") for slot in meant)]):
        own = _slots(call, facts, whole)
        is_alike = (whole.kind, whole.keys) == (main.kind, main.keys)
        if main.kind == "create" and whole.path.startswith(
            f"{main.path}["
        ):  # the new record's fields hold it
            continue
        if whole == main or (is_alike and whole.kind != "create"):
            slots |= own
        elif whole.kind == "create" and whole.path.count("[") <= main.path.count("["):
            named = {slot: value for slot, value in own.items() if names_in(value)}
            ensured = {next(iter(own)): None, **named} if named else {}
            slots |= {slot._replace(kind="ensure"): value for slot, value in ensured.items()}
        elif names_in(list(own.values())):
            slots |= own
    return slots


def path_template(call: Call, path: str) -> str:
    ids = {str(stored): template for template, stored in _ids(call)}
    root, inner = parse(path)[:2], parse(path)[2:]
    parts = (
        replace(part, value=ids.get(part.value) or escape(part.value))
        if isinstance(part, Filter)
        else Key(ids.get(part.name) or escape(part.name))
        if isinstance(part, Key)
        else part
        for part in inner
    )
    return render([*root, *parts])


def id_templates(call: Call) -> dict[str, str]:
    """For each id that was given, its name in a template."""
    return {str(stored): template[1:-1] for template, stored in _ids(call)}


def spelling_of(argument: Argument, value: Any, stored: Any) -> str | None:
    """The template by which a typed or picked value became what is stored."""
    name = placeholder(argument.name)
    if argument.type in ("text", "number"):
        if type(stored) in (str, int, float) and is_same(value, stored):
            return name
        if type(stored) in (int, float):
            return f"-{name}" if is_same(value, -stored) else None
        return (
            name.join(map(escape, stored.split(value, 1)))
            if holds_text(stored, str(value)) and isinstance(value, str)
            else None
        )
    if value[WHOLE] in (stored, *(moment_of(stored) or "").split()):
        return name
    parts = (part for part, own in value.items() if part and str(stored).isdecimal() and int(stored) == own)
    return next((f"{{{argument.name}.{part}}}" for part in parts), None)


def _slots(call: Call, facts: Facts, whole: Slot) -> Facts:
    path = path_template(call, whole.path)
    if whole.kind == "delete":
        return {whole._replace(path=path): None}
    if whole.kind != "create":
        template = _template(call, whole, facts[whole])
        return {whole._replace(path=path): True if moment_of(template) else template}
    slots: Facts = {whole._replace(path=path): None}
    for slot, value in facts.items():
        if slot.field and slot._replace(field="") == whole:
            template = _template(call, slot, value)
            is_the_apps = slot.field.rpartition(".")[2] == identity_key([facts[whole]]) or moment_of(value)
            if names_in(template) or not is_the_apps:
                slots[slot._replace(path=path)] = template
    return slots


def _template(call: Call, slot: Slot, stored: Any) -> Any:
    given = [each for each in call.operation.arguments if each.name in call.values]
    typed = (each for each in given if each.type in ("text", "number", "date", "time"))
    spellings = [spelling_of(each, call.values[each.name], stored) for each in typed]
    if spelt := next(filter(None, spellings), None):
        return spelt
    # A quantity of 1 is not the item 1.
    may_be_an_id = (
        not str(stored).isdecimal()
        or slot.kind in ("add", "remove")
        or {"id", "ids"} & {*words(" ".join(slot.keys[-1:]))}
    )
    known = [*(_ids(call) if may_be_an_id else ()), *(texts_of(call) if isinstance(stored, str) else ())]
    return next((template for template, own in known if str(own) == str(stored)), constant(stored))


def _ids(call: Call) -> Iterator[tuple[str, Any]]:
    for argument in (each for each in call.operation.arguments if each.name in call.values):
        value = call.values[argument.name]
        if argument.type == "record":
            yield f"{{{argument.name}.{call.world.collections[str(argument.collection)].key}}}", id_of(value)
        elif argument.type == "option" and value["key"] is not None:
            yield f"{{{argument.name}.key}}", value["key"]


def texts_of(call: Call) -> Iterator[tuple[str, str]]:
    """Those of the given records, each one's title first."""
    for argument in (each for each in call.operation.arguments if each.type == "record"):
        record = call.values[argument.name]
        # What an inner list happens to hold is no part of it.
        own = (pair for pair in fields_of(record) if not any(map(str.isdecimal, pair[0].split("."))))
        texts = [(field, value) for field, value in own if isinstance(value, str) and len(value) > 1]
        for field, value in sorted(texts, key=lambda pair: pair[1] != record[WHOLE]):
            yield f"{{{argument.name}.{field}}}", value
