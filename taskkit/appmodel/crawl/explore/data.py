"""Telling an app's data from its own words, so that a screen is the same whatever it shows."""

from __future__ import annotations

import re
from collections.abc import Mapping
from typing import Any
from urllib.parse import parse_qsl, unquote

PROBE_TEXT = "Probe"
ANY_DATA = "*"

_DIGITS = re.compile(r"\d+")
_ID_KEY = re.compile(r"(^|_)(id|uuid|key)s?$|[a-z](Id|ID)s?$")
# A number, a date, a counter or an encoded value, which "v2" and "step1" are not.
_MINTED = re.compile(r"^\d+\b|\d{3}|[-_]\d|[^\w-]")
# Shorter words turn up inside a longer text by chance.
_SHORTEST_EXCERPT = 8


def shows_data(masked: str) -> bool:
    """Whether masked words are a value, such as a name, an amount or a date, and no wording of the app's."""
    return bool(masked) and (masked.count("#") > 1 or not any(map(str.isalpha, masked)))


class AppData:
    """The texts and the record ids in an app's state and in the system's shared stores."""

    def __init__(self, state: Mapping[str, Any], app: str) -> None:
        self._ids: set[str] = set()
        self._texts: set[str] = set()
        pending: list[tuple[str, Any]] = [("", state["apps"].get(app)), ("", state["os"].get("providers"))]
        while pending:
            key, value = pending.pop()
            if isinstance(value, dict):
                # What an app keeps under `_temp`, such as the layout of its pages, is no data of the user's.
                pending += (pair for pair in value.items() if not pair[0].startswith("_"))
                self._ids.update(name for name in value if _DIGITS.search(name))
            elif isinstance(value, list):
                pending += ((key, item) for item in value)
            elif isinstance(value, str):
                (self._ids if _ID_KEY.search(key) else self._texts).add(" ".join(value.split()))
        self._all_text = "\n".join(self._texts)

    def mask(self, words: str) -> str:
        """The words with their numbers blanked, or `*` if they come from the data."""
        is_excerpt = len(words) >= _SHORTEST_EXCERPT and words.rstrip(".…") in self._all_text
        if words and (words in self._texts or is_excerpt or PROBE_TEXT in words):
            return ANY_DATA
        return _DIGITS.sub("#", words)

    def names_item(self, value: object) -> bool:
        """Whether a value in a route or a tag picks one item, rather than one part of the app."""
        text = str(value)
        return text in self._ids or PROBE_TEXT in text or bool(_MINTED.search(text))

    def generalise(self, route: str) -> tuple[str, dict[str, str]]:
        """A route's pattern, with `:id` for each item, and the query keys that name no item."""
        path, _, query = route.partition("?")
        parts, items = [], 0
        for position, part in enumerate(filter(None, map(unquote, path.split("/")))):
            # A first segment names a page, even where a record happens to have the same id.
            if self.names_item(part) and (position or not part.isalpha()):
                items += 1
                parts.append(":id" if items == 1 else f":id{items}")
            else:
                parts.append(part)
        search = {key: value for key, value in sorted(parse_qsl(query)) if self._is_setting(value)}
        return "/" + "/".join(parts), search

    def _is_setting(self, value: str) -> bool:
        return value in ("0", "1") or not self.names_item(value)
