"""What some steps are for, and the fewest of them that do it. Exploring leaves much by the way."""

from __future__ import annotations

import re
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass
from typing import Any

from taskkit.appmodel.bench import AppBench, Unsuitable, page_before, plain, typed_by
from taskkit.appmodel.crawl.explore.data import PROBE_TEXT
from taskkit.appmodel.crawl.record import RecordedStep, Way
from taskkit.appmodel.crawl.walk import Walk
from taskkit.appmodel.facts import Facts, Slot, facts_of, moment_of
from taskkit.appmodel.lasting_changes import BACK, NOTHING_LASTS, lasting_of, plainly_lasting
from taskkit.appmodel.world import World, lacks_record
from taskkit.base.names import words
from taskkit.phone.steps import Step
from taskkit.runtime.checks import is_same
from taskkit.state.paths import Key, parse

OWN_RECORD = "it was seen only on a record that the crawl had made itself"

# Shorter ones turn up inside a longer text by chance.
_SHORTEST_PART = 4


@dataclass(frozen=True)
class Essence:
    walk: Walk
    facts: Facts
    """All that the walk changes."""
    main: Slot
    meant: list[Slot]
    """Those of the facts that last."""

    @property
    def cause(self) -> int:
        """The position of the step at which the main change comes about."""
        hops = self.walk.hops
        causing = (at for at, hop in enumerate(hops) if self.main in facts_of(hop.sight.changes))
        return max(causing, default=len(hops) - 1)


async def essence_of(bench: AppBench, way: Way, own: Sequence[Step], hint: str) -> Essence:
    """`way` only leads to the `own` steps. `hint` is the id of their action, if they have one."""
    steps = _with_different_texts([*plain(way.steps), *own])
    lead, own = steps[: len(way.steps)], steps[len(way.steps) :]
    way = Way(prepare=way.prepare, steps=[*map(RecordedStep.of, lead)])
    seen = await bench.observer.see(way, own)
    if seen.failure:
        raise Unsuitable(seen.message)
    texts = [step.typed for step in steps if step.typed]
    wanted = facts_of(await lasting_of(bench, way, own, seen.changes), texts)
    if not wanted:
        raise Unsuitable(NOTHING_LASTS)
    main = min(wanted, key=lambda slot: _rank(slot, wanted, texts, hint))._replace(field="")
    refuse_own_record(bench.world.given(bench.from_root(way.prepare)), main)
    kept = [text for text in texts if any(holds_text(value, text) for value in wanted.values())]
    walk = await _shortened(
        bench, await bench.walk(steps, way.prepare), len(lead), {main: wanted[main]}, kept
    )
    facts = await _facts_of(bench, walk, kept)
    if main not in facts:
        raise Unsuitable("it only undoes what the steps before it did")
    return Essence(walk, facts, main, [slot for slot in facts if slot._replace(field="") in wanted])


def holds_text(stored: Any, text: str) -> bool:
    is_a_part = (
        isinstance(stored, str)
        and len(text) >= _SHORTEST_PART
        and re.search(rf"{re.escape(text)}(?!\d)", stored)
    )
    # What is paid may be stored with a minus.
    is_whole = type(stored) in (str, int, float) and is_same(
        text, stored if isinstance(stored, str) else abs(stored)
    )
    return bool(is_a_part) or is_whole


def _with_different_texts(steps: Sequence[Step]) -> list[Step]:
    """So that the changes show where each went."""
    texts = [step.typed for step in steps]
    return [
        step.given(value=str(int(text) + 101 * at) if text.isdecimal() else f"{PROBE_TEXT} {at + 10}")
        if text and text in texts[:at] and (step.id == "system.type" or not text.isdecimal())
        else step
        for at, (step, text) in enumerate(zip(steps, texts, strict=True))
    ]


def _rank(slot: Slot, facts: Facts, texts: Sequence[str], hint: str) -> tuple[object, ...]:
    """The most telling change: a typed text, a record gone, no mere counter, like the action, a flag."""
    value = facts[slot]
    typed = [at for at, text in enumerate(texts) if holds_text(value, text)]
    if typed:
        return 0, slot.kind != "create", not is_same(texts[typed[0]], value), len(parse(slot.path)), typed[0]
    is_a_time = bool(moment_of(value))
    is_a_count = type(value) in (int, float) and slot.kind == "set" and not is_a_time
    is_a_stamp = is_a_time and bool({"updated", "modified", "last"} & set(words(" ".join(slot.keys[-1:]))))
    likeness = len(set(words(" ".join(slot.keys[-2:]))) & set(words(hint)))
    is_a_member = slot.kind in ("add", "remove")
    # Lines leave a cart because an order is made.
    is_one_of_many = sum((other.kind, other.keys) == (slot.kind, slot.keys) for other in facts) > 1
    is_gone = slot.kind == "delete" and not (
        is_one_of_many and any(other.kind == "create" for other in facts)
    )
    return (
        1,
        bool(slot.field),
        slot.path.startswith("os.") and not slot.path.startswith("os.providers."),
        is_a_stamp,
        not is_a_member and not is_gone,
        slot.kind == "delete" and not is_gone,
        is_a_count,
        -likeness,
        not is_a_member,
        not isinstance(value, bool),
        slot.kind != "create",
    )


