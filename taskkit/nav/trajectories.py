"""Ways to named screens or actions, and to every action of an app."""

from __future__ import annotations

from collections.abc import Collection, Iterator, Sequence
from dataclasses import dataclass
from functools import partial
from itertools import takewhile
from typing import Any

from taskkit.base.errors import TaskkitError
from taskkit.nav.declaration import Action
from taskkit.nav.itinerary import Itineraries
from taskkit.nav.loopless import SimplePaths, TooManyToCountError, shortest_first
from taskkit.nav.model import NavGraph, Node
from taskkit.nav.paths import ShortestPaths, Steps
from taskkit.nav.screen_steps import Moves, step_to_json
from taskkit.nav.selection import Listing, Selection
from taskkit.nav.targets import Target, remembered_screens, start_screens, target_named, why_unreachable


@dataclass(frozen=True)
class Stop:
    """A path meets `target` on the screen `node`, once it has taken `after` steps."""

    target: str
    after: int
    node: str
    action: Action | None

    def to_json(self) -> dict[str, Any]:
        return {**vars(self), "action": self.action.id if self.action else None}


@dataclass(frozen=True)
class Trajectories:
    """Ways from `start` through `targets`. The shortest takes `length` steps and ends on `node`.

    There are `count`, or None if they were not counted; `truncated` says that `paths` leaves some out.
    `action`, if any, is what to do on arrival. It is no step of a path, and `length` leaves it out.
    """

    app: str
    start: str
    node: Node
    action: Action | None
    length: int
    targets: tuple[Target, ...]
    listing: Listing

    @property
    def count(self) -> int | None:
        return self.listing.count

    @property
    def truncated(self) -> bool:
        return self.listing.truncated

    @property
    def paths(self) -> tuple[Steps, ...]:
        return self.listing.held

    def __iter__(self) -> Iterator[Steps]:
        """The same as `paths`, but one at a time, however many there are."""
        return self.listing.stream()

    @property
    def steps(self) -> Steps:
        """The first of the paths."""
        for path in self:
            return path
        raise TaskkitError("no path is listed", remedy="Give a limit of 1 or more.")

    def stops(self, path: Steps) -> list[Stop]:
        """Where one of the paths meets each target."""
        stops: list[Stop] = []
        for after, screen in enumerate([self.start, *(edge.target for edge in path)]):
            while len(stops) < len(self.targets) and screen in (target := self.targets[len(stops)]).screens:
                stops.append(Stop(target.name, after, screen, target.screens[screen]))
        return stops

    def to_json(self) -> dict[str, Any]:
        return {**self._summary(), "paths": [list(map(step_to_json, path)) for path in self.paths]}

    def path_to_json(self, path: Steps) -> dict[str, Any]:
        """One of the paths, with its own `node` and `length`."""
        stops = self.stops(path)
        return {
            **self._summary(),
            "node": stops[-1].node,
            "length": len(path),
            "steps": list(map(step_to_json, path)),
            "stops": [stop.to_json() for stop in stops],
        }

    def json_lines(self) -> Iterator[dict[str, Any]]:
        """An object for each path. Where they are only counted, one whose `steps` is null."""
        if self.listing.listed == 0:
            yield {**self._summary(), "steps": None, "stops": None}
        yield from map(self.path_to_json, self)

    def _summary(self) -> dict[str, Any]:
        return {
            "app": self.app,
            "start": self.start,
            "node": self.node.id,
            "action": self.action.id if self.action else None,
            "length": self.length,
            "count": self.count,
            "truncated": self.truncated,
        }


def to_every_action(
    graph: NavGraph, selection: Selection | None, *, start: str | None = None, deep_links: bool = False
) -> Iterator[Trajectories]:
    """A row for each action on each screen within reach, nearest first; by default with all tied paths.

    With `deep_links`, a screen that is out of reach is approached from the nearest screen that a link opens.
    """
    selection = selection or Selection()
    moves = Moves(graph, prior_visits=False)
    searches = [ShortestPaths(graph, screen) for screen in start_screens(graph, start, deep_links)]
    offers = [
        (*found, node, action)
        for node, action in graph.actions()
        if (found := _nearest(searches, [node.id], selection.max_depth))
    ]
    listings: dict[str, Listing] = {}
    for length, search, screen, node, action in sorted(offers, key=lambda offer: (offer[0], offer[4].id)):
        if screen not in listings:
            listings[screen] = _listing(moves, search, [screen], selection)
        target = Target(action.id, {screen: action})
        yield Trajectories(graph.app, search.start, node, action, length, (target,), listings[screen])


