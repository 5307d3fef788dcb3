import json
import shutil
from pathlib import Path

import pytest
from pytest import approx

import taskkit
from taskkit.episodes.scoring.estimates import estimate, pass_at

RECORDED = Path(__file__).parents[1] / "formats/v1/episode.jsonl"


def row(task, stop="COMPLETE", met=True, clean=True, *, steps=7, error=None, apps=("notes",), level="L1"):
    judge = None if error else {"success": met, "clean": clean, "progress": 1.0 if met else 0.5, "issues": []}
    execution = {"steps": steps, "stop_reason": stop, "error": error}
    return {"id": task, "apps": apps, "difficulty": level, "execution": execution, "judge": judge}


def write_run(folder, rows):
    folder.mkdir(parents=True)
    (folder / "results.jsonl").write_text("".join(json.dumps(each) + "\n" for each in rows))
    return folder


@pytest.fixture
def results(tmp_path):
    rows = [
        *(row(f"a.Easy_i{instance}") for instance in (0, 0, 0, 1, 1, 1)),
        *(row("a.Hard", "MAX_STEPS", met=False, apps=("notes", "map"), level="L2") for _ in range(5)),
        row("a.Mixed"),
        row("a.Mixed", clean=False),
        row("a.Mixed", "MAX_STEPS"),
        row("a.Mixed", "ERROR", error="no model"),
    ]
    run = write_run(tmp_path / "runs/第 1 次", rows)
    write_run(run / "shards/p00", rows[:3])
    (run / "errors.jsonl").write_text('{"id": "a.Mixed"}\n')
    return run.parent


def test_the_metrics_of_a_runners_folder(results):
    scores = taskkit.score(results)
    all_of = scores.overall
    assert (all_of.episodes, all_of.errors) == (15, 1)
    values = [each.value for each in (all_of.sr, all_of.pr, all_of.fc, all_of.use, all_of.ot)]
    assert values == approx([7 / 14, 11.5 / 15, 1 / 15, 1 / 15, 1 / 15])
    assert {k: each.value for k, each in all_of.pass_at.items()} == approx({1: (2 + 1 / 3) / 4, 3: 3 / 4})
    assert {name: each.episodes for name, each in scores.by_app.items()} == {"map": 5, "notes": 15}
    assert {name: each.sr.value for name, each in scores.by_difficulty.items()} == {"L1": 7 / 9, "L2": 0}
    assert [(each.id, each.flag, each.proposed_difficulty) for each in scores.templates] == [
        ("a.Easy", "always", "L1"),
        ("a.Hard", "never", "L4"),
        ("a.Mixed", None, None),
    ]


def test_the_command_says_what_it_flags_and_what_it_left_out(results, run_here):
    shutil.copy(RECORDED, results / "whole.jsonl")
    (results / "cut.jsonl").write_bytes(RECORDED.read_bytes()[:-30])
    shown = run_here("score", results, "-k", "4").stdout
    assert shown.splitlines()[1].split()[:4] == ["All", "16", "1", "53.3"]
    for words in (
        "a.Hard  0/5  L2 -> L4  0% succeed",
        "1 episode with no end",
        "4 instances with fewer than 4",
    ):
        assert words in shown


def test_what_holds_no_result_is_refused(tmp_path, run_here):
    (tmp_path / "other.jsonl").write_text('\n{"name": "x"}\n')
    assert "there is no episode here" in run_here("score", tmp_path).stderr
    assert "other.jsonl:2: this is no episode's result" in run_here("score", "other.jsonl").stderr


def test_an_interval_is_wilsons_and_widens_where_a_templates_episodes_end_alike():
    values = [1] * 8 + [0] * 2
    alone = estimate(enumerate(values), 0.95)
    assert (alone.low, alone.high) == approx((0.4902, 0.9433), abs=1e-4)
    repeated = estimate([*enumerate(values)] * 20, 0.95)
    assert (repeated.low, repeated.high, repeated.count) == approx((alone.low, alone.high, 200))
    of_one = estimate([("a", value) for value in values], 0.95)
    assert of_one == alone


def test_pass_at_k():
    assert [pass_at(2, 4, won) for won in range(5)] == approx([0, 1 / 2, 5 / 6, 1, 1])
    assert [pass_at(5, 2, won) for won in range(2)] == [0, 1]
