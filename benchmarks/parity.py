"""Play the same seeded actions here and through bench_env's own runner, and compare the ends.

    python -m benchmarks.parity CHECKOUT [--episodes N] [--seed S] [--scratch FOLDER]

An episode is a task's solution with stray gestures mixed in. A named scratch folder keeps the solutions
and bench_env's side, which is slow, for the next run. Exits with 1 if a verdict differs.
"""

from __future__ import annotations

import argparse
import asyncio
import importlib
import json
import multiprocessing
import os
import random
import re
import sys
import tempfile
import time
from collections import defaultdict
from collections.abc import Iterator
from concurrent.futures import ProcessPoolExecutor
from itertools import cycle, islice, zip_longest
from pathlib import Path
from typing import Any

import taskkit
from benchmarks.bench_env_replay import Scripted, bench_env_phones
from benchmarks.targets import at_least, at_most
from taskkit.episodes.messages import Request, Start, Wants
from taskkit.episodes.rollout import Rollout, Rules, raising
from taskkit.episodes.stage import stage_of
from taskkit.phone.agent import Element
from taskkit.phone.bridge import FROZEN_TIME, RANDOM_SEED, TIME_ZONE
from taskkit.state.allow import unexcused
from taskkit.state.diff import diff
from taskkit.state.signatures import NewIds, digest
from taskkit.workspace.layout import find_layout
from taskkit.workspace.missing_data import missing_data_files
from taskkit.workspace.selectors import select_tasks
from taskkit.workspace.session import Session

SOLUTIONS = Path(__file__).parents[1] / "examples" / "mobilegym" / "solutions.py"
EPISODES = 200
TASKS_A_SUITE = 6
PHONES_AT_ONCE = 3
VERDICT = ("stop_reason", "success", "goal_met", "clean", "progress")

_HOUR_MS = 3_600_000
_EARLIEST_TIME_MS = 10**12
_ID_OR_TIME = re.compile(r"[\w-]*\d{10,}[\w-]*|\d\d:\d\d(:\d\d(\.\d+)?)?")

Action = dict[str, Any]
Ending = dict[str, Any]
# The draws that taskkit's page makes. With others, a meeting's number or a contact's reply would differ.
_SAME_CHANCE = """(state) => {
  Math.random = () => {
    state = (state + 0x6d2b79f5) | 0;
    let mixed = Math.imul(state ^ (state >>> 15), state | 1);
    mixed ^= mixed + Math.imul(mixed ^ (mixed >>> 7), mixed | 61);
    return ((mixed ^ (mixed >>> 14)) >>> 0) / 2 ** 32;
  };
}"""


def solved_tasks(checkout: Path, apps: list[str]) -> dict[str, list[Action]]:
    """Each suite's easiest tasks and those that the example solves, with the actions that pass on seed 0."""
    easiest = defaultdict(list)
    for task in sorted(importlib.import_module("bench_env").load_tasks(), key=lambda task: task.difficulty):
        if len(task.apps) <= 1 and set(task.apps) <= set(apps):
            easiest[task.suite].append(task.id)
    ids = [task for tasks in easiest.values() for task in tasks[:TASKS_A_SUITE]]
    ids += re.findall(r'"(\w+\.\w+)":', SOLUTIONS.read_text(encoding="utf-8"))
    options = {"seeds": [0], "probes": ["solution"], "solutions": SOLUTIONS, "solve": True}
    return {
        proof.id: [action for step in (*sample.steps, *sample.sheet_steps) for action in step.gestures]
        for proof in taskkit.validate(*ids, workspace=checkout, **options).tasks
        if proof.verdict == "proven"
        for sample in proof.samples
    }


