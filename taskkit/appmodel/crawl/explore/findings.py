"""The moves and actions that were found, each under an id and listed once."""

from __future__ import annotations

import json
import re
from collections.abc import Sequence

from taskkit.appmodel.crawl.explore.frontier import Candidate
from taskkit.appmodel.crawl.explore.names import screen_name, unused, word_for
from taskkit.appmodel.crawl.explore.pages import BACK, ENTER
from taskkit.appmodel.crawl.record import ActionResult, EdgeResult, RecordedStep, StateChange, Way
from taskkit.state.paths import Added, Filter, Index, Key, Removed, parse

_WORDY_KEY = re.compile(r"[A-Za-z_]*(\d{1,2}[A-Za-z_]{3,})?")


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
        key = (source, offer.tag or offer.kind, target)
        if known := self._edges.get(key):
            if len(tried.steps) < len(known.steps):
                known.steps, known.way = tried.steps, _way(tried)
            return
        self._edges[key] = EdgeResult(
            source=source,
            target=target,
            id=offer.tag or self._new_id(source, screen_name(target), "open"),
            status="worked",
            label=offer.label,
            steps=tried.steps,
            way=_way(tried),
        )

    def add_action(self, tried: Candidate, changes: list[StateChange]) -> None:
        node, offer = tried.spot.screen, tried.offer
        own = [change for change in changes if not changed_places([change]) <= tried.spot.changed]
        if tried.spot.changed and not _typing_stored(tried.steps, own):
            # The typing was saved by itself, and this control has nothing to do with it.
            return
        main = min(own, key=lambda c: (_effect(c) not in ("create", "delete"), _is_clock(c)))
        tag = offer.tag if offer.is_action else None
        if offer.fills and len(offer.steps) == 1 and not offer.steps[0].id.startswith("system."):
            tag = offer.steps[0].id
        # Untagged controls of a screen that change the same things, such as like rows, are one action.
        key = (node, tag or changed_places(changes))
        known = self._actions.get(key)
        if known and _worth(known.steps, known.changes) >= _worth(tried.steps, changes):
            return
        self._actions[key] = ActionResult(
            id=known.id if known else tag or self._new_id(node, _subject(main), _effect(main)),
            node=node,
            status="worked",
            label=offer.label,
            behavior=_behavior(tried, changes, _effect(main)),
            steps=tried.steps,
            way=_way(tried),
            changes=changes,
        )

    def add_crash(self, tried: Candidate, cause: str) -> None:
        node, offer = tried.spot.screen, tried.offer
        if (key := (node, offer.kind, "crashed")) not in self._actions:
            self._actions[key] = ActionResult(
                id=offer.tag or self._new_id(node, offer.word, "use"),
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
    return word_for(next((key for key in reversed(keys) if _WORDY_KEY.fullmatch(key)), keys[-1]))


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


def _behavior(tried: Candidate, changes: Sequence[StateChange], effect: str) -> str:
    if effect == "create":
        return "submit"
    if tried.offer.fills:
        return "input"
    if _typing_stored(tried.steps, changes):
        return "submit"
    return {"toggle": "toggle", "set": "modify"}.get(effect, "other")


def _worth(steps: Sequence[RecordedStep], changes: Sequence[StateChange]) -> tuple[int, bool, int]:
    """The best way to do a thing stores what was typed, ends on a control and not a key, and is short."""
    return _typing_stored(steps, changes), steps[-1].id not in (BACK, ENTER), -len(steps)


def _typing_stored(steps: Sequence[RecordedStep], changes: Sequence[StateChange]) -> int:
    """How many of the typed values turn up in the changes."""
    stored = json.dumps([change.after for change in changes], ensure_ascii=False)
    typed = (str(step.params["value"]) for step in steps if "value" in step.params)
    return sum(bool(re.search(rf"(?<!\d){re.escape(text)}(?!\d)", stored)) for text in typed)
