"""The places in the state that an answer depends on, found by changing them."""

from __future__ import annotations

from collections import Counter
from collections.abc import Awaitable, Callable, Iterator, Sequence
from dataclasses import dataclass, replace
from typing import Any

from taskkit.base.timestamps import ticks_per_second
from taskkit.proof.answers import unrelated
from taskkit.proof.effects import names_an_id
from taskkit.proof.spellings import NUMBER, is_distinctive, spells
from taskkit.runtime.places import IDENTITY_KEYS
from taskkit.state.edits import GONE, Address, locate, path_of, rewritten, scalars, value_at
from taskkit.state.paths import parse
from taskkit.workspace.adapters import Snapshot

Reckon = Callable[[Snapshot, Snapshot], Awaitable[list[str]]]
"""The answers for a start and an end, or none if the task breaks on them."""
Others = Callable[[Address, Any], list[Any]]
"""What to try at an address in place of its value."""
Place = tuple[Address, Address, Any]
"""Where a value is at the start and at the end, and that value."""

MAX_PLACES = 400
_MARK = "Qz"
_NAME_KEYS = ("name", "title", "label", "displayName", "nickname")


@dataclass(frozen=True)
class Source:
    """With `other` at the address in place of `value`, the answers at `positions` differ."""

    address: Address
    value: Any
    other: Any
    positions: frozenset[int]

    def record(self, state: Any) -> Any:
        """What holds the value, or the value itself if that is a whole item."""
        return self.value if self.other is GONE else value_at(state, self.address[:-1])

    def patch(self, state: dict[str, Any]) -> dict[str, Any]:
        """For `set_state`, which replaces a list as a whole."""
        depth = next((at for at, part in enumerate(self.address) if isinstance(part, int)), len(self.address))
        patch = value_at(rewritten(state, self.address, self.other), self.address[:depth])
        for key in reversed(self.address[:depth]):
            patch = {key: patch}
        return dict(patch)


async def sources_of(
    reckon: Reckon, start: Snapshot, end: Snapshot, apps: Sequence[str], others: Others
) -> list[Source]:
    """Of those that the steps left alone."""
    answers, places = await places_read(reckon, start, end, apps)
    found = []
    for address, later, value in places:
        for other in others(address, value):
            new = await reckon(
                replace(start, state=rewritten(start.state, address, other)),
                replace(end, state=rewritten(end.state, later, other)),
            )
            if not (answers and new) or len(new) != len(answers) or new == answers:
                continue
            if not str(other).endswith(_MARK) or any(_MARK in answer for answer in new):
                positions = frozenset(at for at, answer in enumerate(answers) if new[at] != answer)
                found.append(Source(address, value, other, positions))
                break
    return found


async def places_read(
    reckon: Reckon, start: Snapshot, end: Snapshot, apps: Sequence[str]
) -> tuple[list[str], list[Place]]:
    """The answers, and what was read to work them out."""
    roots: list[Address] = [*(("apps", app) for app in apps), ("os", "providers")]
    reads: dict[Address, None] = {}
    answers = await reckon(watched(start, roots, reads), watched(end, roots, reads))
    return answers, _most_telling([*_places(start, end, list(reads))]) if answers else []


def _most_telling(places: Sequence[Place]) -> list[Place]:
    """To look a record up, a judge reads every name of a catalogue, and other fields only of that one."""
    kinds = [tuple(part for part in address if isinstance(part, str)) for address, *_ in places]
    counts = Counter(kinds)
    rarest_first = sorted(range(len(places)), key=lambda at: counts[kinds[at]])
    return [places[at] for at in sorted(rarest_first[:MAX_PLACES])]


def _places(start: Snapshot, end: Snapshot, reads: Sequence[Address]) -> Iterator[Place]:
    """The values that were read, and the items of lists."""
    for address in reads:
        held = _held(start.state, address)
        for place in [(*address, at) for at in range(len(held))] if isinstance(held, list) else [address]:
            value = _held(start.state, place)
            if value is GONE or (isinstance(value, dict) and not isinstance(place[-1], int)):
                continue
            has_moved = value != _held(end.state, place)
            later = locate(end.state, parse(path_of(start.state, place))) if has_moved else place
            if later and value == _held(end.state, later):
                yield place, later, value


def _held(state: Any, address: Address) -> Any:
    try:
        return value_at(state, address)
    except (IndexError, TypeError):
        return GONE


