"""The state in which a task starts: goals unmet, answers seeded, and look-alikes beside its records."""

from __future__ import annotations

import math
import pickle
import re
import sys
from bisect import bisect
from collections.abc import Callable, Mapping, Sequence
from contextlib import suppress
from copy import deepcopy
from datetime import timedelta
from functools import lru_cache
from random import Random
from types import SimpleNamespace
from typing import Any

from .draws import Sampler
from .places import ANY, Part, expand, key_of, parts_of, read, slot_of
from .values import Unclear, later, number, time_of

# A copy lands among the first records, where a long list still shows it.
_FIRST_RECORDS = 8
_NEAR = 3
_ATTEMPTS = 50
_FIRST_SPARE_NUMBER = 90_000
_THINNED_SHARE = 0.25
_SPREAD = 0.4
_TIME = re.compile(r"[0-9]{2}:[0-9]{2}")
_PHONE_KEY = re.compile("phone|mobile|^number$", re.IGNORECASE)
_PHONE = re.compile(r"\+?[0-9 -]{3,}[0-9]{4}")
_FEWEST_FOR_A_RANGE = 4
_NEAREST_PEERS = 8


def fair_start(task: Any, state: Mapping[str, Any], attempts: int = 400, compared: int = 25) -> Start:
    """Call `task.arrange(start)` until nothing ties and there is something to do.

    Of so many such starts, the one with the most decoys is taken.
    """
    own = {"apps": {app: state["apps"].get(app) or {} for app in task.apps}, "os": state["os"]}
    fair: list[Start] = []
    rng = _generator(task)
    for attempt in range(attempts):
        start = Start(own, rng)
        try:
            task.arrange(start)
            seen = SimpleNamespace(state=start.state, route={})
            checks = task.check_goals(SimpleNamespace(init_obs=seen, last_obs=seen, answer=None))
            if all(check["passed"] for check in checks):
                raise Unclear("there is nothing left to do")
            fair.append(start)
        except Unclear:
            if not fair and (attempt + 1 == attempts or not start.is_drawn):
                raise
        if fair and (not fair[-1].lacking or not start.is_drawn or len(fair) == compared):
            break
    return min(fair, key=lambda each: len(each.lacking))