def to_targets(
    graph: NavGraph,
    names: Sequence[str],
    selection: Selection,
    *,
    start: str | None = None,
    deep_links: bool = False,
    back: bool = True,
) -> Trajectories:
    """The ways to a screen, a route or an action, or through several in the order given."""
    starts = start_screens(graph, start, deep_links)
    targets = tuple(target_named(graph, name) for name in names)
    if len(targets) > 1:
        return _through(graph, starts, targets, selection, back)
    [target] = targets
    searches = [ShortestPaths(graph, screen) for screen in starts]
    found = _nearest(searches, target.screens, selection.max_depth)
    if not found:
        raise _out_of_reach(graph, searches, target, selection.max_depth)
    length, search, screen = found
    goals = [screen] if selection.ties_only else target.screens
    listing = _listing(Moves(graph, prior_visits=False), search, goals, selection)
    action = target.screens[screen]
    return Trajectories(graph.app, search.start, graph.node(screen), action, length, targets, listing)


def _nearest(
    searches: Sequence[ShortestPaths], screens: Collection[str], max_depth: int | None
) -> tuple[int, ShortestPaths, str] | None:
    """The nearest of `screens` in the first search, or failing that in any other."""
    for group in (searches[:1], searches[1:]):
        found = [
            (length, search, screen)
            for search in group
            for screen in screens
            if (length := search.distance(screen)) is not None and (max_depth is None or length <= max_depth)
        ]
        if found:
            return min(found, key=lambda item: item[0])
    return None


def _listing(moves: Moves, search: ShortestPaths, goals: Collection[str], selection: Selection) -> Listing:
    if selection.ties_only:
        [screen] = goals
        return selection.of_numbered(search.count(screen), partial(search.path_at, screen))
    ordered = partial(shortest_first, moves, search.start, goals)
    if (depth := selection.max_depth) is None:
        return selection.of_ordered(ordered)
    try:
        simple = SimplePaths(moves, search.start, goals, depth)
    except TooManyToCountError:
        if selection.sample:
            raise TaskkitError(
                f"the paths of up to {depth} steps are too many to count, so they cannot be sampled evenly",
                remedy="Lower --max-depth.",
            ) from None
        return selection.of_ordered(lambda: takewhile(lambda path: len(path) <= depth, ordered()))
    return selection.of_numbered(simple.count, simple.path_at)


def _through(
    graph: NavGraph, starts: Sequence[str], targets: tuple[Target, ...], selection: Selection, back: bool
) -> Trajectories:
    if not selection.ties_only:
        raise TaskkitError(
            "a walk through several targets may repeat a screen, so -k and --max-depth do not apply",
            remedy="Give one target, or list the tied shortest walks with --limit.",
        )
    goals = [target.screens for target in targets]
    search = partial(
        Itineraries,
        Moves(graph, prior_visits=True),
        goals=goals,
        remembered=remembered_screens(graph),
        back=back,
    )
    tried = {starts[0]: search(starts[0])}
    if not tried[starts[0]].count:
        tried |= {screen: search(screen) for screen in starts[1:]}
    start, walks = min(tried.items(), key=lambda item: (-item[1].goals_met, item[1].length))
    if not walks.count:
        missed = targets[walks.goals_met]
        if not _nearest(searches := [ShortestPaths(graph, start)], missed.screens, None):
            raise _out_of_reach(graph, searches, missed, None)
        why = "a `replace` took the way there off the Back stack" if back else "Back is not allowed"
        raise TaskkitError(
            f"{missed.name} cannot be reached after {targets[walks.goals_met - 1].name} in {graph.app}",
            remedy=f"No transition leads on to it, and {why}. Try another order.",
        )
    screen = path[-1].target if (path := walks.path_at(0)) else start
    listing = selection.of_numbered(walks.count, walks.path_at)
    action = targets[-1].screens[screen]
    return Trajectories(graph.app, start, graph.node(screen), action, walks.length, targets, listing)


def _out_of_reach(
    graph: NavGraph, searches: Sequence[ShortestPaths], target: Target, max_depth: int | None
) -> TaskkitError:
    message = f"{target.name} cannot be reached from {searches[0].start} in {graph.app}"
    if found := _nearest(searches, target.screens, None):
        return TaskkitError(f"{message} within {max_depth} steps", remedy=f"It takes {found[0]}.")
    remedy = why_unreachable(graph, target.screens)
    if any(graph.node(screen).entry_kind in ("deepLink", "both") for screen in target.screens):
        remedy += " A link opens it: see --deep-links."
    return TaskkitError(message, remedy=remedy)
