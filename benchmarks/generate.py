"""Time what a proven template costs, crawl and probes included, beside bench_env on the same tasks.

    python -m benchmarks.generate CHECKOUT APP... [--episodes N]

Both have one worker, and `generate` starts with an empty cache. Exits with 1 if the ratio misses its target.
"""

from __future__ import annotations

import argparse
import asyncio
import os
import random
import sys
import tempfile
import time
from pathlib import Path

import taskkit
from benchmarks.bench_env_replay import scratch_checkout
from benchmarks.episode import time_bench_env
from benchmarks.targets import at_most

TARGET = 2.0
DEFAULT_DELAY = 1.0
FRESH_SEED = 1000


def compare(checkout: Path, apps: list[str], episodes: int) -> int:
    started = time.perf_counter()
    tasks = taskkit.generate(*apps, jobs=1, workspace=checkout).tasks
    seconds = time.perf_counter() - started
    ours = seconds / len(tasks)
    print(f"{len(tasks)} templates in {seconds:.0f} s: {ours:.2f} s each, load {os.getloadavg()[0]:.1f}")
    chosen = random.Random(0).sample([task.id for task in tasks], min(episodes, len(tasks)))
    proofs = taskkit.validate(*chosen, seeds=[FRESH_SEED], probes=["solution"], workspace=checkout).tasks
    samples = [(proof.id, proof.samples[0].model_dump(mode="json")) for proof in proofs]
    theirs, passed = asyncio.run(time_bench_env(checkout, samples, DEFAULT_DELAY))
    print(f"bench_env: {theirs:.2f} s an episode, {passed} of {len(samples)} passed")
    is_met = at_most(TARGET, "A proven template, in episodes of bench_env", ours / theirs)
    return int(not is_met or passed < len(samples))


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__.partition("\n")[0])
    parser.add_argument("checkout", type=Path)
    parser.add_argument("apps", nargs="+")
    parser.add_argument("--episodes", type=int, default=10)
    arguments = parser.parse_args()
    os.environ.pop("TASKKIT_CACHE_DIR", None)
    with tempfile.TemporaryDirectory() as temporary:
        checkout = scratch_checkout(arguments.checkout, Path(temporary).resolve())
        return compare(checkout, arguments.apps, arguments.episodes)


if __name__ == "__main__":
    sys.exit(main())
