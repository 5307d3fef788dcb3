"""The pool by itself, with no browser."""

import socket
import subprocess
import sys

import psutil
import pytest

from taskkit.base.errors import TaskkitError
from taskkit.workspace.layout import find_layout
from taskkit.workspace.pool import work
from taskkit.workspace.pool.capacity import default_jobs
from taskkit.workspace.pool.pool import Pool
from taskkit.workspace.pool.processes import end_family, is_alive
from taskkit.workspace.pool.progress import Meter
from taskkit.workspace.pool.work import WorkerSetup
from tests.pool import jobs
from tests.pool.watching import leaving_no_process


@pytest.fixture
def results(tmp_path):
    def run(job, items, *shared, workers=1, **setup):
        pool = Pool(WorkerSetup(find_layout(tmp_path), browser=False, **setup), workers)
        with pool.map(job, items, *shared) as outcomes:
            return [outcome.result for outcome in sorted(outcomes, key=lambda outcome: outcome.index)]

    return run


def test_an_item_that_breaks_costs_only_itself_and_leaves_no_process(results, tmp_path):
    record = tmp_path / "spawned"
    with leaving_no_process():
        items = ["hang", "exit", "quit", "raise", "fine"]
        hung, exited, quit_, raised, fine = results(jobs.behave, items, record, workers=2, time_limit=2)
    assert "did not end within 2 seconds" in hung.message
    assert "ended with status 3" in exited.message
    assert "ended with status 4" in quit_.message
    assert "LookupError: no such thing" in raised.message
    assert fine == "fine"
    spawned = [int(pid) for pid in record.read_text().split()]
    assert len(spawned) == 3
    assert not [pid for pid in spawned if psutil.pid_exists(pid) and is_alive(psutil.Process(pid))]


def test_a_worker_that_has_grown_is_replaced(results, monkeypatch):
    monkeypatch.setattr(work, "_MEMORY_GROWTH", 50 << 20)
    first, second, grown, after = results(jobs.hoard, [0, 0, 80, 0])
    assert first == second == grown != after


def test_a_worker_has_the_phones_time_zone_on_a_machine_with_no_zone_files(results, tmp_path, monkeypatch):
    monkeypatch.setenv("TZDIR", str(tmp_path))
    assert results(jobs.hours_from_utc, [None]) == [8]


def test_sets_have_one_order_in_every_run(results, monkeypatch):
    orders = []
    for seed in ("11", "12"):
        monkeypatch.setenv("PYTHONHASHSEED", seed)
        orders += results(jobs.order_of, ["abcdefghijklmnop"])
    assert orders[0] == orders[1]


def test_only_the_simulator_is_reached(results):
    with socket.create_server(("127.0.0.1", 0)) as server, socket.socket(type=socket.SOCK_DGRAM) as listener:
        listener.bind(server.getsockname())
        outcomes = results(jobs.reach, ["simulator", "tcp", "udp"], server.getsockname()[1])
    assert outcomes == ["reached", "refused", "refused"]


def test_a_number_that_has_passed_to_a_stranger_is_not_signalled(monkeypatch):
    sleeper = "import time; time.sleep(60)"
    parent = (
        f"import subprocess, sys; subprocess.Popen([sys.executable, '-c', {sleeper!r}]); print(flush=True)"
    )
    command = [sys.executable, "-c", f"{parent}; {sleeper}"]
    with subprocess.Popen(command, stdout=subprocess.PIPE, start_new_session=True) as stranger:
        stranger.stdout.readline()
        real = psutil.Process(stranger.pid)
        (child,) = real.children()
        try:
            with monkeypatch.context() as patch:  # an earlier process of the same number
                patch.setattr(psutil.Process, "_get_ident", lambda self: (self.pid, 1.0))
                earlier = psutil.Process(stranger.pid)
            end_family(earlier, [earlier])
            assert is_alive(real)
            assert is_alive(child)
            end_family(real)
            assert not is_alive(child)
        finally:
            stranger.kill()


@pytest.mark.parametrize(
    ("line", "files", "browser", "expected"),
    [
        ("0::/a/b", {}, True, 8),
        ("0::/a/b", {"a/b/cpu.max": "max 100000", "a/cpu.max": "250000 100000"}, True, 3),
        (
            "0::/a",
            {"a/memory.max": str(5 << 30), "a/memory.stat": f"anon {2 << 30}\nfile {3 << 30}"},
            True,
            3,
        ),
        ("0::/", {"memory.max": str(1 << 30), "memory.stat": "anon 0"}, False, 4),
        ("0::/", {"memory.max": "1000", "memory.stat": "anon 0"}, True, 1),
        ("3:cpu:/", {"cpu/cpu.cfs_quota_us": "200000", "cpu/cpu.cfs_period_us": "100000"}, True, 2),
        ("3:cpu:/", {"cpu/cpu.cfs_quota_us": "-1", "cpu/cpu.cfs_period_us": "100000"}, True, 8),
    ],
)
def test_the_default_fits_cores_and_memory(tmp_path, monkeypatch, line, files, browser, expected):
    memory = psutil.virtual_memory()._replace(available=64 << 30)
    monkeypatch.setattr(psutil, "virtual_memory", lambda: memory)
    monkeypatch.setattr("os.sched_getaffinity", lambda _: range(8), raising=False)
    named = {f"sys/fs/cgroup/{name}": text for name, text in files.items()}
    for name, text in {"proc/self/cgroup": line, **named}.items():
        (tmp_path / name).parent.mkdir(parents=True, exist_ok=True)
        (tmp_path / name).write_text(text)
    assert default_jobs(browser=browser, root=tmp_path) == expected


def test_the_estimate_leaves_out_start_up_and_what_was_cached(monkeypatch):
    clock, seen = [0], []
    monkeypatch.setattr(
        "taskkit.workspace.pool.progress.time", type("Clock", (), {"monotonic": lambda: clock[0]})
    )
    meter = Meter(100, 4, seen.append)
    meter.advance(96)
    clock[0] = 17
    meter.advance(costly=True, seconds=10)
    assert [(each.done, each.seconds_left) for each in seen] == [(96, None), (97, 30)]


def test_no_jobs_is_refused(tmp_path):
    with pytest.raises(TaskkitError, match="--jobs 1 or more"):
        Pool(WorkerSetup(find_layout(tmp_path)), 0)
