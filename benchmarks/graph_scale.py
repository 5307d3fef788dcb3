"""Time `enumerate_paths`, from the file to its JSON, on invented declarations of growing size.

    python -m benchmarks.graph_scale

Times are the median CPU time of several runs in this process. Exits with 1 if a figure misses its target.
"""

from __future__ import annotations

import gc
import json
import resource
import statistics
import subprocess
import sys
import tempfile
import time
from itertools import pairwise
from pathlib import Path
from typing import Any

import taskkit
from benchmarks.targets import at_most

LAYERS_TARGET = 3
STATES_TARGET = 12
MEGABYTES_TARGET = 300
STATES_PER_ROUTE = 4
ROUTES_PER_MENU = 8

Json = dict[str, Any]


def action(name: str) -> Json:
    return {"id": f"{name}.value.toggle", "label": f"Switch {name}", "behavior": "toggle"}


def layered(layers: int) -> Json:
    """Two screens a layer, each leading to both of the next: 2**layers tied paths to the one action."""
    rows = [["/"], *([f"/left{n}", f"/right{n}"] for n in range(layers)), ["/end"]]
    routes: list[Json] = [{"path": path} for row in rows for path in row]
    routes[-1]["uiStates"] = [{"actions": [action("end")]}]
    moves = [
        {"id": f"open{path}", "from": upper, "to": path} for upper, row in pairwise(rows) for path in row
    ]
    return {"app": "layers", "routes": routes, "transitions": moves}


def menus(states: int) -> Json:
    """A tree of routes with tabs. Each has an action, and a way home."""
    routes: list[Json] = []
    moves: list[Json] = []
    for n in range(states // STATES_PER_ROUTE):
        path, parent = f"/page{n}", f"/page{(n - 1) // ROUTES_PER_MENU}"
        tabs = [{"tab": str(tab)} for tab in range(1, STATES_PER_ROUTE)]
        ui_states: list[Json] = [{"id": f"page{n}.{at}", "search": tab} for at, tab in enumerate([{}, *tabs])]
        ui_states[-1]["actions"] = [action(f"page{n}")]
        routes.append({"path": path, "uiStates": ui_states})
        moves += [{"id": f"page{n}.tab{tab['tab']}", "from": path, "to": path, "search": tab} for tab in tabs]
        if n:
            moves.append({"id": f"page{n}.open", "from": parent, "to": path})
            moves.append({"id": f"page{n}.home", "from": path, "to": "/page0", "mode": "replace"})
    return {"app": "menus", "routes": routes, "transitions": moves}


def written(declaration: Json, file: Path) -> Path:
    file.write_text(json.dumps(declaration), encoding="utf-8")
    return file


def seconds(file: Path) -> float:
    gc.collect()
    started = time.process_time()
    json.dumps([row.to_json() for row in taskkit.enumerate_paths(file)])
    return time.process_time() - started


def compare(name: str, small: Path, large: Path, growth: int, rounds: int, target: int) -> bool:
    """Whether the ratio holds. The two take turns of equal length, so that other load slows both alike."""
    turns = [(statistics.mean(seconds(small) for _ in range(growth)), seconds(large)) for _ in range(rounds)]
    first, second = map(statistics.median, zip(*turns, strict=True))
    print(f"{name:<24} {first * 1000:7.1f} ms {second * 1000:7.1f} ms")
    return at_most(target, f"{name}, the larger's time in that of the smaller", second / first)


def peak_megabytes(file: Path) -> float:
    command = [sys.executable, "-m", "taskkit", "enumerate-paths", str(file), "--format", "json"]
    subprocess.run(command, stdout=subprocess.DEVNULL, check=True)
    peak = resource.getrusage(resource.RUSAGE_CHILDREN).ru_maxrss
    return peak * (1 if sys.platform == "darwin" else 1024) / 1e6


def main(scratch: Path) -> int:
    shallow, deep = (written(layered(n), scratch / f"layers{n}.json") for n in (18, 36))
    small, large = (written(menus(n), scratch / f"menus{n}.json") for n in (1_000, 10_000))
    megabytes = peak_megabytes(large)
    counts = [taskkit.enumerate_paths(file)[0].count for file in (shallow, deep)]
    print(f"18 and 36 layers have {counts[0]:,} and {counts[1]:,} tied paths")
    held = [
        counts == [2**18, 2**36],
        compare("18 and 36 layers", shallow, deep, 2, 25, LAYERS_TARGET),
        compare("1,000 and 10,000 states", small, large, 10, 5, STATES_TARGET),
        at_most(MEGABYTES_TARGET, "MB at the peak of enumerate-paths on 10,000 states", megabytes),
    ]
    return int(not all(held))


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as folder:
        sys.exit(main(Path(folder)))
