"""The records that steps chose, as arguments: so that the same steps serve for any record of their list."""

from __future__ import annotations

import re
from collections import Counter
from collections.abc import Collection as Many
from collections.abc import Iterator
from dataclasses import dataclass
from typing import Any

from taskkit.appmodel.bench import AppBench, page_before, touched, typed_by
from taskkit.appmodel.calls import fill
from taskkit.appmodel.crawl.explore.names import unused
from taskkit.appmodel.crawl.walk import Walk
from taskkit.appmodel.format import Argument, Collection, OperationStep, Option
from taskkit.appmodel.world import DATA, MAX_TITLE_LENGTH, Record, World, fields_of
from taskkit.base.names import singular, snake, words
from taskkit.base.templates import constant, escape
from taskkit.phone.records import Control
from taskkit.state.paths import lookup

_ANY = "record"


@dataclass(frozen=True)
class _Choice:
    """A step that may have chosen a record."""

    collection: Collection
    record: Record
    others: list[Record]
    inside: str | None
    param: str
    template: str
    """Over `_ANY`."""
    reach: int
    """For how many of the records the page has such a control."""


class Chosen:
    """The steps of a walk, with an argument for each record whose id or title is among `subjects`."""

    def __init__(
        self, bench: AppBench, walk: Walk, subjects: Many[str], places: Many[str] = (), home: str = ""
    ) -> None:
        """A tagged item that is no record gets an argument too, if it is among `places`.

        `home` is the path of the change. Only one in the system's own state can be about its records.
        """
        self.arguments: list[Argument] = []
        self.steps = [
            OperationStep(id=escape(step.id), params=constant(dict(step.params))) for step in walk.steps
        ]
        self._world = bench.world.given(bench.from_root(walk.prepare))
        self._chosen: dict[str, _Choice] = {}
        self._roots = ("apps.", "os." if home.startswith("os.") else "os.providers.", DATA)
        for step, hop in zip(self.steps, walk.hops, strict=True):
            self._name_known(step, hop)
            left = {*subjects} - {
                text for each in self._chosen.values() for text in _names_of(each.collection, each.record)
            }
            if choice := max(self._choices(hop, left), key=_merit, default=None):
                self._add(step, choice)
            elif not hop.move[0].id.startswith("system."):
                self._add_entry(step, hop, left & {*places})

    def _add(self, step: OperationStep, choice: _Choice) -> None:
        collection = choice.collection
        noun = singular(collection.name)
        by_param = [word for word in words(choice.param) if word not in ("id", "text", "row", "icon")]
        name = unused(snake("_".join(by_param)) if noun == "item" and by_param else noun, self._names())
        self._chosen[name] = choice
        example = choice.record[collection.key or ""]
        self.arguments.append(
            Argument(
                name=name, type="record", collection=collection.name, inside=choice.inside, example=example
            )
        )
        _put(step, choice.param, choice.template, name)

    def _add_entry(self, step: OperationStep, hop: Walk, places: Many[str]) -> None:
        for key, value in hop.move[0].params.items():
            known = next(
                (each for each in self.arguments if each.type == "option" and each.example == value), None
            )
            if not known and key != "value" and str(value) in places:
                like = page_before(hop).tagged(hop.move[0].id)
                labels = {each.params[key]: each.first_line for each in reversed(like) if key in each.params}
                options = [
                    Option(label=label or str(own), stored=own, key=own)
                    for own, label in reversed(labels.items())
                ]
                if value in labels:
                    known = Argument(
                        name=unused("entry", self._names()), type="option", options=options, example=value
                    )
                    self.arguments.append(known)
            if known:
                step.params[key] = f"{{{known.name}.key}}"

    def _names(self) -> list[str]:
        return [each.name for each in self.arguments]

    def _name_known(self, step: OperationStep, hop: Walk) -> None:
        for name, known in self._chosen.items():
            record = self._world.with_titles(known.record, str(known.collection.key))
            for param, template in _mentions(hop, known.collection, record, again=True):
                _put(step, param, template, name)
                break

    def _choices(self, hop: Walk, subjects: Many[str]) -> Iterator[_Choice]:
        for collection, inside, records in self._lists() if subjects else ():
            for record in (each for each in records if _names_of(collection, each) & {*subjects}):
                for param, template in _mentions(hop, collection, record):
                    reach = len(listed(page_before(hop), template, _ANY, records))
                    yield _Choice(collection, record, records, inside, param, template, reach)

    def _lists(self) -> Iterator[tuple[Collection, str | None, list[Record]]]:
        world: World = self._world
        for collection in (
            each for each in world.collections.values() if each.key and each.path.startswith(self._roots)
        ):
            if "*" not in collection.path:
                yield collection, None, world.records(collection)
                continue
            for name, outer in self._chosen.items():
                yield collection, name, world.records(collection, (outer.collection, outer.record))


