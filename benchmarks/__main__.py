"""Run the benchmarks one after another, and end with each figure beside its target.

    python -m benchmarks [CHECKOUT] [--only NAME]...

Without a checkout, only those run that need none. Exits with 1 if a target is missed or a benchmark fails.
"""

from __future__ import annotations

import argparse
import os
import subprocess
import sys
from pathlib import Path

from benchmarks.targets import MARKS

ALONE = ("graph_scale", "page_memory", "many_episodes")
# What follows the checkout on each one's command line.
ON_A_CHECKOUT: dict[str, list[str]] = {
    "enumerate_paths": [],
    "lint": [],
    "explorer": [],
    "environment": [],
    "pool": ["wechat", "clock", "notes", "weather"],
    "episode": [],
    "episode_memory": [],
    "parity": [],
    "run_model": [],
    "model": ["tencent_meeting", "clock"],
    "generate": ["tencent_meeting", "notes"],
}


def figures_of(name: str, arguments: list[str]) -> list[str]:
    """Each runs in a process of its own, so that none weighs or warms another."""
    print(f"== {name}", flush=True)
    command = [sys.executable, "-u", "-m", f"benchmarks.{name}", *arguments]
    figures = []
    with subprocess.Popen(command, cwd=Path(__file__).parents[1], stdout=subprocess.PIPE, text=True) as run:
        for line in run.stdout or ():
            print(line, end="", flush=True)
            figures += [line.rstrip()] * line.startswith(MARKS)
    if run.returncode and not any(figure.startswith(MARKS[1]) for figure in figures):
        figures.append(f"{MARKS[1]}{name} ended with status {run.returncode}")
    return figures


def main() -> int:
    parser = argparse.ArgumentParser(prog="python -m benchmarks", description=__doc__.partition("\n")[0])
    parser.add_argument("checkout", nargs="?", type=Path, default=os.environ.get("TASKKIT_MOBILEGYM"))
    parser.add_argument("--only", action="append", choices=[*ALONE, *ON_A_CHECKOUT])
    given = parser.parse_args()
    runs: dict[str, list[str]] = {name: [] for name in ALONE}
    if given.checkout:
        runs |= {name: [str(given.checkout.resolve()), *rest] for name, rest in ON_A_CHECKOUT.items()}
    wanted = given.only or [*ALONE, *ON_A_CHECKOUT]
    figures = [figure for name in wanted if name in runs for figure in figures_of(name, runs[name])]
    print("", *figures, sep="\n")
    if left := [name for name in wanted if name not in runs]:
        print(f"Not run, for want of a MobileGym checkout: {', '.join(left)}")
    return int(any(figure.startswith(MARKS[1]) for figure in figures))


if __name__ == "__main__":
    sys.exit(main())