def name_in(record: Any) -> str:
    names = (record.get(key) for key in _NAME_KEYS if isinstance(record, dict))
    return next((each for each in names if isinstance(each, str)), "")


def names_of(state: Any, source: Source) -> list[str]:
    """The texts by which a page may show the record of a value."""
    record = source.record(state)
    fields = record.items() if isinstance(record, dict) else ()
    return [
        text
        for key, text in fields
        if isinstance(text, str) and is_distinctive(text) and not names_an_id((key,))
    ]


def renaming(state: Any, source: Source) -> Source:
    """Changes what the record of a value is called, also where its app keeps a copy of that name.

    Only a page that draws on the state shows that.
    """
    names, root = names_of(state, source), source.address[: 3 if source.address[0] == "os" else 2]
    renamed = held = value_at(state, root)
    for address, value in scalars(held):
        renamed = rewritten(renamed, address, unrelated(value)) if value in names else renamed
    return replace(source, address=root, value=held, other=renamed)


def marked(said: str) -> Others:
    """Finds the texts that an answer copies. One that is `said` in the instruction is a key, not a source."""
    return lambda _, value: _others(value, said)


def plausible(state: dict[str, Any], said: str) -> Others:
    """Finds all that a goal turns on, a switch or a filter's field too. No page shows an id."""

    def others(address: Address, value: Any) -> list[Any]:
        if isinstance(value, bool):
            return [not value]
        if not isinstance(value, dict) and (names_an_id(address) or str(address[-1]).endswith(IDENTITY_KEYS)):
            return []
        if not isinstance(value, str) or NUMBER.fullmatch(value):
            return _others(value, said)
        depth = max((at for at, part in enumerate(address) if isinstance(part, int)), default=0)
        records = scalars(value_at(state, address[:depth])) if depth else ()
        held = [str(own) for place, own in records if place[1:] == address[depth + 1 :]]
        # Giving a record the name of the one that is asked about would only make a namesake.
        are_names = address[-1] in _NAME_KEYS and len({*held}) == len(held)
        peers = sorted(each for each in {*held} - {value} if not (are_names and spells(said, each)))
        is_a_key = spells(said, value) and address[-1] in _NAME_KEYS
        return [] if is_a_key or not value else [*dict.fromkeys([*peers[:1], *peers[-1:], unrelated(value)])]

    return others


def _others(value: Any, said: str) -> list[Any]:
    if isinstance(value, dict):
        return [GONE]
    if isinstance(value, bool) or not isinstance(value, str | int | float) or value == "":
        return []
    if not NUMBER.fullmatch(str(value)):
        return [] if spells(said, value) else [f"{value}{_MARK}"]
    number = float(value) if "." in str(value) else int(value)
    if scale := ticks_per_second(number):
        shift = 4020 * scale
        return [type(value)(number + shift), type(value)(number - shift)]
    # The double is still a whole number of hours, or of whatever else the judge insists on.
    return [type(value)(each) for each in (round(number * 3 + 7, 6), number // 3 - 1, number * 2)]


class _Watched(dict[str, Any]):
    """A dict that notes which of its keys are read."""

    address: Address
    reads: dict[Address, None]

    def __getitem__(self, key: str) -> Any:
        value = super().__getitem__(key)
        self.reads[(*self.address, key)] = None
        return value

    def get(self, key: str, default: Any = None) -> Any:
        return self[key] if key in self else default  # noqa: SIM401

    def __iter__(self) -> Iterator[str]:
        """Being overridden makes `dict(self)` go through `__getitem__`."""
        return super().__iter__()

    def __deepcopy__(self, _: object) -> _Watched:
        copy: _Watched = _watching(dict(self.items()), self.address, self.reads)
        return copy


def watched(snapshot: Snapshot, roots: Sequence[Address], reads: dict[Address, None]) -> Snapshot:
    state = snapshot.state
    for root in roots:
        if section := value_at(state, root):
            state = rewritten(state, root, _watching(section, root, reads))
    return replace(snapshot, state=state)


def _watching(node: Any, address: Address, reads: dict[Address, None]) -> Any:
    if isinstance(node, list):
        return [_watching(item, (*address, at), reads) for at, item in enumerate(node)]
    if not isinstance(node, dict):
        return node
    own = _Watched({key: _watching(value, (*address, key), reads) for key, value in node.items()})
    own.address, own.reads = address, reads
    return own
