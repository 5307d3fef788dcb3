"""What is left to try, and in which order. The budget has no say in the order."""

from __future__ import annotations

from collections import Counter, defaultdict
from collections.abc import Hashable
from dataclasses import dataclass, replace

from taskkit.appmodel.crawl.agenda import Agenda
from taskkit.appmodel.crawl.explore.pages import BACK, Offer, Page, key_offers
from taskkit.appmodel.crawl.record import RecordedStep

# Of controls that differ only in their data, this many are tried.
_LIKE_ROWS = 2
# A longer run of rows is a list and no menu, once this many of them have done the same.
_LONGEST_MENU = 8
_SAMPLE = 3


@dataclass(frozen=True)
class Spot:
    """A screen in one condition: after the `way` to it, and a `lead` of steps on it."""

    screen: str
    way: tuple[RecordedStep, ...]
    depth: float
    lead: tuple[RecordedStep, ...] = ()
    # The kind of the offer that filled its fields, if one did.
    filled: str = ""
    # What the lead has changed already.
    changed: frozenset[str] = frozenset()
    keyboard: bool = False

    @property
    def distance(self) -> tuple[float, int]:
        return self.depth, len(self.way) + len(self.lead)


@dataclass(frozen=True)
class Candidate:
    spot: Spot
    path: str
    offer: Offer
    # How many controls of its kind come before it on the page, and how many its group has.
    rank: int
    group_size: int

    @property
    def steps(self) -> list[RecordedStep]:
        return [*self.spot.lead, *self.offer.steps]

    @property
    def goes_back(self) -> bool:
        return self.offer.steps[-1].id == BACK

    @property
    def is_typing(self) -> bool:
        """Filling fields, or closing the keyboard afterwards."""
        return self.offer.fills or (self.goes_back and self.spot.keyboard)

    @property
    def group(self) -> tuple[str, str]:
        return self.spot.screen, self.offer.group


class Frontier:
    def __init__(self) -> None:
        self.agenda = Agenda(self._cost)
        self._seen: set[Hashable] = set()
        self._unnamed: set[Hashable] = set()
        self._tries_of_kind: Counter[str] = Counter()
        self._tries_on_screen: Counter[str] = Counter()
        self._results: defaultdict[tuple[str, str], list[Hashable]] = defaultdict(list)
        self._openers: set[str] = set()

    @property
    def untried(self) -> int:
        """Those that wait, and those that no step can name."""
        return len(self.agenda.waiting) + len(self._unnamed - self._seen)

    def add(self, spot: Spot, page: Page) -> None:
        """Queue what the page offers and its screen has not offered before."""
        sizes = Counter(offer.group for offer in page.offers)
        ranks: Counter[str] = Counter()
        for offer in [*page.offers, *(key_offers(page) if spot.filled else [])]:
            goes_back = offer.tag == BACK
            if offer.disabled or (offer.fills if spot.filled else goes_back):
                continue
            rank = ranks[offer.kind]
            key = (spot.screen, page.path, spot.filled, offer.kind, rank)
            if not offer.steps:
                self._unnamed.add((*key[:-1], 0))
                continue
            ranks[offer.kind] += 1
            candidate = Candidate(spot, page.path, offer, rank, sizes[offer.group])
            is_nearer = key in self.agenda.waiting and spot.distance < self.agenda.waiting[key].spot.distance
            is_new = rank < _LIKE_ROWS and key not in self._seen and not self._is_known_list(candidate)
            if is_new or is_nearer:
                self._seen.add(key)
                self.agenda.add(candidate, key)

    def add_reversed(self, fill: Candidate) -> None:
        """Queue a form's fields from the last to the first, once: typing into one may hide the next."""
        key = (fill.spot.screen, fill.path, "reversed", fill.offer.kind)
        if len(fill.offer.steps) > 1 and key not in self._seen:
            self._seen.add(key)
            self.agenda.add(
                replace(fill, offer=fill.offer.model_copy(update={"steps": fill.offer.steps[::-1]})), key
            )

    def learn(self, tried: Candidate, result: Hashable, *, opened: bool) -> None:
        """Note what a control did (None for nothing), and whether it `opened` a new screen."""
        self._tries_of_kind[tried.offer.kind] += 1
        self._tries_on_screen[tried.spot.screen] += 1
        self._results[tried.group].append(result)
        if opened:
            self._openers.add(tried.offer.kind)
        self.agenda.drop(self._is_known_list)

    def _is_known_list(self, candidate: Candidate) -> bool:
        results = self._results[candidate.group]
        is_uniform = len(results) >= _SAMPLE and len(set(results)) == 1 and results[0] is not None
        return candidate.group_size > _LONGEST_MENU and is_uniform

    def _cost(self, candidate: Candidate) -> float:
        """Breadth first, in steps from the entry, with what looks familiar put off by a few."""
        spot, offer = candidate.spot, candidate.offer
        cost = spot.depth + 2 * candidate.rank + offer.guess
        if offer.fills:
            return cost
        cost += 3 * (offer.kind in self._openers) + len(self._results[candidate.group]) / 8
        if not spot.filled:
            return cost + min(self._tries_of_kind[offer.kind], 4) + self._tries_on_screen[spot.screen] / 16
        # A filled form is finished soon, but a button is first tried without it: it may only open a screen.
        unfilled = (spot.screen, candidate.path, "", offer.kind, candidate.rank)
        return cost + 1.5 * (unfilled in self.agenda.waiting)