class Start:
    """Collects edits of `state`, which it leaves alone, into a `patch` for `env.set_state`."""

    def __init__(self, state: Mapping[str, Any], rng: Random | None = None) -> None:
        self.patch: dict[str, Any] = {}
        self.is_drawn = False
        self.lacking: list[str] = []
        """The decoys that it has not."""
        self._state = state
        self._rng = rng or Random(0)
        self._draws: list[tuple[list[Part], Callable[[Any], Any]]] = []

    @classmethod
    def of(cls, task: Any, state: Mapping[str, Any]) -> Start:
        """One that draws by the task's seed."""
        return cls(state, _generator(task))

    @property
    def state(self) -> Any:
        """With the edits so far."""
        return _overlaid(self._state, self.patch)

    def require(self, holds: bool, what: str) -> None:
        if not holds:
            raise Unclear(f"no start has {what}")

    def prefer(self, holds: bool, decoy: str) -> None:
        self.lacking += [decoy] * (not holds)

    def vary(self, path: str, choices: Sequence[Any] = ()) -> None:
        """Draw each value at a path with stars anew: one of `choices`, or one like those there."""
        peers = _Peers([value for _, value in expand(self.state, path) if value not in (None, "")])

        def another(value: Any) -> Any:
            if value in (None, ""):
                return value
            return self._draw.choice(choices) if choices else peers.another(value, self._draw)

        self._redraw(parts_of(path), another)

    def draw(self, path: str, sampler: Sampler) -> None:
        """Give each place at a path with stars a made-up value."""

        def made_up(value: Any) -> Any:
            drawn = sampler(self._state, self._draw)
            return str(drawn) if isinstance(value, str) else drawn

        self._redraw(parts_of(path), made_up)

    def _redraw(self, path: Sequence[Part], another: Callable[[Any], Any]) -> None:
        self._draws.append((list(path), another))
        for place, value in list(expand(self.state, path)):
            if (drawn := another(value)) is not value:
                self.put(place, drawn)

    def mirror(self, path: str, other: str, field: str, by: str) -> None:
        """Give the records of another list the `field` of those at the path which have the same `by`."""
        values = {each.get(by): each.get(field) for each in read(self.state, path)}
        for record in (each for each in self._editable(parts_of(other)) if each.get(by) in values):
            record[field] = values[record.get(by)]

    def scatter(
        self,
        path: str,
        field: str,
        names: Sequence[str],
        counts: Sequence[int],
        like: Sequence[Any] = (),
        apart: Sequence[str] = (),
        also: Mapping[str, Any] | None = None,
    ) -> None:
        """Add copies of records to their list, under some of these names, and with the values of `also`.

        `like` has the ids to copy. No two records get the same values under all the keys of `apart`.
        """
        items = self._editable(parts_of(path))
        key = key_of(items[0]) or ""
        originals = [each for each in items if not like or each[key] in like]
        self.require(bool(originals), f"a record to copy in {path}")
        for name in self._draw.sample(names, self._draw.choice(counts)):
            original = self._draw.choice(originals)
            own = self._values_apart(items, apart)
            copy = _edited(
                original, {**own, **(also or {}), key: _spare_id(original[key], len(items)), field: name}
            )
            items.insert(self._draw.randint(0, min(len(items), _FIRST_RECORDS)), copy)

    def _values_apart(self, items: Sequence[Any], keys: Sequence[str]) -> dict[str, Any]:
        held = {key: [read(each, key) for each in items] for key in keys}
        held = {key: values for key, values in held.items() if None not in values}
        peers = {key: _Peers(values) for key, values in held.items()}
        for _ in range(_ATTEMPTS):
            own = {key: peers[key].another(self._draw.choice(held[key]), self._draw) for key in held}
            if not own or tuple(own.values()) not in zip(*held.values(), strict=True):
                break
        return own

    def thin(self, path: str) -> None:
        """Drop some records of a list, but none whose id the state has in another place too."""
        section = sys.intern(repr(read(self.state, parts_of(path)[:2])))
        items = self._editable(parts_of(path))
        items[:] = [
            item
            for item in items
            if _occurrences(repr(item[key_of(item)]), section) != 1 or self._draw.random() >= _THINNED_SHARE
        ]

    def shuffle(self, path: str, kept: Sequence[str]) -> None:
        """Reorder the records of each list at the path. The `kept` keys, such as a date, stay in place."""
        for place, held in list(expand(self.state, path)):
            moved = zip(held, self._draw.sample(held, len(held)), strict=True)
            self._editable(place)[:] = [
                {k: v for k, v in new.items() if k not in kept} | {k: v for k, v in old.items() if k in kept}
                for old, new in moved
            ]

    def add(self, path: str, record: Mapping[str, Any], edits: Mapping[str, Any]) -> None:
        """Append a copy of the record, with other values under these dotted keys."""
        self._editable(parts_of(path)).append(_edited(record, edits))

    @property
    def _draw(self) -> Random:
        self.is_drawn = True
        return self._rng

    def set(self, path: str, value: Any) -> None:
        self.put(parts_of(path), value)

    def put(self, place: Sequence[Part], value: Any) -> None:
        holder = self._editable(place[:-1])
        holder[place[-1] if isinstance(holder, dict) else slot_of(holder, place[-1])] = deepcopy(value)

    def set_other(self, path: str, goal: Any, choices: Sequence[Any] = (False, True)) -> None:
        """Start at the choice after the goal, unless it lies in a record that is yet to be made."""
        with suppress(Unclear):
            self.set(path, choices[(choices.index(goal) + 1) % len(choices) if goal in choices else 0])

    def clear_if(self, path: str, goal: Any) -> None:
        """A made-up text may happen to be the one that is there."""
        if str(read(self._state, path)) == str(goal):
            self.set(path, type(read(self._state, path))())

    def include(self, path: str, value: Any) -> None:
        if value not in (items := read(self.state, path) or []):
            self.set(path, [*items, value])

    def exclude(self, path: str, value: Any, key: str | None = None) -> None:
        def is_it(item: Any) -> bool:
            return str(read(item, key)) == str(value) if key else bool(item == value)

        if items := read(self.state, path):
            self.set(path, [item for item in items if not is_it(item)])

    def add_look_alike(self, path: str, copy_id: Any, field: str, names: Sequence[str]) -> None:
        """Put a copy of the record at `path` near it, under one of some names that are almost the same.

        What was drawn for the list is drawn anew for the copy, so that reading it gives a wrong answer.
        """
        *parents, pick = parts_of(path)
        items = self._editable(parents)
        if (position := slot_of(items, pick)) is None:
            raise Unclear(f"nothing is stored at {path}")
        key = key_of(items[position]) or pick[0]
        copy = _edited(items[position], {key: copy_id, field: self._draw.choice(names)})
        _renumber_phones(copy, self._draw)
        at = self._draw.randint(max(position - _NEAR, 0), position + _NEAR)
        # The record keeps its place, since a page may list only the first few.
        items.insert(max(at, position + 1), items[at] if at < position else copy)
        if at < position:
            items[at] = copy
        for drawn, another in list(self._draws):
            if drawn[: len(parents) + 1] == [*parents, ANY]:
                self._redraw([*parents, (key, str(copy_id)), *drawn[len(parents) + 1 :]], another)

    def _editable(self, parts: Sequence[Part]) -> Any:
        """The patch's own node at this place. A patch replaces a list whole, so a list is copied."""
        node, held = self.patch, self._state
        for depth, part in enumerate(parts):
            assert isinstance(part, str)
            held = read(held, [part])
            if isinstance(held, list):
                if part not in node:
                    node[part] = pickle.loads(pickle.dumps(held))  # far quicker than deepcopy
                found = read(node[part], list(parts[depth + 1 :]))
                if found is None:
                    raise Unclear(f"nothing is stored at {list(parts)}")
                return found
            node = node.setdefault(part, {})
        return node


