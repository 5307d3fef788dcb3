"""Telling what a step does from the traces that looking around leaves, such as a search history."""

from __future__ import annotations

from collections.abc import Iterable

from taskkit.base.names import words
from taskkit.state.diff import ORDER, RELATIVE_ORDER
from taskkit.state.paths import Key, Segment, parse, render

_TRACE_WORDS = {
    "history", "histories", "recent", "recents", "recently", "viewed", "visited", "visits", "footprint",
    "footprints", "unread", "seen", "draft", "drafts", "cache", "query", "search", "searches", "sort",
    "filter", "filters", "tab", "scroll", "queue", "updated", "ui",
}  # fmt: skip
POINTER_WORDS = {"current", "selected"}
"""They begin a key that says which record is open."""
_TRACE_BEGINNINGS = {"last", "active", *POINTER_WORDS}
_TRACE_KEYS = {"read", "isRead", "hasRead", "readAt", ORDER.name, RELATIVE_ORDER.name}
_SETTINGS_WORDS = {"settings", "setting", "preferences", "prefs", "privacy", "config"}


def is_trace(path: str) -> bool:
    return trace_root(path) is not None


def trace_root(path: str) -> str | None:
    """The part of a path from the root of the state that names a trace, if one does."""
    segments = parse(path)
    for position, segment in enumerate(segments):
        if position < 2 or not isinstance(segment, Key):
            continue
        said = words(segment.name)
        if _SETTINGS_WORDS & {*said}:
            return None
        if segment.name in _TRACE_KEYS:
            return render(segments[: position + 1])
        begins_like_one = bool(said) and said[0] in _TRACE_BEGINNINGS and said[1:] != ["name"]
        if begins_like_one or _TRACE_WORDS & {*said}:
            return render(segments[: position + 1])
    return None


def is_setting(segments: Iterable[Segment]) -> bool:
    """Whether a path lies among the user's settings or in their profile."""
    said = {word for segment in segments if isinstance(segment, Key) for word in words(segment.name)}
    return bool(said & {*_SETTINGS_WORDS, "user", "profile", "account"})
