"""`run` beside bench_env's runner, with its default agent and an endpoint that answers at once.

    python -m benchmarks.run_model CHECKOUT [EPISODES]

Each plays one episode at a time, and the time includes its start. Exits with 1 if it misses a target.
"""

from __future__ import annotations

import asyncio
import importlib
import sys
import tempfile
import time
from pathlib import Path
from typing import Any

import taskkit
from benchmarks.bench_env_replay import bench_env_phone
from benchmarks.targets import at_least, at_most
from taskkit.episodes.prompt import reply_for
from tests.rl.endpoint import endpoint, turn_of

SUITE, AGENT = "wechat", "generic_v2"
POINTS = [[375, 960], [125, 960], [875, 960], [625, 960], [375, 960], [875, 960], [125, 960], [375, 960]]
ACTIONS = [*({"type": "CLICK", "point": each} for each in POINTS), {"type": "COMPLETE"}]

Verdicts = dict[str, tuple[bool, float, str]]


async def by_bench_env(checkout: Path, url: str, ids: list[str]) -> Verdicts:
    async with bench_env_phone(checkout, delay=1.0) as env:
        bench_env, runner, agents, llm = (
            importlib.import_module(f"bench_env{each}") for each in ("", ".runner.base", ".agent", ".llm")
        )
        client = llm.LLMClient(base_url=url, api_key="none", model="stand-in")
        agent = agents.AGENT_REGISTRY[AGENT](llm=client, config=agents.AgentConfig(stream=False))
        results: list[Any] = [
            await runner.BaseRunner.run_episode(env, agent, task)
            for task in bench_env.load_tasks(suite=SUITE, seed=0)
            if task.id in ids
        ]
    return {each.task_id: (each.success, each.progress, each.execution.stop_reason) for each in results}


def main(checkout: Path, episodes: int = 12) -> int:
    ids = [each.id for each in taskkit.tasks(SUITE, workspace=checkout)][:episodes]
    with endpoint(lambda asked: reply_for(ACTIONS[turn_of(asked)], "")) as url:
        with tempfile.TemporaryDirectory() as out:
            began = time.perf_counter()
            options: dict[str, Any] = {"agent": AGENT, "at_once": 1, "out": out, "workspace": checkout}
            run = taskkit.run(*ids, base_url=url, model="stand-in", **options)
        between = time.perf_counter()
        theirs = asyncio.run(by_bench_env(checkout, url, ids))
    own_seconds, their_seconds = between - began, time.perf_counter() - between
    ours = {each.task: (each.success, each.progress, each.stop_reason) for each in run.episodes}
    print(f"{len(ids)} episodes: run {own_seconds:.1f} s, bench_env {their_seconds:.1f} s")
    is_fast = at_least(5, "run against bench_env's runner", their_seconds / own_seconds)
    is_alike = at_most(0, "verdicts that differ", sum(ours[each] != theirs[each] for each in ids))
    return int(not (is_fast and is_alike))


if __name__ == "__main__":
    sys.exit(main(Path(sys.argv[1]).resolve(), *map(int, sys.argv[2:])))
