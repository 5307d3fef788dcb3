"""Time an app's graph from asking for the explorer's page to its being drawn, beside `dot` alone.

    python -m benchmarks.explorer PATH/TO/CHECKOUT [APP]

Each figure is a median. Every run has a new server and a browser with an empty cache. Exits with 1 if the
graph that the explorer opens on misses its target.
"""

from __future__ import annotations

import argparse
import os
import statistics
import subprocess
import sys
import tempfile
import time
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

from playwright.sync_api import Browser, sync_playwright

import taskkit
from benchmarks.targets import at_most
from taskkit.api.inspection.visual.graph_view import drawing_for
from taskkit.phone.arguments import ARGUMENTS
from taskkit.phone.chromium import find_chromium

TARGET = 2
RUNS = 7

# The second frame begins once the first, with the graph in it, has been painted.
WATCH = """
window.drawn = new Promise((resolve) => {
  new MutationObserver((_, observer) => {
    if (!document.querySelector(".picture .node")) return;
    observer.disconnect();
    requestAnimationFrame(() => requestAnimationFrame(() => resolve(performance.now())));
  }).observe(document, { childList: true, subtree: true });
});
"""


def dot_seconds(source: bytes) -> float:
    began = time.perf_counter()
    subprocess.run(["dot", "-Tsvg"], input=source, capture_output=True, check=True)
    return time.perf_counter() - began


@contextmanager
def explorer(checkout: Path, *app: str) -> Iterator[str]:
    command = [sys.executable, "-m", "taskkit", "-C", str(checkout), "explore", *app, "--no-open"]
    with subprocess.Popen(command, stdout=subprocess.PIPE, stderr=subprocess.DEVNULL, text=True) as server:
        try:
            assert server.stdout
            yield server.stdout.readline().strip().partition("#")[0]
        finally:
            server.terminate()


def page_seconds(browser: Browser, address: str, app: str) -> float:
    with browser.new_context(viewport={"width": 1366, "height": 768}) as context:
        page = context.new_page()
        page.route(lambda url: not url.startswith(address), lambda route: route.abort())
        page.add_init_script(WATCH)
        page.goto(f"{address}#/graph/{app}", wait_until="commit")
        return float(page.evaluate("drawn")) / 1000


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__.partition("\n")[0])
    parser.add_argument("checkout", type=Path)
    parser.add_argument("app", nargs="?", default="bilibili")
    arguments = parser.parse_args()
    checkout, app = arguments.checkout, arguments.app
    graph = taskkit.graph(app, workspace=checkout)
    sources = {
        "dot, on the picture that the explorer shows": drawing_for(graph, False, None).source().encode(),
        "dot, with no edge folded": taskkit.draw(app, format="dot", fold=False, workspace=checkout).content,
    }
    times: dict[str, list[float]] = {}
    with tempfile.TemporaryDirectory() as cache, sync_playwright() as playwright:
        os.environ["TASKKIT_CACHE_DIR"] = cache
        browser = playwright.chromium.launch(executable_path=find_chromium(), args=ARGUMENTS)
        for _ in range(RUNS):
            for name, source in sources.items():
                times.setdefault(name, []).append(dot_seconds(source))
            for name, opened in ((f"taskkit explore {app}", [app]), ("taskkit explore, then the app", [])):
                with explorer(checkout, *opened) as address:
                    times.setdefault(name, []).append(page_seconds(browser, address, app))
    medians = {name: statistics.median(seconds) for name, seconds in times.items()}
    shown, unfolded, opened_on, _ = medians.values()
    print(f"{app}: {len(graph.nodes)} screens, {len(graph.edges)} edges.")
    for name, seconds in medians.items():
        print(
            f"{name:45} {seconds:6.3f} s {seconds / shown:6.2f} x shown {seconds / unfolded:6.2f} x unfolded"
        )
    return int(
        not at_most(TARGET, "A graph on screen, times what dot takes for all its edges", opened_on / unfolded)
    )


if __name__ == "__main__":
    sys.exit(main())
