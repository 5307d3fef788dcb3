"""Replay proofs with MobileGym's own environment, clicks and evaluator. Of taskkit, only gestures are used.

    python -m benchmarks.bench_env_replay CHECKOUT PROOFS.json [PHONES]

PROOFS.json is the output of `taskkit validate --format json`. Each page starts at the time at which the
gestures were recorded, since a wheel or a calendar would else lie otherwise. Its clock then runs by itself,
and its random draws are its own.
"""

from __future__ import annotations

import asyncio
import importlib
import json
import logging
import re
import shutil
import sys
import time
from collections.abc import AsyncIterator, Sequence
from contextlib import asynccontextmanager
from datetime import datetime
from pathlib import Path
from types import SimpleNamespace
from typing import Any

from playwright.async_api import async_playwright

import taskkit
from taskkit.phone.bridge import FROZEN_TIME, TIME_ZONE
from taskkit.phone.chromium import find_chromium

_ONLY_LOOPBACK = [
    "--host-resolver-rules=MAP * ~NOTFOUND, EXCLUDE 127.0.0.1",
    "--no-proxy-server",
    "--disable-background-networking",
]
_OTHER_DATE = """{
  const now = ((real, ahead = %d - real()) => () => real() + ahead)(Date.now);
  Date.now = now;
  Date = new Proxy(Date, { construct: (real, given) => new real(...(given.length ? given : [now()])) });
}"""
_SERIAL = re.compile("[0-9][0-9 ]{6,}[0-9]")


def scratch_checkout(checkout: Path, folder: Path) -> Path:
    """A checkout to write tasks into, so that the real one stays as it is."""
    ignored = shutil.ignore_patterns("generated_task", "__pycache__")
    shutil.copytree(checkout / "bench_env", folder / "bench_env", ignore=ignored)
    for name in ("apps", "system", "dist"):
        (folder / name).symlink_to(checkout.resolve() / name, target_is_directory=True)
    return folder


class Scripted:
    """An agent of bench_env that takes the given actions."""

    name, history = "scripted", ()

    def __init__(self, bench_env: Any, actions: Sequence[dict[str, Any]]) -> None:
        kinds = bench_env.ActionType
        self._actions = (bench_env.Action(kinds[each.pop("type")], each) for each in map(dict, actions))

    def act(self, observation: Any) -> Any:
        return next(self._actions)

    def reset(self, instruction: str | None = None) -> None:
        pass

    reset_history = reset


@asynccontextmanager
async def bench_env_phones(
    checkout: Path, count: int, *, delay: float, starting_at: datetime | None = None
) -> AsyncIterator[list[Any]]:
    """Its phone shows the host's time, unless each page is to start at a given one, in the driver's zone."""
    sys.path.append(str(checkout))
    env_class = importlib.import_module("bench_env").MobileGymEnv
    logging.getLogger("bench_env").setLevel(logging.ERROR)
    with taskkit.serve_phone(workspace=checkout) as url:
        async with async_playwright() as playwright:
            arguments = [*env_class.get_launch_args(headless=True)["args"], *_ONLY_LOOPBACK]
            browser = await playwright.chromium.launch(executable_path=find_chromium(), args=arguments)

            async def started() -> Any:
                zone = {"timezone_id": TIME_ZONE} if starting_at else {}
                context = await browser.new_context(**env_class.get_context_args(360, 800, 3), **zone)
                if starting_at:
                    await context.add_init_script(_OTHER_DATE % (starting_at.timestamp() * 1000))
                return await env_class(
                    url=url, context=context, delay_after_action=delay, verbose=False
                ).start()

            yield [await started() for _ in range(count)]
            await browser.close()


@asynccontextmanager
async def bench_env_phone(checkout: Path, *, delay: float) -> AsyncIterator[Any]:
    async with bench_env_phones(checkout, 1, delay=delay) as [env]:
        yield env


def _as_drawn(text: str, start: Any, now: Any) -> str:
    """An app draws a new meeting's number at random, so an agent types the one that this episode has."""
    old, new = ({*_SERIAL.findall(json.dumps(each))} for each in (start, now))
    by_form = {re.sub("[0-9]", "0", each): each for each in new - old}

    def drawn(found: re.Match[str]) -> str:
        return found[0] if found[0] in new else by_form.get(re.sub("[0-9]", "0", found[0]), found[0])

    return _SERIAL.sub(drawn, text)


async def bench_env_episode(env: Any, task_id: str, sample: dict[str, Any], *, idle: bool = False) -> Any:
    """Set up, take the sample's gestures and judge, as the runner does. Gives its JudgeResult."""
    bench_env, runner = map(importlib.import_module, ("bench_env", "bench_env.runner.base"))
    tasks = bench_env.load_tasks(suite=task_id.partition(".")[0], seed=sample["seed"])
    task = next(task for task in tasks if task.id == task_id)
    first, params = await runner.Controller.setup(env, task)
    assert params == sample["params"], f"{task_id} drew {params}, not {sample['params']}"
    last = first
    for step in [] if idle else [*sample["steps"], *sample["sheet_steps"]]:
        for gesture in step["gestures"]:
            data = {key: value for key, value in gesture.items() if key != "type"}
            if gesture["type"] == "TYPE" and _SERIAL.search(data["value"]):
                data["value"] = _as_drawn(
                    data["value"], first.state, await env.get_state(required_apps=task.apps)
                )
            last = (await env.step(bench_env.Action(bench_env.ActionType[gesture["type"]], data))).observation
    last = bench_env.Observation(route=last.route, state=await env.get_state(required_apps=task.apps))
    return await runner.Evaluator().evaluate(task, first, last, SimpleNamespace(agent_answer=None))


async def main(checkout: Path, proofs: Path, phones: int) -> None:
    tasks = json.loads(proofs.read_text(encoding="utf-8"))["tasks"]
    waiting = ((proof["id"], sample) for proof in tasks for sample in proof["samples"])

    async def replay(env: Any) -> None:
        for task_id, sample in waiting:
            started = time.perf_counter()
            solved = await bench_env_episode(env, task_id, sample)
            seconds = round(time.perf_counter() - started, 2)
            idle = await bench_env_episode(env, task_id, sample, idle=True)
            row = {"id": task_id, "seed": sample["seed"], "seconds": seconds}
            print(json.dumps(row | {"passes": solved.passed, "passes_idle": idle.success}), flush=True)

    async with bench_env_phones(checkout, phones, delay=1.0, starting_at=FROZEN_TIME) as envs:
        await asyncio.gather(*map(replay, envs))


if __name__ == "__main__":
    checkout, proofs, phones, *_ = *sys.argv[1:], "1"
    asyncio.run(main(Path(checkout).resolve(), Path(proofs), int(phones)))