def stray(rng: random.Random, elements: list[Element]) -> Action:
    def anywhere(reach: int = 0) -> list[int]:
        return [rng.randint(-reach, 1000 + reach), rng.randint(-reach, 1000 + reach)]

    def on(*kinds: str) -> list[int]:
        return rng.choice([each.point for each in elements if each.kind in kinds] or [anywhere()])

    start = on("wheel") if any(each.kind == "wheel" for each in elements) else on("scroller")
    end = [start[0], start[1] + rng.choice([-1, -1, 1]) * rng.randint(30, 400)]
    weighted = [
        (30, {"type": "CLICK", "point": on("control")}),
        (6, {"type": "CLICK", "point": anywhere(40)}),
        (4, {"type": "LONG_PRESS", "point": on("control")}),
        (3, {"type": "DOUBLE_TAP", "point": on("control")}),
        (8, {"type": "TYPE", "point": on("field"), "value": rng.choice(["你好", "tea", 12])}),
        (2, {"type": "TYPE", "value": "7", "clear": True}),
        (14, {"type": "SWIPE", "point1": start, "point2": end}),
        (3, {"type": "SWIPE", "point1": anywhere(), "point2": anywhere(40)}),
        (2, {"type": "DRAG", "point1": on("control"), "point2": anywhere()}),
        (10, {"type": rng.choice(["BACK", "BACK", "ENTER", "HOME", "RECENT"])}),
        (5, rng.choice([{"type": "WAIT", "value": 2}, {"type": "NOOP"}, {"type": "ANSWER", "value": 3}])),
        (2, {"type": "AWAKE", "value": rng.choice(["AnswerSheet", "通讯录", "Weather", "no such app"])}),
        (
            1,
            rng.choice(
                [{"type": "CLICK"}, {"type": "CLICK", "point": "5,5"}, {"type": "WAIT", "value": "x"}]
            ),
        ),
    ]
    return rng.choices([action for _, action in weighted], [weight for weight, _ in weighted])[0]


def plan(
    rng: random.Random, solution: list[Action], own_app: str, others: Iterator[str]
) -> Iterator[Action | None]:
    """None stands for a stray gesture. One midway mostly spoils the solution, so most come last."""
    if rng.random() < 0.4:
        yield from ({"type": "AWAKE", "value": next(others)}, None, None, None)
        yield {"type": "AWAKE", "value": own_app} if own_app else {"type": "HOME"}
    spoilt_at = rng.randrange(len(solution)) if solution and rng.random() < 0.3 else None
    for position, action in enumerate(solution):
        yield from [None] * (position == spoilt_at)
        yield action
    yield from [None] * rng.randint(1, 3)
    yield {"type": "ABORT" if rng.random() < 0.05 else "COMPLETE"}


def changes_between(first: dict[str, Any], last: dict[str, Any], ignored: list[str]) -> dict[str, Any]:
    def masked(value: Any) -> Any:
        if isinstance(value, dict):
            return {masked(key): masked(item) for key, item in value.items() if item is not None}
        if isinstance(value, list):
            return [*map(masked, value)]
        if isinstance(value, int | float) and abs(value - FROZEN_TIME.timestamp() * 1000) < _HOUR_MS:
            return "<time>"
        if isinstance(value, int) and value > _EARLIEST_TIME_MS:  # set-up counts from a clock that runs there
            return round(value, -4)
        return _ID_OR_TIME.sub("<id or time>", value) if isinstance(value, str) else value

    changes = unexcused(diff(first, last), [path for path in ignored if path != "apps.answer_sheet"])
    # Records that differ only in their ids share a path, and their order is that of the ids.
    found = defaultdict(list)
    for each in NewIds(changes, first).in_changes(changes):
        found[masked(each.path)].append(masked(each.after))
    return {path: sorted(values, key=digest) for path, values in found.items()}


