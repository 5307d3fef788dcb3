import json
import re
import subprocess
import sys
from itertools import groupby
from pathlib import Path

import gymnasium
import pyarrow.parquet
import pytest
from gymnasium.utils.env_checker import check_env

import taskkit
from tests.rl.agents import play

PROJECT = Path(__file__).parents[2]
SOLUTIONS = PROJECT / "examples/mobilegym/solutions.py"
VISIT, QUESTION = "wechat.OpenBlacklist", "wechat.ReadMyWxid"


@pytest.fixture(autouse=True)
def own_cache(tmp_path, monkeypatch):
    monkeypatch.setenv("TASKKIT_CACHE_DIR", str(tmp_path / "cache"))


def phone(checkout, task, **options):
    return gymnasium.make("taskkit/Phone-v0", task=task, workspace=checkout, **options).unwrapped


def test_gymnasiums_own_check_passes(checkout):
    with phone(checkout, "wechat", observation="elements") as env:
        check_env(env, skip_render_check=True, skip_close_check=True)


def test_exported_coordinates_solve_their_tasks(checkout, tmp_path):
    tasks = [VISIT, QUESTION, "wechat.OpenNewFriends", "wechat.OpenRadarAddFriend"]
    tasks += ["wechat.ReadStepsLeaderboardTop", "crossapp_commerce.AlipayThankTopIncomeTransfer"]
    tasks += ["crossapp_work.InspectionReportToWechat"]
    made = taskkit.export(
        "demos",
        *tasks,
        out=tmp_path / "demos",
        seeds=1,
        wrong_turns=0.5,
        include_faulty=True,
        solutions=SOLUTIONS,
        workspace=checkout,
    )
    lines = [
        line
        for each in made.splits.values()
        for line in (tmp_path / "demos" / each.file).read_bytes().splitlines()
    ]
    rewards = []
    with phone(checkout, tasks, observation="elements") as env:
        for task, rows in groupby(map(json.loads, lines), lambda row: row["task"]):
            env.reset(seed=0, options={"task": task})
            rewards.append(sum(env.step(row["action"])[1] for row in rows))
    assert rewards == [1] * len(tasks)
    assert {"train", "test"} <= made.splits.keys()


@pytest.mark.slow
def test_a_hundred_episodes_replay_alike_elsewhere(checkout, tmp_path, run):
    suites = [
        "wechat",
        "clock",
        "notes",
        "alipay",
        "calendar",
        "sms",
        "weather",
        "spotify",
        "tencent_meeting",
    ]
    with phone(checkout, suites, observation="elements", record=tmp_path / "episodes") as env:
        for seed in range(100):
            play(env, seed, follow=0)
    result = run("replay", "episodes", "-C", checkout, env={"TZ": "America/Los_Angeles"})
    assert result.stdout == "100 episodes: 100 same\n"


def scripts_for(env):
    """Each way to end, and how many steps it is allowed."""
    complete, idle = {"type": "COMPLETE"}, {"type": "NOOP"}
    env.reset(seed=0, options={"task": VISIT})
    *way, _ = env.solution()
    first_alarm = {"type": "CLICK", "point": [860, 410]}
    harm = [{"type": "AWAKE", "value": "clock"}, first_alarm, {"type": "AWAKE", "value": "wechat"}]
    for actions in (
        [*way, complete],
        [*way, {"type": "ABORT"}],
        [*way, idle],
        [complete],
        [*harm, *way, complete],
    ):
        yield VISIT, actions
    env.reset(seed=0, options={"task": QUESTION})
    *way, submit, _ = env.solution()
    wrong = [action | {"value": "nobody"} if action["type"] == "TYPE" else action for action in way]
    for actions in ([*way, submit, complete], [*wrong, submit, complete], [*way, complete], [*way, idle]):
        yield QUESTION, actions


def test_metrics_and_dense_rewards_equal_those_of_bench_env(checkout, tmp_path):
    made = taskkit.export("tasks", VISIT, QUESTION, out=tmp_path / "set", seeds=1, jobs=1, workspace=checkout)
    tables = (pyarrow.parquet.read_table(tmp_path / "set" / each.file) for each in made.splits.values())
    rows = {row["task_id"]: row for table in tables for row in table.to_pylist()}
    scripts, rewards = [], []
    with phone(
        checkout, [VISIT, QUESTION], observation="elements", reward="dense", record=tmp_path / "ours"
    ) as env:
        for task, actions in list(scripts_for(env)):
            _, info = env.reset(seed=0, options={"task": task})
            overdue = [actions[-1]] * (info["budget"] - len(actions)) * (actions[-1]["type"] == "NOOP")
            rewards.append(sum(env.step(action)[1] for action in [*actions, *overdue]))
            scripts.append({"row": rows[task]["extra_info"], "actions": actions})
    (tmp_path / "scripts.json").write_text(json.dumps(scripts))
    arguments = [checkout, tmp_path / "scripts.json", tmp_path / "theirs"]
    subprocess.run([sys.executable, "-m", "tests.rl.bench_env_side", *arguments], cwd=PROJECT, check=True)

    theirs = json.loads((tmp_path / "theirs/found.json").read_text())
    assert rewards == theirs["rewards"] == theirs["our_rewards"]
    assert set(rewards) >= {0, 0.4, 0.5, 0.8, 1}
    assert theirs["instructions"] == [script["row"]["instruction"] for script in scripts]
    printed = dict(re.findall(r"\((SR|PR|FC|OT|USE)\):.* ([\d.]+%)", "\n".join(theirs["summary"])))
    for folder in ("ours", "theirs"):
        ours = taskkit.score(tmp_path / folder, k=[1, 2, 9]).overall
        assert {
            name: f"{getattr(ours, name.lower()).value:.1%}" for name in ("SR", "PR", "FC", "OT", "USE")
        } == printed
        assert {str(k): each.value for k, each in ours.pass_at.items()} == pytest.approx(theirs["pass_at"])


def test_the_reported_episodes_end_as_in_bench_env(checkout, shared):
    chooser, after_it, two_posts, malformed, off_screen, awake = json.loads(
        (shared.parent / "cases/episodes.json").read_bytes()
    )

    def steps(case):
        env.reset(seed=case["seed"], options={"task": case["task"]})
        for action in case["actions"]:
            _, reward, *ending, info = env.step(action)
            yield reward, info
            if any(ending):
                return

    with phone(checkout, [chooser["task"], two_posts["task"]], observation="elements") as env:
        assert [info["invalid"] for _, info in steps(chooser)] == [""] * 3
        for case in (after_it, two_posts):
            assert sum(reward for reward, _ in steps(case)) == 1
        ((reward, info),) = steps(malformed)
        assert (reward, info["stop_reason"]) == (0, "FORMAT_ERROR")
        assert [info["invalid"] for _, info in steps(off_screen)] == [""] * 2
        assert [info["app"] for _, info in steps(awake)] == ["answer_sheet", "railway12306", "contacts"]
