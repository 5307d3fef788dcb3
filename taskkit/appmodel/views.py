"""The pages that show an app's values, and what only walking to them changes."""

from __future__ import annotations

import re
from collections.abc import Iterator, Sequence
from contextlib import suppress

from taskkit.appmodel.bench import AppBench, Unsuitable, opens_page
from taskkit.appmodel.calls import BadArgument, choices_of, id_of
from taskkit.appmodel.crawl.explore.names import screen_name, unused
from taskkit.appmodel.crawl.record import ScreenResult
from taskkit.appmodel.crawl.walk import Walk
from taskkit.appmodel.effect_templates import path_template
from taskkit.appmodel.format import FirstPage, Operation, Shown, View
from taskkit.appmodel.records import Chosen
from taskkit.appmodel.traces import is_trace
from taskkit.base.names import snake
from taskkit.base.templates import constant, escape
from taskkit.state.paths import Filter, parse

# A longer text around a value is a sentence that mentions it.
_LONGEST_SPELLING = 12
# Of 1000. The driver's `findTabs` runs in the page, and has the same bound.
_TAB_BAR_TOP = 850
_MOST_TABS = 6


def views_of(bench: AppBench, pages: Sequence[tuple[ScreenResult, Walk]]) -> list[View]:
    views: dict[str, View] = {}
    for screen, walk in (pair for pair in pages if pair[0].shows):
        parts = (part for shown in screen.shows for part in parse(shown.path)[2:])
        ids = {part.value if isinstance(part, Filter) else getattr(part, "name", "") for part in parts}
        chosen = Chosen(bench, walk, ids)
        start = constant(bench.from_root(walk.prepare))
        call = bench.call(Operation.model_construct(name="view", arguments=chosen.arguments, start=start))
        shows: dict[str, Shown] = {}
        for shown in screen.shows:
            path = any_record(bench, path_template(call, shown.path))
            spelt = _spelt(call.world.read(shown.path), walk)
            own = shows.setdefault(
                path, Shown(path=path, label=None if "*" in path else shown.label, spelt=spelt)
            )
            # Words that differ from record to record are another of its fields.
            own.spelt = spelt if own.spelt == spelt else None
        view = View(
            name=unused(snake(screen_name(screen.id), "page"), views),
            screen=screen.id,
            arguments=chosen.arguments,
            start=start,
            steps=chosen.steps,
            shows=list(shows.values()),
        )
        # A dialog shows what the page beneath it does.
        if not any(all(each in other.shows for each in view.shows) for other in views.values()):
            views[view.name] = view
    return list(views.values())


async def first_page_of(bench: AppBench) -> FirstPage:
    """Its tab is the one at the bottom that leaves the page as it is."""
    start = await bench.walk([])
    low = (each for each in start.sight.usable if each.point and each.point[1] > _TAB_BAR_TOP and each.step)
    for control in sorted(low, key=lambda each: (-(each.box.y + each.box.height), each.box.x))[:_MOST_TABS]:
        assert control.step is not None
        with suppress(Unsuitable):
            tapped = await bench.onward(start, control.step)
            words = next((each for each in control.lines if not each.isdecimal()), None)
            if words and (tapped.sight.route, tapped.sight.rows) == (start.sight.route, start.sight.rows):
                return FirstPage(route=start.sight.route or "/", tab=words)
    return FirstPage(route=start.sight.route or "/")


async def changed_by_looking(
    bench: AppBench, pages: Sequence[tuple[ScreenResult, Walk]], views: Sequence[View]
) -> list[str]:
    """What the steps change that only open a page, also for a record that is unread or the like."""
    walks = [walk for _, walk in pages]
    for view in (each for each in views if [a.type for a in each.arguments] == ["record"] and not each.start):
        way = Operation.model_construct(name=view.name, arguments=view.arguments, steps=view.steps)
        (argument,), example = view.arguments, bench.call(way).values[view.arguments[0].name]
        traces = [key for key in example if key.isidentifier() and is_trace(f"{bench.root}.{key}")]
        others = choices_of(way, argument, {}, bench.world)
        for other in [each for each in others if any(each.get(key) and not example[key] for key in traces)][
            :1
        ]:
            with suppress(Unsuitable, BadArgument):
                walks.append(await bench.walk(bench.call(way, {argument.name: id_of(other)}).steps()))
    return [path for walk in walks for path in _changed_on_the_way(walk)]


def _changed_on_the_way(walk: Walk) -> Iterator[str]:
    """A step that leaves a form may have saved it."""
    for at, hop in enumerate(walk.hops):
        if hop.move[0].typed is not None:
            break
        if opens_page(hop) and all(hop.node != each.node for each in (walk.start, *walk.hops[:at])):
            yield from (change.path for change in hop.sight.changes)


def any_record(bench: AppBench, template: str) -> str:
    """The path with a star for each record that no argument chooses."""
    path = re.sub(r"\[[^]{]*]", "[*]", template)
    for collection in bench.world.collections.values():
        table = re.escape(collection.path.removesuffix(".*"))
        path = re.sub(rf"^({table})\.[^.\[{{*]+", r"\1.*", path)
    return path


def _spelt(value: object, page: Walk) -> str | None:
    own = f"{value:g}" if isinstance(value, float) else str(value)
    pattern = re.escape(own) if isinstance(value, str) else rf"(?<![\d.]){re.escape(own)}(\.?0*)(?![\d.])"
    found = (match for text in page.texts if (match := re.search(pattern, text)))
    match = min(found, key=lambda each: len(each.string), default=None)
    if match is None or not 0 < len(match.string) - len(match[0]) <= _LONGEST_SPELLING:
        return None
    spelt = f"{escape(match.string[: match.start()])}{{}}{escape(match.string[match.end() :])}"
    return None if any(map(str.isdigit, spelt)) else spelt
