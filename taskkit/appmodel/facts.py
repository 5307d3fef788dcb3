"""A diff as facts that two runs can be compared by: without the ids that the app made up."""

from __future__ import annotations

import json
import re
from collections.abc import Collection, Iterable, Iterator
from datetime import datetime
from typing import Any, NamedTuple

from taskkit.appmodel.crawl.record import StateChange
from taskkit.appmodel.format import Effect, EffectKind
from taskkit.appmodel.world import fields_of, records_in
from taskkit.base.timestamps import ticks_per_second
from taskkit.phone.bridge import FROZEN_TIME
from taskkit.state.diff import ORDER, RELATIVE_ORDER, diff, identity_key
from taskkit.state.paths import Added, AnyKey, Filter, Key, Removed, Segment, parse, render

ISO_DAY = re.compile(r"\d{4}-\d\d-\d\d")
CLOCK_TIME = re.compile(r"\d\d?:\d\d")


class Slot(NamedTuple):
    """A value that is set, a place in a list, or a new record or one of its fields."""

    kind: EffectKind
    path: str
    field: str = ""

    @property
    def keys(self) -> list[str]:
        """The names on its way, below the app."""
        path = re.sub(r"\[.*?]|\{.*?}|\*", "", f"{self.path}.{self.field}")
        return [key for key in path.split(".")[2:] if key and not key.isdecimal()]


Facts = dict[Slot, Any]


def facts_of(changes: Iterable[StateChange], texts: Collection[str] = ()) -> Facts:
    """Of several new records in one list, the one that holds most of `texts` counts."""
    parts = [part for each in changes for part in _parts(parse(each.path), each.before, each.after)]
    new_ids = {str(value.get(identity_key([value]))) for kind, _, value in parts if kind == "create"}
    facts: Facts = {}
    created: dict[str, list[dict[str, Any]]] = {}
    for kind, place, value in parts:
        is_new = [isinstance(part, Key) and part.name in new_ids for part in place]
        path = render(AnyKey() if new else part for part, new in zip(place, is_new, strict=True))
        if kind == "create":
            created.setdefault(path, []).append(value)
        else:
            facts.setdefault(Slot(kind, path), value)
    for path, records in created.items():
        record = max(
            records, key=lambda one: sum(text in json.dumps(one, ensure_ascii=False) for text in texts)
        )
        facts[Slot("create", path)] = record
        facts |= {Slot("create", path, field): value for field, value in fields_of(record)}
    return facts


def slots_of(effects: Iterable[Effect]) -> Facts:
    """What the effects expect, as templates."""
    slots: Facts = {}
    for effect in effects:
        slots[Slot(effect.kind, effect.path)] = effect.value
        slots |= {Slot(effect.kind, effect.path, field): value for field, value in effect.fields.items()}
    return slots


def befores_of(effects: Iterable[Effect]) -> Facts:
    return {Slot(each.kind, each.path): each.before for each in effects}


def effects_of(slots: Facts, befores: Facts) -> list[Effect]:
    effects: dict[Slot, Effect] = {}
    for slot, value in slots.items():
        whole = slot._replace(field="")
        effect = effects.setdefault(whole, Effect(kind=slot.kind, path=slot.path, before=befores.get(whole)))
        if slot.field:
            effect.fields = {**effect.fields, slot.field: value}
        else:
            effect.value = value
    return list(effects.values())


def moment_of(value: object) -> str | None:
    """A timestamp or an ISO date and time as `YYYY-MM-DD HH:MM`, on the phone's clock."""
    if isinstance(value, str):
        found = re.fullmatch(r"(\d{4}-\d\d-\d\d)[T ](\d\d:\d\d)(:[\d.]+)?", value)
        return f"{found[1]} {found[2]}" if found else None
    if isinstance(value, int) and (scale := ticks_per_second(value)):
        return f"{datetime.fromtimestamp(value // scale, FROZEN_TIME.tzinfo):%Y-%m-%d %H:%M}"
    return None


def _parts(
    place: tuple[Segment, ...], before: Any, after: Any
) -> Iterator[tuple[EffectKind, tuple[Segment, ...], Any]]:
    last = place[-1]
    if last in (ORDER, RELATIVE_ORDER):
        return
    if isinstance(last, Added | Removed):
        yield ("add", place[:-1], after) if isinstance(last, Added) else ("remove", place[:-1], before)
    elif before is None and isinstance(after, dict) and _is_a_record(last, after):
        yield "create", place[:-1], after
        # A first message makes its chat, and is still a message.
        for key, inner in after.items() if isinstance(last, Filter) else ():
            if isinstance(inner, list) and records_in(inner):
                yield from _parts((*place, Key(key)), None, inner)
    elif before is None and isinstance(after, dict | list) and after:
        for part in diff(type(after)(), after):
            yield from _parts((*place, *part.segments), part.before, part.after)
    elif after is None and isinstance(before, dict | list):
        yield "delete", place, None
    else:
        yield "set", place, after


def _is_a_record(place: Segment, value: dict[str, Any]) -> bool:
    return not isinstance(place, Key) or str(value.get(identity_key([value]) or "")) == place.name
