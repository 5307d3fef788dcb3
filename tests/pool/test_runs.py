"""One selection, run in every way."""

import json
import shlex
import signal
import subprocess
import sys
import time
from functools import partial
from pathlib import Path

import psutil
import pytest

import taskkit
from tests.pool.cluster import running_cluster
from tests.pool.small_apps import write_apps
from tests.pool.watching import hear_ctrl_c, leaving_no_process
from tests.workspaces import with_suite

VERDICTS = {
    "Sound": "proven",
    "Idle": "faulty",
    "Unsolved": "unproven",
    "SetOrder": "faulty",
    "Raises": "error",
    "Exits": "error",
    "CrashesTheBrowser": "error",
    "Last": "proven",
}
OPTIONS = {"seeds": [0], "probes": ["solution", "idle", "determinism"]}
FLAGS = ["--seed=0", *(f"--probe={name}" for name in OPTIONS["probes"])]


make_workspace = partial(with_suite, name="many", source=Path(__file__).with_name("suite.py"))


@pytest.fixture(scope="module")
def workspace(tmp_path_factory):
    return make_workspace(tmp_path_factory.mktemp("许 多"))


@pytest.fixture(scope="module")
def alone(workspace):
    with leaving_no_process():
        return taskkit.validate(*VERDICTS, workspace=workspace, jobs=1, **OPTIONS).tasks


def essence(proofs):
    return [
        (proof.id, proof.verdict, proof.samples, [(p.name, p.status, p.reason) for p in proof.probes])
        for proof in proofs
    ]


def test_a_task_that_breaks_is_one_error(alone):
    assert [(proof.id, proof.verdict) for proof in alone] == [(f"many.{k}", v) for k, v in VERDICTS.items()]
    assert "status 3" in alone[5].error
    assert "the phone broke" in alone[6].error


def test_a_choice_from_a_sets_order_is_caught(alone):
    assert "determinism failed on seed 0: in a process with another clock" in alone[3].reason


def test_two_workers_agree_with_one(alone, tmp_path, is_slow_run):
    names = list(VERDICTS)[: None if is_slow_run else 5]  # the others cost a new browser each
    with leaving_no_process():
        result = taskkit.validate(*names, workspace=make_workspace(tmp_path), jobs=2, **OPTIONS)
    assert essence(result.tasks) == essence(alone[: len(names)])


@pytest.mark.slow
def test_a_cluster_that_loses_a_worker_agrees_too_and_crawls(alone, tmp_path):
    pytest.importorskip("distributed")
    workspace, orphans = make_workspace(tmp_path), []
    with running_cluster(2) as (address, workers), leaving_no_process(after_seconds=15):

        def kill_one(progress):
            if progress.done == 2:
                orphans.extend(psutil.Process(workers[0].pid).children())
                workers[0].kill()

        result = taskkit.validate(
            *VERDICTS, workspace=workspace, scheduler=address, on_progress=kill_one, **OPTIONS
        )
        write_apps(workspace)
        crawl = taskkit.crawl_app("hall", workspace=workspace, scheduler=address)
    assert [change.path for change in crawl.actions[0].changes] == ["apps.hall.on"]
    assert orphans
    assert essence(result.tasks) == essence(alone)


def test_a_failure_is_reproduced_by_its_command(alone, run_here, tmp_path):
    (failure,) = (probe for probe in alone[3].probes if probe.status == "failed")
    program, *arguments = shlex.split(failure.reproduce)
    result = run_here(*arguments, "--format=json")
    (proof,) = json.loads(result.stdout)["tasks"]
    assert (program, result.returncode, proof["cached"]) == ("taskkit", 1, False)
    assert [probe["reason"] for probe in proof["probes"]] == [failure.reason]


def test_merged_shards_give_the_whole_run_with_its_screenshots(alone, workspace, run_here, tmp_path):
    for number in (1, 2):
        shard = run_here(
            "validate", *list(VERDICTS)[:4], *FLAGS, f"--shard={number}/2", "--format=json", cwd=workspace
        )
        assert [proof["cached"] for proof in json.loads(shard.stdout)["tasks"]] == [True, True]
        (tmp_path / f"{number}.json").write_text(shard.stdout, encoding="utf-8")
    merged = run_here("merge", "2.json", "1.json", "--html=report.html", "--junit=report.xml")
    assert (merged.returncode, merged.stdout.splitlines()[-1]) == (1, "1 proven, 2 faulty, 1 unproven")
    assert (tmp_path / "report.html").read_text("utf-8").count("data:image/png") == 2
    assert 'tests="4" failures="2"' in (tmp_path / "report.xml").read_text("utf-8")
    result = taskkit.merge(tmp_path / "2.json", tmp_path / "1.json", workspace=tmp_path)
    assert essence(result.tasks) == essence(alone[:4])


def test_ctrl_c_leaves_no_process_and_the_run_resumes(tmp_path):
    file = make_workspace(tmp_path) / "tasks/many/tasks.py"
    hangs = (
        "class Hangs(Sound):\n async def _prepare(self, env):\n  print('stuck', flush=True)\n  while 1: pass"
    )
    file.write_text(f"{file.read_text()}\n{hangs}\n")
    command = [sys.executable, "-m", "taskkit", "validate", "Sound", "Hangs", "-j1", *FLAGS]
    with (
        leaving_no_process() as seen,
        subprocess.Popen(
            command, cwd=tmp_path, stderr=subprocess.PIPE, text=True, preexec_fn=hear_ctrl_c
        ) as process,
    ):
        assert "stuck\n" in process.stderr
        deadline = time.monotonic() + 30  # the worker begins the next task while the last proof is being kept
        while not any(tmp_path.glob(".taskkit/proofs/*.json")) and time.monotonic() < deadline:
            time.sleep(0.05)
        seen.update(psutil.Process(process.pid).children(recursive=True))
        process.send_signal(signal.SIGINT)
        assert (process.wait(), process.stderr.read().split()[-1]) == (130, "interrupted")
    assert taskkit.validate("Sound", workspace=tmp_path, **OPTIONS).tasks[0].cached


def test_an_empty_address_is_a_clear_error(tmp_path):
    pytest.importorskip("distributed")
    with pytest.raises(taskkit.TaskkitError, match="cannot reach a Dask scheduler"):
        taskkit.validate(workspace=make_workspace(tmp_path), scheduler="")