async def play_here(
    checkout: Path, solved: dict[str, list[Action]], apps: list[str], seeds: range
) -> list[Ending]:
    """The strays are chosen from what is on the screen, so this side also writes the scripts."""
    layout = find_layout(checkout)
    refs = {task.id: task for task in select_tasks(layout, list(solved))}
    by_suite = defaultdict(list)
    for task in solved:
        by_suite[task.partition(".")[0]].append(task)
    turns = (next(tasks) for tasks in cycle([cycle(tasks) for tasks in by_suite.values()]))
    session, endings = Session(layout, None, lambda _: None), []
    stage, others = stage_of(session, 1), cycle(apps)
    try:
        for seed, task in zip(seeds, islice(turns, seeds.start, None), strict=False):
            request = Request(0, seed, Start(refs[task], 0), Wants(elements=True))
            rollout = Rollout(0, request, raising([await stage.answer(request)])[0], Rules())
            rng, actions, turns_wheel = random.Random(seed), [], False
            own_app = rollout.frame.route.get("app", "")
            for planned in plan(rng, solved[task], own_app, others):
                actions.append(planned or stray(rng, rollout.frame.elements or []))
                if actions[-1]["type"] == "SWIPE":
                    turns_wheel |= any(each.kind == "wheel" for each in rollout.frame.elements or [])
                prepared = rollout.prepare(actions[-1])
                rollout.conclude(
                    prepared, await stage.answer(prepared) if isinstance(prepared, Request) else None
                )
                if rollout.outcome:
                    break
            assert rollout.outcome
            play = (await stage.seat(0)).play
            ignored = session.adapter.package.BaseTask.always_ignore
            last = await play.episode.phone.peek_state() if play else None
            endings.append(
                {key: getattr(rollout.outcome, key) for key in VERDICT}
                | {"script": {"task": task, "actions": actions}, "seed": seed, "turns_wheel": turns_wheel}
                | {"apps": sorted({turn.frame.route.get("app", "") for turn in rollout.turns} - {""})}
                | {"changes": changes_between(play.episode.baseline.state, last, ignored) if last else {}}
            )
    finally:
        await session.close()
    return endings


async def play_there(checkout: Path, scripts: list[dict[str, Any]], kept: Path, phones: int) -> None:
    waiting = [script for script in scripts if not (kept / f"{digest(script)}.json").exists()]
    async with bench_env_phones(checkout, phones, delay=1.0, starting_at=FROZEN_TIME) as envs:
        bench_env, runner = map(importlib.import_module, ("bench_env", "bench_env.runner.base"))
        config = importlib.import_module("bench_env.config").RunnerConfig(agent="scripted", model_name="")

        class Watching(runner.Evaluator):
            async def evaluate(self, task: Any, first: Any, last: Any, *rest: Any) -> Any:
                self.changes = changes_between(first.state, last.state, bench_env.BaseTask.always_ignore)
                return await super().evaluate(task, first, last, *rest)

        async def play_on(env: Any) -> None:
            async def reset(*given: Any, plainly: Any = env.reset, **named: Any) -> Any:
                result = await plainly(*given, **named)
                await env.page.evaluate(_SAME_CHANCE, RANDOM_SEED)
                return result

            env.reset = reset
            while waiting:
                script, evaluator = waiting.pop(0), Watching()
                tasks = bench_env.load_tasks(suite=script["task"].partition(".")[0], seed=0)
                task = next(task for task in tasks if task.id == script["task"])
                agent = Scripted(bench_env, [*script["actions"], {"type": "ABORT"}])
                result = await runner.BaseRunner.run_episode(
                    env, agent, task, config.get_max_steps(task), evaluator=evaluator
                )
                reason = result.execution.stop_reason
                verdict = (result.success, result.goal_success, result.no_unexpected_changes, result.progress)
                ending = dict(zip(VERDICT, (getattr(reason, "value", reason), *verdict), strict=True))
                ending |= {"changes": getattr(evaluator, "changes", {}), "error": result.error}
                (kept / f"{digest(script)}.json").write_text(json.dumps(ending), encoding="utf-8")
                print(f"bench_env: {len(waiting)} episodes to go", file=sys.stderr, flush=True)

        await asyncio.gather(*map(play_on, envs))


def _play_there(checkout: Path, ours: list[Ending], kept: Path) -> None:
    """On a busy machine bench_env drops frames, and the same swipe then leaves a wheel at another row."""
    for turns_wheel, phones in ((True, 1), (False, PHONES_AT_ONCE)):
        scripts = [here["script"] for here in ours if here["turns_wheel"] == turns_wheel]
        asyncio.run(play_there(checkout, scripts, kept, phones))
    # It may lose typed text too, so what differs is played once more on one phone, and that result stands.
    differing = [here["script"] for here in ours if _differences(here, _there(here, kept))]
    print(f"{len(differing)} differ at first, and are played again on one phone", flush=True)
    for script in differing:
        (kept / f"{digest(script)}.json").unlink()
    asyncio.run(play_there(checkout, differing, kept, 1))


