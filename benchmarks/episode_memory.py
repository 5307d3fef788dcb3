"""Whether a worker and its browser keep their size over many episodes, as proportional set size. Linux only.

    python -m benchmarks.episode_memory CHECKOUT [--episodes N]

Runs the tasks of a suite that have a solution in turn, each round on a new seed. The first tenth of the run
warms caches and compilers; the last tenth is compared with the second. Exits with 1 if it misses its target.
"""

from __future__ import annotations

import argparse
import asyncio
import statistics
import sys
from collections import defaultdict
from contextlib import suppress
from pathlib import Path

import psutil

from benchmarks.targets import at_most
from taskkit.proof.episode import open_episode
from taskkit.proof.runs import steps_of, take
from taskkit.workspace.layout import find_layout
from taskkit.workspace.selectors import select_tasks
from taskkit.workspace.session import Session

SUITE = "wechat"
READINGS = 100
TARGET = 1.15

Reading = dict[str, float]


def megabytes() -> Reading:
    """This process, which does what a worker does, and all that it started, by program."""
    worker, sizes = psutil.Process(), defaultdict[str, float](float)
    for process in (worker, *worker.children(recursive=True)):
        with suppress(psutil.NoSuchProcess):
            sizes[process.name()] += process.memory_full_info().pss / 1e6
    return {**sizes, "all": sum(sizes.values())}


async def measure(checkout: Path, episodes: int) -> list[Reading]:
    layout = find_layout(checkout)
    session = Session(layout, None, lambda _: None)
    try:
        tasks = [task for task in select_tasks(layout, [SUITE]) if session.task_class(task).optimal_paths]
        readings: list[Reading] = []
        passed = 0
        for count in range(episodes):
            seed, turn = divmod(count, len(tasks))
            async with open_episode(session, tasks[turn], seed) as episode:
                passed += (
                    await take(episode, steps_of(episode.task.optimal_paths[0], episode.task.params))
                ).passed
            if len(readings) < READINGS * (count + 1) // episodes:
                readings.append(megabytes())
        reloads = (await session.phone()).reloads
        print(f"{episodes} episodes of {len(tasks)} {SUITE} tasks, {passed} passed, {reloads} reloads")
        return readings
    finally:
        await session.close()


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__.partition("\n")[0])
    parser.add_argument("checkout", type=Path)
    parser.add_argument("--episodes", type=int, default=1000)
    arguments = parser.parse_args()
    if arguments.episodes < READINGS:
        parser.error(f"run at least {READINGS} episodes")
    readings = asyncio.run(measure(arguments.checkout, arguments.episodes))
    tenths = [readings[start : start + READINGS // 10] for start in range(0, READINGS, READINGS // 10)]
    ratios = {}
    for program in readings[0]:
        sizes = [statistics.median(reading.get(program, 0) for reading in tenth) for tenth in tenths]
        ratios[program] = sizes[-1] / sizes[1] if sizes[1] else 0
        print(f"{program:<16}", *(f"{size:5.0f}" for size in sizes), f"MB  {ratios[program]:.2f}")
    return int(not at_most(TARGET, "Memory late in a long run, times that early in it", ratios["all"]))


if __name__ == "__main__":
    sys.exit(main())
