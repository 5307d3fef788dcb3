"""What later versions of MobileGym, and the benchmarks built on it, do differently."""

import pytest

import taskkit
from taskkit.episodes.actions import InvalidAction, read_action
from taskkit.workspace.layout import find_layout
from taskkit.workspace.protocol_gaps import protocol_gaps

BUILT = """\
from taskkit.sdk import CriteriaTask


async def _prepare(self, env):
    await env.set_state({"apps": {"clock": {"settings": {"risingVolume": False}}}}, strict=True)


for _name in ("Rise", "Swell"):
    globals()[_name] = type(_name, (CriteriaTask,), {
        "__module__": __name__,
        "templates": ["Turn on the rising volume."],
        "apps": ["clock"],
        "criteria": {"settings.risingVolume": True},
        "optimal_paths": [["tab.settings", "settings.risingVolume.toggle"]],
        "_prepare": _prepare,
    })
"""


def test_classes_built_by_calls_are_run_and_never_called_unknown(tmp_path, run):
    (tmp_path / "tasks/made").mkdir(parents=True)
    (tmp_path / "tasks/made/tasks.py").write_text(BUILT)
    (tmp_path / "splits").mkdir()
    (tmp_path / "splits/train.txt").write_text("made.Rise\n")
    proofs = taskkit.validate("made", seeds=[0], probes=["solution"], workspace=tmp_path, jobs=1).tasks
    assert [(each.id, each.probes[0].status) for each in proofs] == [
        ("made.Rise", "passed"),
        ("made.Swell", "passed"),
    ]
    for words in (["tasks"], ["tasks", "made.Rise"]):
        assert "builds classes by calls" in run(*words).stderr
    assert "TK551" not in [each.rule for each in taskkit.lint_paths(workspace=tmp_path).findings]


def test_what_set_up_asks_of_the_environment_is_compared(tmp_path):
    (runner := tmp_path / "bench_env/runner/base.py").parent.mkdir(parents=True)
    runner.write_text(
        "async def setup(env, task):\n    await env.set_state({}, strict=True)\n"
        "    await env.set_state({}, atomic=True)\n    await env.shake()\n"
        "    if hasattr(env, 'begin'):\n        env.begin(task.id)\n"
    )
    assert list(protocol_gaps(find_layout(tmp_path))) == [
        "bench_env/runner/base.py:3 calls env.set_state(atomic=...), which taskkit does not have",
        "bench_env/runner/base.py:4 calls env.shake(), which taskkit does not have",
    ]


def test_mobilegym_as_released_has_no_gap(checkout):
    assert list(protocol_gaps(find_layout(checkout))) == []


def test_an_action_that_cannot_be_taken_is_refused_by_name():
    with pytest.raises(InvalidAction, match="app_tool"):
        read_action({"action": "app_tool", "name": "send"})
