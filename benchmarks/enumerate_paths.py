"""Time a cold `enumerate-paths` over the apps of `apps/` beside MobileGym's analyzer plus generator.

    python -m benchmarks.enumerate_paths CHECKOUT

Needs node and the checkout's node_modules, and writes only to a temporary folder. Every run is a new process
with an empty cache. Exits with 1 if the ratio of the median times misses its target.
"""

from __future__ import annotations

import json
import os
import resource
import statistics
import subprocess
import sys
import tempfile
import time
from collections.abc import Sequence
from pathlib import Path

from benchmarks.targets import at_least

ROUNDS = 3
TARGET = 20

Command = Sequence[str | Path]


def children_cpu() -> float:
    usage = resource.getrusage(resource.RUSAGE_CHILDREN)
    return usage.ru_utime + usage.ru_stime


def timed(commands: Sequence[Command], checkout: Path, scratch: Path) -> tuple[float, float]:
    """Seconds on the clock and of CPU, for the commands one after another. Their output goes to `printed`."""
    environment = {**os.environ, "TASKKIT_CACHE_DIR": tempfile.mkdtemp(dir=scratch)}
    with (scratch / "printed").open("wb") as printed:
        clock, cpu = time.perf_counter(), children_cpu()
        for command in commands:
            subprocess.run(
                command, cwd=checkout, env=environment, stdout=printed, stderr=subprocess.PIPE, check=True
            )
        return time.perf_counter() - clock, children_cpu() - cpu


def mobilegym_commands(app: str, scratch: Path) -> list[Command]:
    """What MobileGym's build_nav_artifacts.mjs runs, without its consistency check."""
    graph, tasks = scratch / f"{app}_nav_graph.json", scratch / f"{app}_action_tasks.json"
    generator = "scripts/generate_action_tasks_from_nav_graph.mjs"
    return [
        ["node", "scripts/navigation_declaration_analyzer.mjs", app, "-o", graph],
        ["node", generator, "--graph", graph, "--out", tasks, "--app", app],
    ]


def main(checkout: Path, scratch: Path) -> int:
    apps = sorted(path.parent.name for path in checkout.glob("apps/*/navigation.declaration.ts"))
    sides: dict[str, list[Command]] = {
        "analyzer plus generator": [command for app in apps for command in mobilegym_commands(app, scratch)],
        "taskkit": [[sys.executable, "-m", "taskkit", "enumerate-paths", *apps, "--format", "json"]],
    }
    rounds = [[timed(commands, checkout, scratch) for commands in sides.values()] for _ in range(ROUNDS)]
    files = [*scratch.glob("*_action_tasks.json")], [scratch / "printed"]
    print(f"{len(apps)} apps, median of {ROUNDS} rounds")
    medians = []
    for name, times, results in zip(sides, zip(*rounds, strict=True), files, strict=True):
        clock, cpu = map(statistics.median, zip(*times, strict=True))
        rows = sum(len(json.loads(file.read_bytes())) for file in results)
        print(f"{name:<24} {clock:6.2f} s  {cpu:6.2f} s of CPU  {rows} reachable actions")
        medians.append((clock, cpu))
    by_clock, by_cpu = (theirs / ours for theirs, ours in zip(*medians, strict=True))
    print(f"by CPU time, taskkit is {by_cpu:.1f} times as fast")
    return int(not at_least(TARGET, "enumerate-paths, times as fast as MobileGym's scripts", by_clock))


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as folder:
        sys.exit(main(Path(sys.argv[1]).resolve(), Path(folder)))
