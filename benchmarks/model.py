"""Time learning an app's model beside crawling the app and surveying it, each from an empty cache.

    python -m benchmarks.model CHECKOUT APP...

The survey is the part of learning that only takes each declared action, or explores an app that has none, and
finds what each page shows. Everything has
one worker. Exits with 1 if a figure misses its target.
"""

from __future__ import annotations

import argparse
import os
import shutil
import subprocess
import sys
import tempfile
import time
from collections.abc import Callable
from pathlib import Path

import taskkit
from benchmarks.bench_env_replay import scratch_checkout
from benchmarks.targets import at_most
from taskkit.appmodel.crawl.cache import journal_of
from taskkit.appmodel.crawl.declared import DeclaredCrawl
from taskkit.appmodel.crawl.walker import Walker
from taskkit.appmodel.current_model import bench_for
from taskkit.appmodel.survey import survey
from taskkit.workspace.layout import find_layout
from taskkit.workspace.pool.worker import Worker
from taskkit.workspace.session import Session

UNCHANGED_SECONDS = 2


async def survey_job(session: Session, name: str) -> None:
    app = session.apps[name]
    bench = await bench_for(session, app, journal_of(session.layout, app, None))
    await survey(bench, session.report, acts=False)
    if bench.graph and bench.graph.actions():
        await DeclaredCrawl(Walker(bench.observer, bench.graph), session.report).actions()


def survey_app(app: str, workspace: Path) -> None:
    from benchmarks.model import survey_job  # a worker cannot import from __main__

    with Worker(find_layout(workspace)) as worker:
        worker.run(survey_job, app)


def from_nothing(work: Callable[..., object], app: str, checkout: Path) -> float:
    shutil.rmtree(find_layout(checkout).cache_dir / "crawl", ignore_errors=True)
    started = time.perf_counter()
    work(app, workspace=checkout)
    return time.perf_counter() - started


def compare(checkout: Path, apps: list[str]) -> int:
    earlier = learning = unchanged = 0.0
    for app in apps:
        times = [
            from_nothing(work, app, checkout) for work in (taskkit.crawl_app, survey_app, taskkit.app_model)
        ]
        started = time.perf_counter()
        command = [sys.executable, "-m", "taskkit", "model", app, "-C", str(checkout)]
        subprocess.run(command, check=True, capture_output=True)
        again = time.perf_counter() - started
        print(
            "{}: crawl {:.0f} s, survey {:.0f} s, model {:.0f} s, again {:.2f} s".format(app, *times, again)
        )
        earlier, learning, unchanged = (
            earlier + times[0] + times[1],
            learning + times[2],
            max(unchanged, again),
        )
    print(f"load {os.getloadavg()[0]:.1f}")
    is_quick = at_most(1, "Learning a model, to a crawl and a survey", learning / earlier)
    return int(not (at_most(UNCHANGED_SECONDS, "Seconds for an unchanged model", unchanged) and is_quick))


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__.partition("\n")[0])
    parser.add_argument("checkout", type=Path)
    parser.add_argument("apps", nargs="+")
    arguments = parser.parse_args()
    os.environ.pop("TASKKIT_CACHE_DIR", None)
    with tempfile.TemporaryDirectory() as temporary:
        return compare(scratch_checkout(arguments.checkout, Path(temporary).resolve()), arguments.apps)


if __name__ == "__main__":
    sys.exit(main())
