"""A selector means the same tasks to `lint` as to `validate`, though they share a file with others."""

import pytest

import taskkit
from tests.faults.house import build_house
from tests.faults.test_interruptions import FIXABLE


@pytest.fixture
def house(tmp_path):
    build_house(tmp_path)
    (tmp_path / "tasks/turns").mkdir()
    both = FIXABLE.format(name="Up") + FIXABLE.format(name="Down").partition("\n")[2]
    (tmp_path / "tasks/turns/tasks.py").write_text(both)
    return tmp_path


def blamed(house, *names, **options):
    result = taskkit.lint_paths(*names, select=["TK301"], workspace=house, **options)
    return [finding.task for finding in result.findings]


@pytest.mark.parametrize(
    ("names", "tasks"),
    [
        (["Up"], ["turns.Up"]),
        (["turns.D*"], ["turns.Down"]),
        (["turns"], ["turns.Up", "turns.Down"]),
        (["Up", "tasks/turns"], ["turns.Up", "turns.Down"]),
    ],
)
def test_findings(house, names, tasks):
    assert blamed(house, *names) == tasks


def test_a_fix_leaves_the_neighbour_alone(house):
    assert blamed(house, "Up", fix=True) == []
    assert blamed(house) == ["turns.Down"]


def test_the_neighbours_entry_stays_in_the_baseline(house):
    blamed(house, write_baseline=True)
    assert taskkit.lint_paths("Up", select=["TK301"], workspace=house).stale_baseline == []
    blamed(house, "Up", write_baseline=True)
    assert blamed(house) == []
