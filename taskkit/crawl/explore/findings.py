"""The moves and actions that were found, each under an id and listed once."""

from __future__ import annotations

import json
from collections.abc import Sequence

from taskkit.crawl.explore.data import PROBE_TEXT
from taskkit.crawl.explore.frontier import Candidate
from taskkit.crawl.explore.names import screen_name, unused, word_for
from taskkit.crawl.record import ActionResult, EdgeResult, StateChange, Way
from taskkit.state.paths import Added, Filter, Index, Key, Removed, parse


def changed_places(changes: Sequence[StateChange]) -> frozenset[str]:
    """Where the state changed, whichever record it was."""
    return frozenset(f"{_effect(change)} {'.'.join(_keys(change))}" for change in changes)


class Findings:
    def __init__(self) -> None:
        self._edges: dict[tuple[str, str, str], EdgeResult] = {}
        self._actions: dict[tuple[object, ...], ActionResult] = {}
        self._ids: set[str] = set()

    @property
    def edges(self) -> list[EdgeResult]:
        return list(self._edges.values())

    @property
    def actions(self) -> list[ActionResult]:
        return list(self._actions.values())

    def add_move(self, tried: Candidate, target: str) -> None:
        source, offer = tried.spot.screen, tried.offer
        key = (source, offer.tag.id if offer.tag else offer.kind, target)
        if known := self._edges.get(key):
            if len(tried.steps) < len(known.steps):
                known.steps, known.way = tried.steps, _way(tried)
            return
        self._edges[key] = EdgeResult(
            source=source,
            target=target,
            id=offer.tag.id if offer.tag else self._new_id(source, screen_name(target), "open"),
            status="worked",
            label=offer.label,
            steps=tried.steps,
            way=_way(tried),
        )

    def add_action(self, tried: Candidate, changes: list[StateChange]) -> None:
        node, offer = tried.spot.screen, tried.offer
        main = min(
            changes, key=lambda change: (_effect(change) not in ("create", "delete"), _is_clock(change))
        )
        effect = _effect(main)
        tag = offer.tag.id if offer.tag and offer.tag.kind == "action" else None
        if offer.fills and len(offer.steps) == 1 and not offer.steps[0].id.startswith("system."):
            tag = offer.steps[0].id
        key = (node, tag) if tag else (node, offer.kind, effect)
        known = self._actions.get(key)
        # Of two ways to use one control, the one that stores what was typed tells more.
        if known and (_stores_probe(known.changes) or not _stores_probe(changes)):
            return
        if offer.fills:
            behavior = "input"
        elif tried.spot.filled or effect == "create":
            behavior = "submit"
        else:
            behavior = {"toggle": "toggle", "set": "modify"}.get(effect, "other")
        self._actions[key] = ActionResult(
            id=known.id if known else tag or self._new_id(node, _subject(main), effect),
            node=node,
            status="worked",
            label=offer.label,
            behavior=behavior,
            steps=tried.steps,
            way=_way(tried),
            changes=changes,
        )

    def add_crash(self, tried: Candidate, cause: str) -> None:
        node, offer = tried.spot.screen, tried.offer
        if (key := (node, offer.kind, "crashed")) not in self._actions:
            self._actions[key] = ActionResult(
                id=offer.tag.id if offer.tag else self._new_id(node, offer.word, "use"),
                node=node,
                status="crashed",
                cause=cause,
                label=offer.label,
                steps=tried.steps,
                way=_way(tried),
            )

    def _new_id(self, screen: str, subject: str, verb: str) -> str:
        name = unused(f"{screen_name(screen)}.{subject}.{verb}", self._ids)
        self._ids.add(name)
        return name


def _way(tried: Candidate) -> Way:
    return Way(steps=list(tried.spot.way))


def _keys(change: StateChange) -> list[str]:
    return [segment.name for segment in parse(change.path) if isinstance(segment, Key)]


def _subject(change: StateChange) -> str:
    """The last key that is a word, and not some record's id."""
    keys = _keys(change)
    return word_for(next((key for key in reversed(keys) if key.replace("_", "").isalpha()), keys[-1]))


def _effect(change: StateChange) -> str:
    is_item = isinstance(parse(change.path)[-1], Filter | Index | Added | Removed)
    if change.before is None and (is_item or isinstance(change.after, dict)):
        return "create"
    if change.after is None and (is_item or isinstance(change.before, dict)):
        return "delete"
    return "toggle" if isinstance(change.after, bool) else "set"


def _is_clock(change: StateChange) -> bool:
    """A time in milliseconds is stamped on most changes, and says nothing of what they are."""
    return isinstance(change.before, int) and change.before > 10**12


def _stores_probe(changes: Sequence[StateChange]) -> bool:
    return any(PROBE_TEXT in json.dumps(change.after) for change in changes)
