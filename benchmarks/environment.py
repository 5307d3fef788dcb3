"""Time the environment's step and reset beside bench_env's default, and weigh each further environment.

    python -m benchmarks.environment CHECKOUT

Both play the same actions on the same tasks. Memory is the proportional set size, on Linux only.
Exits with 1 if a figure misses its target.
"""

from __future__ import annotations

import argparse
import asyncio
import importlib
import statistics
import sys
import time
from contextlib import suppress
from pathlib import Path
from typing import Any

import gymnasium
import psutil

import taskkit.rl
from benchmarks.bench_env_replay import bench_env_phone
from benchmarks.targets import at_least, at_most

SUITES = ("wechat", "clock", "notes", "alipay", "calendar")
TASKS = 12
FURTHER = 6
STEP_TARGET, RESET_TARGET = 3, 4
BUNDLED = Path(__file__).parents[1] / "examples" / "suite"
# Taps and swipes that any app answers, since few of the benchmark's tasks have a whole solution.
ACTIONS: list[dict[str, Any]] = [
    {"type": "SWIPE", "point1": [500, 700], "point2": [500, 400]},
    {"type": "CLICK", "point": [500, 400]},
    {"type": "BACK"},
    {"type": "CLICK", "point": [870, 950]},
    {"type": "CLICK", "point": [500, 300]},
]

Times = tuple[float, float]


def means(resets: list[float], steps: list[float]) -> Times:
    """The first episode starts the browser and warms its cache."""
    return statistics.mean(steps[len(ACTIONS) :]), statistics.mean(resets[1:])


def time_taskkit(checkout: Path, tasks: list[str], scale: int) -> Times:
    resets, steps = [], []
    with gymnasium.make(
        "taskkit/Phone-v0", task=tasks, workspace=checkout, observation="screenshot", scale=scale
    ) as env:
        for task in [tasks[0], *tasks]:
            began = time.perf_counter()
            env.reset(seed=0, options={"task": task})
            resets.append(time.perf_counter() - began)
            for action in ACTIONS:
                began = time.perf_counter()
                env.step(action)
                steps.append(time.perf_counter() - began)
    return means(resets, steps)


async def time_bench_env(checkout: Path, tasks: list[str]) -> Times:
    resets, steps = [], []
    async with bench_env_phone(checkout, delay=1.0) as env:
        bench_env, runner = map(importlib.import_module, ("bench_env", "bench_env.runner.base"))
        for task_id in [tasks[0], *tasks]:
            suite = bench_env.load_tasks(suite=task_id.partition(".")[0], seed=0)
            began = time.perf_counter()
            await runner.Controller.setup(env, next(task for task in suite if task.id == task_id))
            resets.append(time.perf_counter() - began)
            for action in map(dict, ACTIONS):
                began = time.perf_counter()
                await env.step(bench_env.Action(bench_env.ActionType[action.pop("type")], action))
                steps.append(time.perf_counter() - began)
    return means(resets, steps)


def megabytes() -> float:
    total = 0
    for process in psutil.Process().children(recursive=True):
        with suppress(psutil.NoSuchProcess):
            total += process.memory_full_info().pss
    return total / 1e6


def weigh(workspace: Path, tasks: list[str], count: int) -> float:
    """The worker and its browser, once each environment has played three episodes."""
    with gymnasium.make_vec("taskkit/Phone-v0", num_envs=count, task=tasks, workspace=workspace) as envs:
        for seed in range(3):
            envs.reset(seed=[seed] * count)
            for action in ACTIONS:
                envs.step([action] * count)
        return megabytes()


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__.partition("\n")[0])
    parser.add_argument("checkout", type=Path)
    checkout = parser.parse_args().checkout.resolve()
    sys.dont_write_bytecode = True
    every = [task.id for task in taskkit.tasks(*SUITES, workspace=checkout)]
    tasks = every[:: len(every) // TASKS][:TASKS]
    step, reset = asyncio.run(time_bench_env(checkout, tasks))
    print(f"{'bench_env, 1080 x 2400':<24} step {step:.3f} s  reset {reset:.3f} s")
    own = {scale: time_taskkit(checkout, tasks, scale) for scale in (1, 3)}
    for scale, (own_step, own_reset) in own.items():
        print(
            f"{f'taskkit, {360 * scale} x {800 * scale}':<24} step {own_step:.3f} s  "
            f"reset {own_reset:.3f} s  {step / own_step:.1f} and {reset / own_reset:.1f} times as fast"
        )
    held = [
        at_least(STEP_TARGET, "A step, times as fast as bench_env's, each at its default", step / own[1][0]),
        at_least(RESET_TARGET, "A reset, likewise", reset / own[1][1]),
    ]
    for name, workspace, chosen, target in (
        ("MobileGym", checkout, tasks, 400),
        ("the bundled phone", BUNDLED, ["examples"], 100),
    ):
        first = weigh(workspace, chosen, 1)
        each = (weigh(workspace, chosen, 1 + FURTHER) - first) / FURTHER
        print(f"one environment on {name}: {first:.0f} MB")
        held.append(at_most(target, f"MB for each further environment on {name}", each))
    return int(not all(held))


if __name__ == "__main__":
    sys.exit(main())
