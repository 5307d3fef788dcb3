"""Which values of the state a page shows. It shows one only if changing the value changes the page."""

from __future__ import annotations

import re
from collections.abc import Awaitable, Callable, Iterator, Sequence
from typing import Any

from taskkit.appmodel.crawl.observer import Observer, Sight, steps_of
from taskkit.appmodel.crawl.record import ShownValue, Way
from taskkit.phone.steps import Step
from taskkit.state.leaves import leaves
from taskkit.state.paths import render

MAX_LABEL_LENGTH = 24
VALUES_A_TRIAL = 300
MAX_HALVINGS = 3

_LABELLED = re.compile(r"([^:：]+)[:：]\s*(.+)")
_AMOUNT = re.compile(r"[^\w\s]?\s*(-?[0-9][0-9,]*(?:\.[0-9]+)?)(?:\s?[^\W\d]{1,8}|%)?")
_NUMBER = re.compile(r"[0-9]+(?:\.[0-9]+)?")
_FIRST_PROBE_NUMBER = 7301

Rows = Sequence[Sequence[str]]
Look = Callable[[dict[str, Any]], Awaitable[Sight]]
"""The same page, with these values put into the state by their paths."""


async def shown_values(observer: Observer, way: Way, sight: Sight, state: dict[str, Any]) -> list[ShownValue]:
    async def look(probes: dict[str, Any]) -> Sight:
        return await observer.see(way.model_copy(update={"prepare": {**way.prepare, **probes}}))

    return await values_on(sight, state, steps_of(way), look)


async def values_on(
    sight: Sight, state: dict[str, Any], steps: Sequence[Step], look: Look
) -> list[ShownValue]:
    """Each text and number that seems to be on the page is marked in the state, and looked for again."""
    page = _text_of(sight.rows)
    numbers = _numbers_in(page)
    # The steps to the page must still work, so what they name stays as it is.
    used = {str(value) for step in steps for value in step.params.values()}
    suspects = [
        (render(path), value)
        for path, value in leaves(state)
        if str(value) not in used and _may_be_on_page(value, page, numbers, sight.rows)
    ]
    found = []
    for first in range(0, len(suspects), VALUES_A_TRIAL):
        found += await _confirm(look, sight, suspects[first : first + VALUES_A_TRIAL], MAX_HALVINGS)
    return found


def labels_showing(rows: Rows, value: object) -> list[str]:
    """The labels that stand beside `value`, leaving out any that the page uses twice."""
    pairs = list(_labelled_values(rows))
    labels = [label for label, _ in pairs]
    return [label for label, text in pairs if labels.count(label) == 1 and _spells(text, value)]


async def _confirm(
    look: Look, sight: Sight, suspects: Sequence[tuple[str, Any]], halvings: int
) -> list[ShownValue]:
    probes: dict[str, Any] = {
        path: f"{value}q{number}z" if isinstance(value, str) else _FIRST_PROBE_NUMBER + number
        for number, (path, value) in enumerate(suspects)
    }
    marked = await look(probes)
    if marked.failure or marked.route != sight.route or len(marked.rows) < len(sight.rows) * 0.8:
        # Some value was one that the app goes by, and the page broke. The others may still be shown.
        middle = len(suspects) // 2
        if middle and halvings:
            halves = (suspects[:middle], suspects[middle:])
            return [value for half in halves for value in await _confirm(look, sight, half, halvings - 1)]
    page = _text_of(marked.rows)
    numbers = _numbers_in(page) - _numbers_in(_text_of(sight.rows))
    return [
        ShownValue(path=path, label=_label_of(value, probes[path], sight, marked))
        for path, value in suspects
        if (probes[path] in page if isinstance(value, str) else probes[path] in numbers)
    ]


def _label_of(value: object, probe: object, sight: Sight, marked: Sight) -> str | None:
    """A label that is itself data was marked too, and so is no longer the same."""
    before = labels_showing(sight.rows, value)
    return next((label for label in labels_showing(marked.rows, probe) if label in before), None)


def _may_be_on_page(value: object, page: str, numbers: set[float], rows: Rows) -> bool:
    if isinstance(value, str):
        return value in page if len(value.strip()) > 1 else any(value in row for row in rows)
    return isinstance(value, int | float) and not isinstance(value, bool) and abs(value) in numbers


def _text_of(rows: Rows) -> str:
    return "\n".join(text for row in rows for text in row)


def _numbers_in(page: str) -> set[float]:
    return set(map(float, _NUMBER.findall(page.replace(",", ""))))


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
        return text == value
    amount = _AMOUNT.fullmatch(text)
    return amount is not None and type(value) in (int, float) and float(amount[1].replace(",", "")) == value
