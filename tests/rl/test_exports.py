import json
import runpy
import shutil
from itertools import groupby

import pyarrow.json
import pyarrow.parquet
import pytest
from PIL import Image

import taskkit

TASKS = ["examples.CreateAlarmThenCount", "examples.SetPrivacyAudience", "own"]


def rows_of(file):
    return [json.loads(line) for line in file.read_text(encoding="utf-8").splitlines()]


@pytest.fixture(scope="module")
def demos(workspace):
    (workspace / "splits/held_test.txt").write_text(
        "# kept apart\nOWN.TellSnooze\nexamples.CreateAlarmThenCount\n"
    )
    return taskkit.export(
        "demos", *TASKS, out=workspace / "demos", seeds=[1], wrong_turns=1, jobs=1, workspace=workspace
    )


def test_exported_coordinates_solve_their_tasks(demos, workspace, make):
    rows = [row for split in demos.splits.values() for row in rows_of(workspace / "demos" / split.file)]
    env = make(TASKS, observation="screenshot")
    for _, episode in groupby(rows, lambda row: row["episode"]):
        first, *_ = steps = list(episode)
        observation, _ = env.reset(seed=first["seed"], options={"task": first["task"]})
        for row in steps:
            assert (
                Image.open(workspace / "demos" / row["image"]).convert("RGB").tobytes()
                == observation["screenshot"].tobytes()
            )
            assert (row["instruction"], row["history"]) == (
                observation["instruction"],
                [each["action"] for each in steps[: row["step"] - 1]],
            )
            observation, reward, *_ = env.step(row["action"])
        assert reward == 1
        [wrong] = [at for at, row in enumerate(steps) if row["wrong"]]
        assert steps[wrong]["route"] == steps[wrong + 2]["route"] != steps[wrong + 1]["route"]
    assert {"SWIPE", "TYPE", "AWAKE", "ANSWER", "COMPLETE"} <= {row["action_type"] for row in rows}
    assert "要求的事都已完成。" in [row["rationale"] for row in rows]


def test_splits_are_kept_apart_and_what_is_left_out_is_named(demos, workspace):
    tasks = {
        name: {row["task"] for row in rows_of(workspace / "demos" / each.file)}
        for name, each in demos.splits.items()
    }
    assert tasks["test"] >= {"own.TellSnooze", "examples.CreateAlarmThenCount"}
    assert "own.RiseGently" in tasks["train"]
    assert tasks["train"].isdisjoint(tasks["test"])
    assert [(left.task, left.reason) for left in demos.skipped] == [
        ("own.Unsolved", "the task has no solution")
    ]
    schemas = [
        pyarrow.json.read_json(workspace / "demos" / each.file).schema for each in demos.splits.values()
    ]
    assert schemas[0] == schemas[1]
    assert "null" not in str(schemas[0])


def test_it_resumes_and_replaces_only_its_own_files(demos, workspace, tmp_path, run_here):
    out = shutil.copytree(workspace / "demos", tmp_path / "again")
    before = (out / "train.jsonl").read_bytes()
    (out / "train.jsonl").unlink()
    command = [
        "export",
        "demos",
        *TASKS[:2],
        "own.RiseGently",
        "own.TellSnooze",
        "--seed",
        1,
        "--wrong-turns",
        1,
        "-C",
        workspace,
    ]
    assert "4 instances came from an earlier run" in run_here(*command, "-o", out).stdout
    assert (out / "train.jsonl").read_bytes() == before

    (out / "train.jsonl").write_text("mine")
    assert "train.jsonl: the file is not as the export wrote it" in run_here(*command, "-o", out).stderr
    assert (out / "train.jsonl").read_text() == "mine"
    assert run_here(*command, "-o", out, "--force").returncode == 0
    assert "holds other files" in run_here(*command, "-o", workspace).stderr
    assert "holds an export of demos" in run_here("export", "tasks", "-C", workspace, "-o", out).stderr


@pytest.mark.slow
def test_a_grounding_pair_names_one_control_and_boxes_it(workspace, tmp_path, make):
    made = taskkit.export(
        "grounding", "own.RiseGently", out=tmp_path / "g", seeds=2, scale=2, workspace=workspace
    )
    rows = rows_of(tmp_path / "g/train.jsonl")
    assert len({(row["image"], row["description"]) for row in rows}) == len(rows) == made.splits["train"].rows
    tab = next(row for row in rows if row["description"] == "Settings")
    assert (tab["box"][2], tab["pixel_box"][2], Image.open(tmp_path / "g" / tab["image"]).width) == (
        1000,
        720,
        720,
    )
    env = make("own.RiseGently")
    env.reset()
    assert env.step({"type": "CLICK", "point": tab["point"]})[4]["route"] == "/settings"


@pytest.mark.slow
def test_the_task_sets_reward_function_judges_a_response(workspace, tmp_path, make):
    taskkit.export(
        "tasks", "own.RiseGently", "own.Unsolved", out=tmp_path / "set", seeds=1, jobs=1, workspace=workspace
    )
    row, other = pyarrow.parquet.read_table(tmp_path / "set/train.parquet").to_pylist()
    system, request = row["prompt"]
    assert (system["role"], other["extra_info"]["index"]) == ("system", 1)
    assert request == {"role": "user", "content": "打开时钟的渐强音量"}
    compute_score = runpy.run_path(tmp_path / "set/reward.py")["compute_score"]

    def score(*actions):
        response = "\nThen: ".join(map(json.dumps, actions))
        given = {"data_source": row["data_source"], "extra_info": row["extra_info"], "solution_str": response}
        return compute_score(ground_truth=row["reward_model"]["ground_truth"], **given)["score"]

    env = make(row["task_id"])
    env.reset()
    *way, complete = env.solution()
    assert [score(*way, complete), score(*way), score(complete, *way), score()] == [1, 0.5, 0, 0]
