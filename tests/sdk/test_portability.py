import json
import os
import subprocess
import sys
from pathlib import Path

PROJECT = Path(__file__).parents[2]


def play(sdk, checkout, folder):
    finished = subprocess.run(
        [sys.executable, "-B", "-m", "tests.sdk.portable_tasks", sdk],
        cwd=folder,
        env={**os.environ, "PYTHONPATH": os.pathsep.join(map(str, (PROJECT, checkout)))},
        capture_output=True,
        encoding="utf-8",
    )
    assert finished.returncode == 0, finished.stderr
    return json.loads(finished.stdout.splitlines()[-1])


def test_tasks_draw_and_judge_alike_under_both_imports(checkout, tmp_path):
    ours = play("taskkit.sdk", checkout, tmp_path)
    assert ours == play("bench_env.task", checkout, tmp_path)
    assert {tuple(verdict["passed"] for verdict in run["verdicts"]) for run in ours} == {(False, True, False)}
    assert len({run["instruction"] for run in ours}) > 15
