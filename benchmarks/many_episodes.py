"""The memory of 32 episodes at once on the bundled phone, as `serve` holds them. Linux only.

    python -m benchmarks.many_episodes

Exits with 1 if it misses its target.
"""

from __future__ import annotations

import sys
from concurrent.futures import ThreadPoolExecutor
from contextlib import closing
from pathlib import Path

from benchmarks.episode_memory import megabytes
from benchmarks.targets import at_most
from taskkit.rl import Dialogues

EPISODES = 32
TARGET_MEGABYTES = 4000
SWIPE = '{"action": "SWIPE", "point1": [500, 700], "point2": [500, 300]}'


def main() -> int:
    suite = Path(__file__).parents[1] / "examples" / "suite"
    with closing(Dialogues([], workspace=suite)) as phones, ThreadPoolExecutor(EPISODES) as threads:
        episodes = list(threads.map(lambda seed: phones.begin(seed=seed), range(EPISODES)))
        list(threads.map(lambda each: each.answer(SWIPE), episodes))
        used = megabytes()["all"]
        for each in episodes:
            each.close()
    return int(not at_most(TARGET_MEGABYTES, f"MB for {EPISODES} episodes at once", used))


if __name__ == "__main__":
    sys.exit(main())
