"""The part of a crawl that a model is learnt from: screens, what they show, and what changes the state."""

from __future__ import annotations

from collections.abc import Callable

from taskkit.appmodel.bench import AppBench
from taskkit.appmodel.crawl.declared import DeclaredCrawl
from taskkit.appmodel.crawl.explore.explorer import DEFAULT_BUDGET, explore
from taskkit.appmodel.crawl.observer import Sight, patch_of
from taskkit.appmodel.crawl.record import Crawl, ShownValue
from taskkit.appmodel.crawl.shown import labels_showing, shown_values
from taskkit.appmodel.crawl.walker import Walker
from taskkit.state.leaves import leaves
from taskkit.state.merge import merge
from taskkit.state.paths import parse, render

Report = Callable[[str | None], None]


async def survey(bench: AppBench, report: Report, *, acts: bool = True, reads: bool = True) -> Crawl:
    """It draws on the crawl's own store, so nothing that `crawl` or an earlier run tried is tried again.

    Unlike in a crawl, the paths of shown values are from the root of the state.
    """
    observer, graph = bench.observer, bench.graph
    if graph and graph.actions():
        declared = DeclaredCrawl(Walker(observer, graph), report)
        crawl = Crawl(app=bench.app.id, entry=graph.entry, screens=await declared.screens())
        if acts:
            crawl.actions = await declared.actions()
            _add_undeclared(
                crawl, await explore(observer, graph, budget=DEFAULT_BUDGET, report=report, beyond=crawl)
            )
    else:
        crawl = await explore(observer, graph, budget=DEFAULT_BUDGET, report=report)
    state = await observer.app_state()
    changed = (parse(each.path)[:3] for action in crawl.actions for each in action.changes)
    stores = tuple(
        dict.fromkeys(f"{render(path)}." for path in changed if render(path).startswith("os.providers."))
    )
    for screen in crawl.screens if reads else ():
        report(f"values of {screen.id}")
        if screen.way:
            sight = await observer.see(screen.way)
            own = await shown_values(observer, screen.way, sight, merge(state, patch_of(screen.way)))
            screen.shows = [ShownValue(path=f"{bench.root}.{each.path}", label=each.label) for each in own]
            screen.shows += [
                each for each in _seen_of_the_stores(bench, sight) if each.path.startswith(stores)
            ]
    return crawl


def _add_undeclared(crawl: Crawl, explored: Crawl) -> None:
    reached = {each.id for each in crawl.screens if each.way}
    further = {each.id: each for each in explored.screens if each.id not in reached}
    crawl.screens = [*(each for each in crawl.screens if each.id not in further), *further.values()]
    crawl.actions += explored.actions


def _seen_of_the_stores(bench: AppBench, sight: Sight) -> list[ShownValue]:
    """The texts of the system's stores that are on the page. Fitting tells which are there by chance."""
    texts = {text for row in sight.rows for text in row if len(text) > 1}
    return [
        ShownValue(path=render(path), label=next(iter(labels_showing(sight.rows, value)), None))
        for path, value in leaves({"os": bench.state["os"]})
        if isinstance(value, str) and value in texts
    ]
