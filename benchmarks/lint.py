"""Time a cold `lint` of a checkout beside MobileGym's consistency checker, and with ten times the tasks.

    python -m benchmarks.lint CHECKOUT

Needs node and the checkout's node_modules, and writes only to a temporary folder. Every run is a new process
with an empty cache. Exits with 1 if a target is missed.
"""

from __future__ import annotations

import json
import os
import re
import shutil
import statistics
import subprocess
import sys
import tempfile
import time
from collections.abc import Sequence
from pathlib import Path
from typing import NamedTuple

from benchmarks.targets import at_least, at_most

ROUNDS = 3
TIMES_AS_FAST = 3
MAX_MEGABYTES = 500
COPIES = 10
MAX_GROWTH = 12

Command = Sequence[str | Path]
LINT = [sys.executable, "-m", "taskkit", "lint", "--profile", "mobilegym", "--format", "json"]


class Cost(NamedTuple):
    clock: float
    cpu: float
    megabytes: float

    def __str__(self) -> str:
        return f"{self.clock:6.2f} s  {self.cpu:6.2f} s of CPU  {self.megabytes:4.0f} MB"


def cost_of(commands: Sequence[Command], folder: Path, scratch: Path) -> Cost:
    """Of the commands one after another. Their output goes to `printed`."""
    environment = {**os.environ, "TASKKIT_CACHE_DIR": tempfile.mkdtemp(dir=scratch)}
    start, cpu, peak = time.perf_counter(), 0.0, 0
    with (scratch / "printed").open("wb") as printed:
        for command in commands:
            process = subprocess.Popen(command, cwd=folder, env=environment, stdout=printed)
            _, status, usage = os.wait4(process.pid, 0)
            process.returncode = os.waitstatus_to_exitcode(status)
            if process.returncode not in (0, 1):  # both tools exit with 1 on findings
                raise subprocess.CalledProcessError(process.returncode, command)
            cpu, peak = cpu + usage.ru_utime + usage.ru_stime, max(peak, usage.ru_maxrss)
    return Cost(time.perf_counter() - start, cpu, peak * (1 if sys.platform == "darwin" else 1024) / 1e6)


def multiplied(checkout: Path, scratch: Path) -> Path:
    """A checkout with the same apps, in which every suite is there ten times under different names."""
    copy = scratch / "multiplied"
    shutil.copytree(checkout / "bench_env", copy / "bench_env", ignore=shutil.ignore_patterns("__pycache__"))
    for name in ("apps", "system", "os"):
        (copy / name).symlink_to(checkout / name)
    for suite in [path for path in (copy / "bench_env" / "task").iterdir() if path.is_dir()]:
        for number in range(1, COPIES):
            twin = shutil.copytree(suite, suite.with_name(f"{suite.name}_{number}"))
            for file in twin.rglob("*.py"):
                source = file.read_text(encoding="utf-8")
                own_package = rf"\bbench_env\.task\.{suite.name}\b"
                file.write_text(re.sub(own_package, rf"\g<0>_{number}", source), encoding="utf-8")
    return copy


def measure(name: str, commands: Sequence[Command], folder: Path, scratch: Path) -> Cost:
    rounds = [cost_of(commands, folder, scratch) for _ in range(ROUNDS)]
    clocks, cpus, peaks = zip(*rounds, strict=True)
    cost = Cost(statistics.median(clocks), statistics.median(cpus), max(peaks))
    if commands == [LINT]:
        result = json.loads((scratch / "printed").read_bytes())
        name += f", {result['statistics']['read']['tasks']['total']} tasks"
    print(f"{name:<32} {cost}", flush=True)
    return cost


def main(checkout: Path, scratch: Path) -> int:
    apps = sorted(path.parent.name for path in checkout.glob("apps/*/navigation.declaration.ts"))
    checker = [["node", "scripts/check_navigation_declaration_consistency.mjs", app] for app in apps]
    print(f"median of {ROUNDS} rounds")
    theirs = measure(f"MobileGym's checker, {len(apps)} apps", checker, checkout, scratch)
    ours = measure("taskkit lint", [LINT], checkout, scratch)
    larger = measure("taskkit lint", [LINT], multiplied(checkout, scratch), scratch)
    held = [
        at_least(TIMES_AS_FAST, "lint, times as fast as MobileGym's checker", theirs.clock / ours.clock),
        at_most(MAX_MEGABYTES, "MB at the peak of lint", ours.megabytes),
        at_most(MAX_GROWTH, f"lint on {COPIES} times the tasks, times as long", larger.clock / ours.clock),
    ]
    return int(not all(held))


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as folder:
        sys.exit(main(Path(sys.argv[1]).resolve(), Path(folder)))