def listed(page: Walk, template: str, name: str, records: list[Record]) -> list[Record]:
    """The records that the template finds on the page, and tells from all others."""
    texts = {piece for text in page.texts for piece in (text, *pieces(text))}
    texts |= {control.icon for control in page.sight.usable}
    texts |= {str(value) for control in page.sight.usable for value in control.params.values()}
    spellings = [str(fill(template, {name: record})) for record in records]
    counts = Counter(spellings)
    return [
        record for record, text in zip(records, spellings, strict=True) if text in texts and counts[text] == 1
    ]


def pieces(text: str) -> list[str]:
    """A row may show a name as one of several parts: "Daily | Gym"."""
    return [part.strip() for part in re.split("[|｜丨·•]", text)]


def _merit(choice: _Choice) -> tuple[int, bool, int]:
    """The list that the page shows most of; of equals, the smallest, which is the one that it shows whole."""
    return choice.reach, choice.template == f"{{{_ANY}.{choice.collection.title}}}", -len(choice.others)


def _put(step: OperationStep, param: str, template: str, name: str) -> None:
    step.params[param] = template.replace(f"{{{_ANY}.", f"{{{name}.")
    if param == "text":
        step.params.pop("row", None)
    step.params.pop("index", None)


def _names_of(collection: Collection, record: Record) -> set[str]:
    names = (lookup(record, field) for field in (collection.key, collection.title) if field)
    # A file goes by its path too.
    paths = {value for value in record.values() if isinstance(value, str) and value.startswith("/")}
    return {str(name) for name in names if name is not None} | paths


def _mentions(
    hop: Walk, collection: Collection, record: Record, *, again: bool = False
) -> Iterator[tuple[str, str]]:
    """Each param by which the step could have chosen the record, with its template."""
    step, control = hop.move[0], touched(hop)
    if step.id in ("system.tap", "system.swipe"):
        param = next((key for key in ("row", "text", "icon") if key in step.params), None)
        if param is None:
            return
        own = str(step.params[param])
        for text in dict.fromkeys([own, *([] if again else _words_on(control, param))]):
            for template in _spellings(text, collection, record):
                yield param, template
        # A day's cell or a portrait's letter may name its row, and the record be on the control.
        for text in _words_on(control, "text") if param == "row" and not again else ():
            yield from (("text", template) for template in _spellings(text, collection, record))
    elif not step.id.startswith("system."):
        for key, value in step.params.items():
            # A meeting may be opened by its number.
            fields = [collection.key, collection.title, *(each for each in record if each == key)]
            for field in dict.fromkeys(fields) if key != "value" or not typed_by(hop) else ():
                if field and str(lookup(record, field)) == str(value):
                    yield key, f"{{{_ANY}.{field}}}"


def _words_on(control: Control | None, param: str) -> list[str]:
    lines = () if control is None else control.row if param == "row" else control.lines
    return [piece for line in lines for piece in (line, *pieces(line)) if piece]


def _spellings(text: str, collection: Collection, record: Record) -> Iterator[str]:
    """The text as one field of the record, as the opening of a long one, or as several of its numbers."""
    fields: dict[str, Any] = dict(fields_of(record))
    for field, value in fields.items():
        is_opening = (
            isinstance(value, str)
            and len(value) > MAX_TITLE_LENGTH
            and len(text) > 1
            and value.startswith(text)
        )
        if (value == text or is_opening) and (len(text) > 1 or field == collection.title):
            yield f"{{{_ANY}.{field}}}"
    parts = re.split("([0-9]+)", text)
    numbers = {
        field: value for field, value in fields.items() if type(value) is int and field != collection.key
    }
    for at in range(1, len(parts), 2):
        digits = parts[at]
        holder = next((name for name, value in numbers.items() if value == int(digits)), None)
        if holder is None:
            return
        del numbers[holder]
        parts[at - 1 : at + 1] = escape(parts[at - 1]), f"{{{_ANY}.{holder}{':02' * (len(digits) == 2)}}}"
    if len(parts) > 3:
        yield "".join([*parts[:-1], escape(parts[-1])])
