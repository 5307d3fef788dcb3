"""Programs on a real checkout."""

import pytest

from benchmarks.bench_env_replay import scratch_checkout
from benchmarks.programs import EXAMPLES, build, objections, task_ids


def test_each_program_has_its_counterpart():
    assert sorted(task_ids()) == sorted(file.stem for file in (EXAMPLES / "programs").iterdir())


@pytest.mark.slow
def test_a_program_is_proven_without_taskkit_and_passes_the_benchmarks_judge(checkout, tmp_path):
    workspace = scratch_checkout(checkout, tmp_path)
    assert build(workspace, "EnableAllAlarms") == "proven"
    assert [*objections(workspace, ["EnableAllAlarms"], 1)] == [("clock.EnableAllAlarms", None)]
    written = (workspace / "bench_env/generated_task/clock_gen").rglob("*.py")
    assert not [
        file
        for file in written
        if "import taskkit" in (text := file.read_text("utf-8")) or "from taskkit" in text
    ]
