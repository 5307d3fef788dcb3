"""Learning which values a page shows. It shows one only if changing the value changes the page."""

from __future__ import annotations

import re
from collections.abc import AsyncIterator, Iterator, Sequence
from contextlib import suppress
from dataclasses import replace
from typing import Any

from taskkit.author.experiment import Experiments, Outcome
from taskkit.author.items import Pick, lists_holding, picks_of, scalar_fields
from taskkit.author.plan import Plan, Unsuitable
from taskkit.codegen.expressions import add_to_patch
from taskkit.codegen.placeholders import escape
from taskkit.crawl.walker import Walk
from taskkit.state.paths import Filter, Segment, lookup, parse, render

MAX_ANSWER_LENGTH = 40
MAX_LABEL_LENGTH = 24
_FIELD_DEPTH = 4

_LABELLED = re.compile(r"([^:：]+)[:：]\s*(.+)")
_AMOUNT = re.compile(r"[^\w\s]?\s*(-?[0-9][0-9,]*(?:\.[0-9]+)?)(?:\s?[^\W\d]{1,8}|%)?")

Rows = Sequence[Sequence[str]]


async def learn_readings(bench: Experiments, node: str) -> AsyncIterator[Plan]:
    """A plan for each labelled value on the screen, those that differ most between items first."""
    walk = await bench.walker.reach(node)
    if walk is None:
        return
    picks = picks_of(walk)
    if len({pick.value for pick in picks}) > 1:
        return
    pick = picks[0] if picks else None
    for path in _fields(walk, pick):
        value = lookup(walk.state_of_app, path)
        for label in labels_showing(walk.rows, value)[:1]:
            if await _follows_state(bench, walk, path, label):
                with suppress(Unsuitable):
                    plan = bench.plan("read", walk, Outcome([], [], {}), path, label, pick)
                    yield replace(plan, asks_number=not isinstance(value, str))


def labels_showing(rows: Rows, value: object) -> list[str]:
    """The labels that stand beside `value`, leaving out any that the page uses twice."""
    pairs = list(_labelled_values(rows))
    labels = [label for label, _ in pairs]
    return [label for label, text in pairs if labels.count(label) == 1 and _spells(text, value)]


def _labelled_values(rows: Rows) -> Iterator[tuple[str, str]]:
    """Only rows of one label and one value: in a longer row, which goes with which is a guess."""
    for row in rows:
        texts = [text for text in row if any(map(str.isalnum, text))]
        if len(texts) == 1 and (inline := _LABELLED.fullmatch(texts[0])):
            texts = [inline[1], inline[2]]
        if len(texts) == 2:
            label = texts[0].strip(" :：")
            if 1 < len(label) <= MAX_LABEL_LENGTH and not any(map(str.isdigit, label)):
                yield label, texts[1]


def _spells(text: str, value: object) -> bool:
    if isinstance(value, str):
        return text == value and len(value) <= MAX_ANSWER_LENGTH
    amount = _AMOUNT.fullmatch(text)
    return amount is not None and type(value) in (int, float) and float(amount[1].replace(",", "")) == value


def _fields(walk: Walk, pick: Pick | None) -> list[tuple[Segment, ...]]:
    """The values that the page may show: those of the chosen item, or else the app's own."""
    if pick is None:
        return [parse(field) for field, _ in scalar_fields(walk.state_of_app, _FIELD_DEPTH)]
    paths = []
    for items in lists_holding(pick, walk):
        record = (*parse(items.source or ""), Filter(items.key, pick.value))
        fields = dict(scalar_fields(lookup(walk.state_of_app, record) or {}, 2)).keys() - {
            items.key,
            items.name_field,
        }
        variety = {field: len({str(lookup(other, field)) for other in items.records}) for field in fields}
        paths += [
            (*record, *parse(field)) for field in sorted(fields, key=lambda field: (-variety[field], field))
        ]
    return paths


async def _follows_state(bench: Experiments, walk: Walk, path: Sequence[Segment], label: str) -> bool:
    state = walk.state_of_app
    if label in _texts_in(state):
        return False  # the label is itself data, such as a name in a list
    value = lookup(state, path)
    other = value + 7 if not isinstance(value, str) else value[:-1] + ("7" if value[-1] != "7" else "3")
    patch: dict[Any, Any] = {}
    add_to_patch(patch, escape(render(path)), other)
    replay = await bench.lab.go(walk.steps, patch)
    return replay.ok and label in labels_showing(await bench.lab.phone.rows(), other)


def _texts_in(node: object) -> Iterator[str]:
    if isinstance(node, str):
        yield node
    elif isinstance(node, dict | list):
        for child in node.values() if isinstance(node, dict) else node:
            yield from _texts_in(child)
