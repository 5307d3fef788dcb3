"""The mistakes in a model's file that its schema cannot see, each with its line."""

from __future__ import annotations

import re
from collections.abc import Collection, Iterator, Mapping, Sequence
from string import Formatter

from taskkit.appmodel.calls import PARTS, fill
from taskkit.appmodel.format import AppModel, Operation, OperationStep, Words
from taskkit.base.errors import TaskkitError, nearest
from taskkit.base.jsonfile import Document, KeyPath
from taskkit.base.templates import constant
from taskkit.phone.steps import parse_step
from taskkit.state.paths import parse

_Mistake = tuple[KeyPath, str, str]

_WIDTH = re.compile(r"(0?[1-9]d?)?")
_ROOTS = ("apps.", "os.")


def check_model(document: Document, model: AppModel, app: str, kinds: Collection[str]) -> None:
    """`kinds` are those that a field's words may have."""
    for mistake in _mistakes(model, app, kinds):
        raise document.error(*mistake)


def check_words(document: Document, keys: KeyPath, words: Words, kinds: Collection[str]) -> None:
    for place, message, remedy in _in_words(words, {}, kinds):
        raise document.error((*keys, *place), message, remedy)


def _mistakes(model: AppModel, app: str, kinds: Collection[str]) -> Iterator[_Mistake]:
    if model.app != app:
        yield ("app",), f"this is the model of {model.app!r}", f"Write {app!r}, or move the file away."
    operations: dict[str, Operation] = {}
    collections = {each.name: [field.name for field in each.fields] for each in model.collections}
    for at, operation in enumerate(model.operations):
        if operations.setdefault(operation.name, operation) is not operation:
            yield ("operations", at, "name"), f"{operation.name} is there twice", "Rename one of the two."
        for keys, message, remedy in _in_operation(operation, collections) if operation.is_edited else ():
            yield ("operations", at, *keys), message, remedy
    for language, words in model.words.items():
        for keys, message, remedy in _in_words(words, operations, kinds):
            yield ("words", language, *keys), message, remedy


def _in_words(
    words: Words, operations: Mapping[str, Operation], kinds: Collection[str]
) -> Iterator[_Mistake]:
    for name, field in words.fields.items():
        if field.kind not in kinds:
            yield ("fields", name, "kind"), f"{field.kind!r} is no kind", _nearest(field.kind, kinds)
    for name, clauses in words.operations.items():
        for at, clause in enumerate(clauses):
            parts = {each.name: () for each in operations[name].arguments} if name in operations else None
            yield from _in_template(("operations", name, at), clause, parts)


def _in_operation(operation: Operation, collections: Mapping[str, Sequence[str]]) -> Iterator[_Mistake]:
    parts: dict[str, Collection[str] | None] = {}
    for at, argument in enumerate(operation.arguments):
        keys, name = ("arguments", at), str(argument.collection or "")
        records = [each.name for each in operation.arguments[:at] if each.type == "record"]
        if argument.name in parts:
            yield (*keys, "name"), f"{argument.name} is there twice", "Rename one of the two."
        # An operation's `start` may bring the first records of a list.
        may_be_new = name and (operation.start or not collections)
        if argument.type == "record" and name not in collections and not may_be_new:
            yield (*keys, "collection"), "a record needs one of the collections", _nearest(name, collections)
        if argument.inside and argument.inside not in records:
            yield (*keys, "inside"), "no record before it has this name", _nearest(argument.inside, records)
        if argument.type == "option" and not argument.options:
            yield keys, "an option needs `options`", 'Add "options": [{"label": "..."}].'
        fields = [each.partition(".")[0] for each in collections.get(name, ()) if not operation.start]
        of_record = [*fields, *(f"{each}_title" for each in fields)] or None
        parts[argument.name] = of_record if argument.type == "record" else PARTS.get(argument.type, ())
    templates = operation.model_dump(include={"start", "steps", "search_steps", "effects"})
    if mistakes := list(_in_template((), templates, parts)):
        yield from mistakes
        return
    for field in ("steps", "search_steps"):
        for at, step in enumerate(getattr(operation, field)):
            yield from (((field, at), *each) for each in _in_step(step, parts))
    if (operation.deciding_step or 0) >= len(operation.steps):
        yield ("deciding_step",), "there is no step at this position", "Count from 0, or leave it out."
    paths = [(("effects", at, "path"), each.path) for at, each in enumerate(operation.effects)]
    for place, path in [*paths, *((("start", each), each) for each in operation.start)]:
        try:
            parse(str(fill(path, dict.fromkeys(parts, 1))))
        except TaskkitError as error:
            yield place, error.message, error.remedy or "Correct the path."
        if not path.startswith(_ROOTS):
            yield place, f"{path!r} is no path from the root", "Begin it with apps.<app>. or os."


def _in_step(step: OperationStep, names: Collection[str]) -> Iterator[tuple[str, str]]:
    if step.when and step.when not in names:
        yield f"`when` names no argument: {step.when!r}", _nearest(step.when, names)
    try:
        filled = fill({"id": step.id, "params": step.params}, dict.fromkeys(names, 1))
        parse_step(constant({**filled, "id": str(filled["id"])}), {})
    except TaskkitError as error:
        yield error.message, error.remedy or "Correct the step."


def _in_template(
    keys: KeyPath, template: object, parts: Mapping[str, Collection[str] | None] | None
) -> Iterator[_Mistake]:
    """`parts` has, for each name, what may follow its dot. None allows anything."""
    if isinstance(template, dict | list):
        for key, inner in template.items() if isinstance(template, dict) else enumerate(template):
            yield from _in_template((*keys, key), key, parts)
            yield from _in_template((*keys, key), inner, parts)
        return
    try:
        pieces = list(Formatter().parse(template)) if isinstance(template, str) else []
    except ValueError:
        yield keys, f"{template!r} has a lone brace", "Write {{ or }} for a brace that is meant as one."
        return
    for _, reference, spec, conversion in (each for each in pieces if each[1] is not None):
        name, _, part = str(reference).partition(".")
        if conversion or not _WIDTH.fullmatch(spec or ""):
            yield keys, f"{template!r} has a format that is no width", f"Write {{{reference}:02}}, or none."
        elif parts is not None and name not in parts:
            yield keys, f"{{{reference}}} names no argument", _nearest(name, parts)
        elif parts and part and (known := parts[name]) is not None and part not in known and "." not in part:
            yield keys, f"`{name}` has no part `{part}`", _nearest(part, known)


def _nearest(name: str, known: Collection[str]) -> str:
    return f"Nearest: {', '.join(nearest(name, known))}" if known else "There is none, so leave it out."
