"""Time `validate` with one worker and with two, and an unchanged re-run beside the first.

    python -m benchmarks.pool WORKSPACE [SELECTOR...]

Each run is a new process, and the first two start from an empty cache. Exits with 1 if a ratio misses its
target, or if the runs differ in a verdict.
"""

from __future__ import annotations

import json
import os
import subprocess
import sys
import tempfile
import time
from collections import Counter
from collections.abc import Sequence
from pathlib import Path

from benchmarks.targets import at_least

LEAST_GAIN = 1.3
LEAST_GAIN_OF_A_RERUN = 20


def timed(name: str, arguments: Sequence[str], cache: Path) -> tuple[float, dict[str, str]]:
    """The seconds that a run takes, and its verdicts."""
    command = [sys.executable, "-m", "taskkit", "validate", "--format=json", *arguments]
    load, started = os.getloadavg()[0], time.perf_counter()
    run = subprocess.run(command, env={**os.environ, "TASKKIT_CACHE_DIR": str(cache)}, capture_output=True)
    seconds = time.perf_counter() - started
    if run.returncode not in (0, 1) or not run.stdout:
        sys.exit(run.stderr.decode(errors="replace"))
    tasks = json.loads(run.stdout)["tasks"]
    cached = sum(task["cached"] for task in tasks)
    print(f"{name:<12} {seconds:6.1f} s  {cached} of {len(tasks)} cached  load before {load:.1f}", flush=True)
    return seconds, {task["id"]: task["verdict"] for task in tasks}


def main(workspace: str, selectors: Sequence[str]) -> int:
    arguments = ["-C", workspace, *selectors]
    with tempfile.TemporaryDirectory() as scratch:
        one, verdicts = timed("one worker", ["--jobs=1", *arguments], Path(scratch, "one"))
        two, on_two = timed("two workers", ["--jobs=2", *arguments], Path(scratch, "two"))
        again, cached = timed("again", ["--jobs=2", *arguments], Path(scratch, "two"))
    differing = [task for task in verdicts if not verdicts[task] == on_two[task] == cached[task]]
    print(", ".join(f"{count} {verdict}" for verdict, count in Counter(verdicts.values()).items()))
    print(f"verdicts that differ: {', '.join(differing) or 'none'}")
    held = [
        at_least(LEAST_GAIN, "validate on two workers, times as fast as on one", one / two),
        at_least(LEAST_GAIN_OF_A_RERUN, "An unchanged re-run, times as fast as the first", two / again),
    ]
    return int(bool(differing) or not all(held))


if __name__ == "__main__":
    if len(sys.argv) < 2:
        sys.exit(__doc__)
    sys.exit(main(sys.argv[1], sys.argv[2:]))
