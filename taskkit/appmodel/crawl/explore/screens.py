"""Which screen a page is: by its route, and then by its title and controls."""

from __future__ import annotations

from dataclasses import dataclass

from taskkit.appmodel.crawl.explore.names import unused, word_for
from taskkit.appmodel.crawl.explore.pages import Page
from taskkit.nav.model import NavGraph, Node
from taskkit.nav.routes import screens_at

# The made-up query key of a dialog, sheet or tab that leaves the route as it is.
LOOK = "look"

# The share of their controls that two pages of one screen have in common.
_ALIKE = 0.6
_ALIKE_AFTER_A_CHANGE = 0.4


@dataclass(frozen=True)
class Screen:
    id: str
    description: str
    place: Node
    first_page: Page


class Screens:
    """The screens found so far."""

    def __init__(self, graph: NavGraph | None) -> None:
        self._graph = graph
        self._found: dict[str, Screen] = {}

    def recognise(self, page: Page, *, changed: bool, typed_on: str | None = None) -> Screen | None:
        """The known screen that a page is. After the state has `changed`, it may look less like itself."""
        place = self._place(page)
        if typed_on and self._found[typed_on].place.id == place.id:
            return self._found[typed_on]
        best, best_score = None, _ALIKE_AFTER_A_CHANGE if changed else _ALIKE
        for screen in reversed(self._found.values()):
            known = screen.first_page
            if screen.place.id != place.id:
                continue
            score = _overlap(known.features, page.features)
            if known.title == page.title:
                score += 0.1
            elif known.title and page.title and not changed:
                continue
            if score >= best_score:
                best, best_score = screen, score
        return best

    def add(self, page: Page, opened_by: str) -> Screen:
        """A new screen. If its route is taken, its title or the word of its opener names its look."""
        place = self._place(page)
        screen = Screen(place.id, place.description or page.title, place, page)
        if place.id in self._found:
            looks = [look for other in self._found if (look := _look_of(other, place))]
            name = word_for(page.title) if page.title.isascii() and page.title else opened_by
            screen = Screen(_id(place, {LOOK: unused(name, looks)}), page.title, place, page)
        self._found[screen.id] = screen
        return screen

    def _place(self, page: Page) -> Node:
        if self._graph and (declared := screens_at(self._graph, page.route)):
            return declared[0]
        return Node(_id(Node("", page.path), page.search), page.path, page.search)


def _id(place: Node, more: dict[str, str]) -> str:
    """The id that a declaration would give this state."""
    pairs = [f"{key}={value}" for key, value in (place.search | more).items()]
    pairs += [f"{key}=:{key}" for key in sorted(place.query_params)]
    return f"{place.route_path}?{'&'.join(pairs)}" if pairs else place.route_path


def _look_of(screen_id: str, place: Node) -> str:
    look = screen_id.partition(f"{LOOK}=")[2].partition("&")[0]
    return look if _id(place, {LOOK: look}) == screen_id else ""


def _overlap(one: list[str], other: list[str]) -> float:
    both = {*one, *other}
    return len(set(one) & set(other)) / len(both) if both else 1.0
