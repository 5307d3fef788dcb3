"""Learning which values of a screen make a question."""

from __future__ import annotations

from collections.abc import AsyncIterator
from contextlib import suppress
from dataclasses import replace

from taskkit.appmodel.bench import Unsuitable
from taskkit.author.experiment import Experiments
from taskkit.author.items import Pick, picks_of
from taskkit.author.plan import Plan
from taskkit.crawl.shown import shown_values
from taskkit.state.paths import Filter, Segment, lookup, parse

MAX_ANSWER_LENGTH = 40


async def learn_readings(bench: Experiments, node: str) -> AsyncIterator[Plan]:
    """A plan for each labelled value on the screen, those that differ most between items first."""
    walk = await bench.walker.reach(node)
    if walk is None:
        return
    picks = picks_of(walk)
    if len({pick.value for pick in picks}) > 1:
        return
    pick = picks[0] if picks else None
    plans = []
    for shown in await shown_values(bench.walker.observer, walk.way, walk.sight, walk.state_of_app):
        path = parse(shown.path)
        value = lookup(walk.state_of_app, path)
        if shown.label and len(str(value)) <= MAX_ANSWER_LENGTH and _belongs_to(path, pick):
            with suppress(Unsuitable):
                plan = bench.plan("read", walk, walk, path, shown.label, pick)
                plans.append(replace(plan, asks_number=not isinstance(value, str)))
    for plan in sorted(plans, key=lambda plan: -_variety(plan)):
        if not (plan.items and _field(plan) == plan.items.name_field):
            yield plan


def _belongs_to(path: tuple[Segment, ...], pick: Pick | None) -> bool:
    """On an item's page, a question is about that item; elsewhere, about no item."""
    return [part.value for part in path if isinstance(part, Filter)] == ([pick.value] if pick else [])


def _field(plan: Plan) -> str:
    return plan.path.partition("].")[2]


def _variety(plan: Plan) -> int:
    return len({str(lookup(record, _field(plan))) for record in plan.items.records}) if plan.items else 1