def _there(here: Ending, kept: Path) -> Ending:
    return json.loads((kept / f"{digest(here['script'])}.json").read_text(encoding="utf-8"))


def _differences(here: Ending, there: Ending) -> list[str]:
    return [f"{key}: {here[key]} here, {there[key]} there" for key in VERDICT if here[key] != there[key]]


def _apart(here: Any, there: Any) -> list[str]:
    """Both values, around the place where they part."""
    texts = [json.dumps(each, ensure_ascii=False, sort_keys=True) for each in (here, there)]
    shared = next((at for at, pair in enumerate(zip_longest(*texts)) if pair[0] != pair[1]), 0)
    start = max(shared - 40, 0)
    return [
        f"{side}: {text[start : start + 100]}" for side, text in zip((" here", "there"), texts, strict=True)
    ]


def compare(ours: list[Ending], kept: Path, apps: list[str]) -> int:
    verdicts = states = 0
    for here in ours:
        there = _there(here, kept)
        differing = _differences(here, there)
        paths = sorted({*here["changes"], *there["changes"]})
        changed = [path for path in paths if here["changes"].get(path) != there["changes"].get(path)]
        verdicts, states = verdicts + bool(differing), states + bool(changed)
        if differing or changed:
            print(f"episode {here['seed']}, {here['script']['task']}", *differing, sep="\n    ")
            for path in changed:
                print(
                    f"    {path}",
                    *_apart(here["changes"].get(path), there["changes"].get(path)),
                    sep="\n      ",
                )
            print(f"    {json.dumps(here['script']['actions'], ensure_ascii=False)}")
    steps = sum(len(here["script"]["actions"]) for here in ours)
    tasks, successes = {here["script"]["task"] for here in ours}, sum(here["success"] for here in ours)
    print(f"{len(ours)} episodes of {len(tasks)} tasks, {steps} actions, {successes} successes")
    print(f"{sum(here['turns_wheel'] for here in ours)} swipe while a wheel is on the screen")
    print(f"{states} end in another state")
    opened = {app for here in ours for app in here["apps"]}
    results = [
        at_least(len(apps), "Apps with content that the episodes enter", len(opened & set(apps))),
        at_most(0, "Episodes whose verdict or stop reason differs from bench_env's", verdicts),
    ]
    return int(not all(results))


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__.partition("\n")[0])
    parser.add_argument("checkout", type=Path)
    parser.add_argument("--episodes", type=int, default=EPISODES)
    parser.add_argument("--seed", type=int, default=0, help="that of the first episode")
    parser.add_argument("--scratch", type=Path)
    given = parser.parse_args()
    checkout = given.checkout.resolve()
    os.environ["TZ"] = TIME_ZONE
    time.tzset()
    sys.path.append(str(checkout))
    apps = [app.id for app in find_layout(checkout).apps().values() if not missing_data_files(app)]
    with tempfile.TemporaryDirectory() as temporary:
        kept = given.scratch or Path(temporary)
        kept.mkdir(parents=True, exist_ok=True)
        solutions = kept / "solutions.json"
        if not solutions.exists():
            solutions.write_text(json.dumps(solved_tasks(checkout, apps)), encoding="utf-8")
        seeds = range(given.seed, given.seed + given.episodes)
        ours = asyncio.run(
            play_here(checkout, json.loads(solutions.read_text(encoding="utf-8")), apps, seeds)
        )
        # In a process of its own, since taskkit's adapter speeds up a part of bench_env.
        with ProcessPoolExecutor(1, multiprocessing.get_context("spawn")) as process:
            process.submit(_play_there, checkout, ours, kept).result()
        return compare(ours, kept, apps)


if __name__ == "__main__":
    sys.exit(main())