def refuse_own_record(world: World, main: Slot) -> None:
    if lacks_record(world.state, main.path):
        raise Unsuitable(OWN_RECORD)


async def _facts_of(bench: AppBench, walk: Walk, texts: Sequence[str]) -> Facts:
    changing = [hop.sight.changes for hop in walk.hops if hop.sight.changes]
    if len(changing) > 1:
        changing = [(await bench.observer.outcome(bench.from_root(walk.prepare), walk.steps)).changes]
    return facts_of(changing[0] if changing else [], texts)


async def _shortened(bench: AppBench, walk: Walk, lead: int, goal: Facts, kept: Sequence[str]) -> Walk:
    """Without needless steps, and with set-up in place of those that only set a value."""
    hops = walk.hops
    ((main, value),) = goal.items()

    def is_suspect(at: int) -> bool:
        hop, text = hops[at], typed_by(hops[at])
        if text is not None:
            return text not in kept
        stays = hop.sight.route == page_before(hop).sight.route
        return at < len(hops) - 1 and (hop.move[0] == BACK or stays or (at < lead and bool(_settings(hop))))

    def _settings(hop: Walk) -> dict[str, Any]:
        changes = plainly_lasting(hop.sight.changes)
        is_plain = all(
            isinstance(parse(each.path)[-1], Key) and each.path.startswith(f"{bench.root}.")
            for each in changes
        )
        return (
            bench.from_app({each.path: each.after for each in changes if not moment_of(each.after)})
            if is_plain
            else {}
        )

    async def works(dropped: set[int], prepare: Mapping[str, Any]) -> bool:
        steps = [hop.move[0] for at, hop in enumerate(hops) if at not in dropped]
        facts = facts_of((await bench.observer.outcome(bench.from_root(prepare), steps)).changes, kept)
        is_alike = main in facts and (main.kind == "create" or moment_of(value) or facts[main] == value)
        return bool(is_alike) and all(any(holds_text(held, text) for held in facts.values()) for text in kept)

    suspects = [at for at in range(len(hops)) if is_suspect(at)]
    # What opens a sheet is seldom needless, and trying without it takes long.
    likely = {
        at for at in suspects if not _brings_out(hops[at], hops[at + 1 : at + 2]) or _settings(hops[at])
    }
    dropped, prepare = set[int](), dict(walk.prepare)
    for detour in _detours(hops):
        if not detour & dropped and await works(dropped | detour, prepare):
            dropped |= detour
    if len(likely - dropped) > 1 and await works(dropped | likely, prepare):
        dropped |= likely
    for at in sorted(likely - dropped, reverse=True):
        for further in ({}, *filter(None, [_settings(hops[at])])):
            if await works(dropped | {at}, prepare | further):
                dropped, prepare = dropped | {at}, prepare | further
                break
    # A choice in a sheet goes only together with the step that opens the sheet.
    for at in (each for each in suspects if each not in likely and each + 1 in suspects):
        if dropped.isdisjoint({at, at + 1}) and await works(dropped | {at, at + 1}, prepare):
            dropped |= {at, at + 1}
    return await bench.walk([hop.move[0] for at, hop in enumerate(hops) if at not in dropped], prepare)


def _detours(hops: Sequence[Walk]) -> Iterator[set[int]]:
    """The positions of steps that leave a page and go back to it."""
    for end in (at for at in reversed(range(len(hops) - 1)) if hops[at].move[0] == BACK):
        starts = (at for at in range(end) if page_before(hops[at]).sight.route == hops[end].sight.route)
        if (
            start := max((at for at in starts if hops[at].sight.route != hops[end].sight.route), default=-1)
        ) >= 0:
            yield set(range(start, end + 1))


def _brings_out(hop: Walk, following: Sequence[Walk]) -> bool:
    """Whether the next step's control was not there before."""
    steps = [each.move[0] for each in following if each.move[0] != BACK]
    is_a_tap = hop.move[0] != BACK and typed_by(hop) is None
    return is_a_tap and any(page_before(hop).sight.control_of(step) is None for step in steps)
