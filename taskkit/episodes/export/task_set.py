"""Task rows as Parquet for verl and rLLM, and the reward function that goes with them."""

from __future__ import annotations

import io
import json
import os
from collections.abc import Iterable
from importlib.util import find_spec
from pathlib import Path

from taskkit.base.errors import TaskkitError
from taskkit.base.installation import install_remedy
from taskkit.episodes.export.order import VERSION, Row
from taskkit.episodes.prompt import SYSTEM

REWARD_FILE = "reward.py"
AGENT_LOOP = "taskkit_phone"
"""The name under which verl finds the loop that shows the model each screen."""

_REWARD = '''\
"""Rewards for the task set in this folder. Written by `taskkit export tasks`, format version {version}."""

from pathlib import Path

import taskkit.rl

WORKSPACE = Path(__file__).resolve().parent / {workspace!r}


def compute_score(data_source, solution_str, ground_truth, extra_info=None, **options):
    """For verl: replays the JSON actions of the response, and judges the phone."""
    options.setdefault("workspace", WORKSPACE)
    return taskkit.rl.compute_score(data_source, solution_str, ground_truth, extra_info, **options)


def evaluate(task, episode):
    """For rLLM, as `rllm.evaluator(evaluate)`: the dense reward of an episode of MobileGym's flow."""
    return taskkit.rl.evaluate_episode(task, episode)
'''


def check_can_write_parquet() -> None:
    if find_spec("pyarrow") is None:
        raise TaskkitError("Parquet needs pyarrow", remedy=install_remedy("rl"))


def parquet_of(rows: Iterable[Row], split: str) -> bytes:
    import pyarrow
    import pyarrow.parquet

    table = pyarrow.Table.from_pylist([_for_trainers(row, index, split) for index, row in enumerate(rows)])
    stream = io.BytesIO()
    pyarrow.parquet.write_table(table.replace_schema_metadata({"taskkit_version": str(VERSION)}), stream)
    return stream.getvalue()


def _for_trainers(row: Row, index: int, split: str) -> Row:
    """rLLM reads the task from the row itself, and under verl from `extra_info`."""
    truth = json.dumps({"task": row["task_id"], "seed": row["seed"]}, ensure_ascii=False)
    return {
        **row,
        "prompt": [{"role": "system", "content": SYSTEM}, {"role": "user", "content": row["instruction"]}],
        "agent_name": AGENT_LOOP,
        "ability": "mobile_gui",
        "reward_model": {"style": "rule", "ground_truth": truth},
        "extra_info": {**row, "index": index, "split": split},
    }


def reward_module(workspace: Path, folder: Path) -> str:
    try:
        place = Path(os.path.relpath(workspace, folder.resolve()))
    except ValueError:  # on another drive
        place = workspace
    return _REWARD.format(version=VERSION, workspace=place.as_posix())