def _generator(task: Any) -> Random:
    """Not the sampler's own, which MobileGym gives only to a task that has parameters."""
    return Random(None if task._seed is None else f"start {task._seed}")


def _edited(record: Mapping[str, Any], edits: Mapping[str, Any]) -> dict[str, Any]:
    copy = deepcopy(dict(record))
    for key, value in edits.items():
        *parents, last = parts_of(key)
        read(copy, parents)[last] = value
    return copy


def _renumber_phones(node: Any, rng: Random) -> None:
    """With the same number, a look-alike would be the same person."""
    for key, value in list(node.items() if isinstance(node, dict) else enumerate(node)):
        if isinstance(value, dict | list):
            _renumber_phones(value, rng)
        elif isinstance(value, str) and _PHONE_KEY.search(str(key)) and _PHONE.fullmatch(value):
            node[key] = f"{value[:-4]}{(int(value[-4:]) + rng.randrange(1, 10_000)) % 10_000:04}"


def _spare_id(like: Any, number: int) -> Any:
    """None is a part of another, since MobileGym's filters fall back on substrings."""
    letters = "".join(chr(ord("a") + int(digit)) for digit in f"{number:04}")
    return _FIRST_SPARE_NUMBER + number if isinstance(like, int) else f"copy_{letters}"


def _overlaid(state: Any, patch: Any) -> Any:
    if not (isinstance(state, dict) and isinstance(patch, dict)):
        return patch
    return {**state, **{key: _overlaid(state.get(key), part) for key, part in patch.items()}}


@lru_cache(maxsize=4096)  # every attempt at a start asks again
def _occurrences(part: str, text: str) -> int:
    return text.count(part)


class _Peers:
    """The values that a field has, from which to draw another like them."""

    def __init__(self, values: Sequence[Any]) -> None:
        self._values = values
        self._by_sign: dict[bool, _Numbers] = {}

    def another(self, value: Any, rng: Random) -> Any:
        if isinstance(value, bool):
            return rng.random() < 0.5
        if _TIME.fullmatch(str(value)):
            like = time_of(rng.choice(self._values))
            return f"{later(like, timedelta(minutes=rng.randrange(-60, 61, 5))):%H:%M}"
        with suppress(Unclear):
            own = number(value)
            drawn = self._numbers(is_negative=own < 0).draw(rng, own) if own else own
            return str(drawn) if isinstance(value, str) else drawn
        return re.sub("[1-9]", lambda _: str(rng.randint(1, 9)), value)

    def _numbers(self, *, is_negative: bool) -> _Numbers:
        if is_negative not in self._by_sign:
            numbers = map(number, filter(None, self._values))
            self._by_sign[is_negative] = _Numbers([each for each in numbers if (each < 0) == is_negative])
        return self._by_sign[is_negative]


class _Numbers:
    def __init__(self, peers: Sequence[float]) -> None:
        self._peers = sorted(peers)
        scale = 10 ** min(2, max(len(repr(each).partition(".")[2]) for each in peers))
        self._range = (min(peers), max(peers)) if len({*peers}) >= _FEWEST_FOR_A_RANGE else None
        is_telling = self._range or (len({*peers}) > 1 and len(peers) >= _NEAREST_PEERS)
        self._unit = (math.gcd(*(round(each * scale) for each in peers)) if is_telling else 1) / scale

    def draw(self, rng: Random, own: float) -> Any:
        """As round as its peers are, and within their range if there are enough to tell it.

        In a long list it stays among those of its size, so that no bus fare grows to a month's rent.
        """
        rank, near = bisect(self._peers, own), max(_NEAREST_PEERS, len(self._peers) // 4)
        centre, unit = rng.choice(self._peers[max(rank - near, 0) : rank + near]), self._unit
        reach = max(abs(centre) * _SPREAD, 0 if self._range else min(3, abs(centre) - unit))
        low, high = centre - reach, centre + reach
        if self._range:
            low, high = max(low, self._range[0]), min(high, self._range[1])
        return number(round(rng.uniform(low, high) / (unit or 1)) * unit)
