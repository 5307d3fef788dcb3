"""Programs on a real checkout."""

import pytest

from benchmarks.bench_env_replay import scratch_checkout
from benchmarks.programs import EXAMPLES, check, counterparts


def test_each_program_has_its_counterpart():
    names = sorted(each.partition(".")[2] for each in counterparts()["COUNTERPARTS"])
    assert names == sorted(file.stem for file in (EXAMPLES / "programs").iterdir())


@pytest.mark.slow
def test_a_program_is_proven_without_taskkit_and_passes_the_benchmarks_judge(checkout, tmp_path):
    workspace = scratch_checkout(checkout, tmp_path)
    assert check(workspace, "clock.EnableAllAlarms") == ("proven", None)
    written = (workspace / "bench_env/generated_task/clock_gen").rglob("*.py")
    assert not [
        file
        for file in written
        if "import taskkit" in (text := file.read_text("utf-8")) or "from taskkit" in text
    ]
