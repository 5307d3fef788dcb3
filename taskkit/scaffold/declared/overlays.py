"""Which states lie over their page, as a menu or a dialog does. Only the keys of their query tell."""

from __future__ import annotations

from collections.abc import Mapping, Sequence

from taskkit.base.names import words
from taskkit.nav.model import Node

_WORDS = {"modal", "menu", "dialog", "picker", "panel", "sheet", "drawer", "popup", "confirm", "overlay"}


def is_overlay(search: Mapping[str, str]) -> bool:
    return any(_WORDS.intersection(words(key)) for key in search)


def page_under(state: Node, siblings: Sequence[Node]) -> Node | None:
    """The state of the same route that an overlay covers. Any other state, or a lone overlay, has none."""
    if not is_overlay(state.search):
        return None
    pages = [other for other in siblings if not is_overlay(other.search)]
    return max(
        pages,
        key=lambda page: (
            page.search.items() <= state.search.items(),
            len(page.search.items() & state.search.items()),
        ),
        default=None,
    )
