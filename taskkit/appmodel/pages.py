"""The screens of a crawl, each with a way to it that does nothing but walk."""

from __future__ import annotations

from contextlib import suppress

from taskkit.appmodel.bench import AppBench, Unsuitable
from taskkit.appmodel.crawl.record import Crawl, ScreenResult, Way
from taskkit.appmodel.crawl.walk import Walk
from taskkit.appmodel.lasting_changes import plainly_lasting

Pages = list[tuple[ScreenResult, Walk]]


async def pages_of(bench: AppBench, crawl: Crawl) -> Pages:
    """Those that an agent can reach; the nearest first."""
    pages = []
    for screen in crawl.screens:
        with suppress(Unsuitable):
            if screen.way:
                pages.append((screen, await _only_walking(bench, screen.way)))
    return sorted(pages, key=lambda pair: len(pair[1].hops))


async def _only_walking(bench: AppBench, way: Way) -> Walk:
    """With set-up in place of each step that switches something on, which no instruction asks for."""
    walk, prepare, steps = await bench.along(way), dict(way.prepare), []
    for hop, step in zip(walk.hops, way.steps, strict=True):
        changes = plainly_lasting(hop.sight.changes)
        flags = {c.path: True for c in changes if c.after is True and c.path.startswith(f"{bench.root}.")}
        if changes and len(flags) == len(changes) and not any("[" in path for path in flags):
            prepare |= bench.from_app(flags)
        else:
            steps.append(step)
    shorter = Way(prepare=prepare, steps=steps)
    arrives = shorter != way and (await bench.observer.see(shorter)).route == walk.sight.route
    return await bench.along(shorter) if arrives else walk
