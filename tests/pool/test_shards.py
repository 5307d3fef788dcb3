import pytest
from hypothesis import given
from hypothesis import strategies as st

import taskkit
from taskkit.proof.batch.shards import parse_shard, places_in, shard_report
from taskkit.proof.report import Validation
from taskkit.workspace.layout import find_layout
from tests.proof.reported import every_kind

TASKS = every_kind().tasks


@pytest.fixture
def shard(tmp_path):
    def write(number, count, tasks=TASKS, plan="plan", encoding="utf-8"):
        ids = [task.id for task in tasks]
        own = [tasks[place] for place in places_in((number, count), ids)]
        part = Validation(tasks=own, shard=(number, count))
        report = shard_report(part, find_layout(tmp_path), selection=ids, options=[plan])
        file = tmp_path / f"{len(list(tmp_path.iterdir()))}.json"
        file.write_text(report.model_dump_json(), encoding=encoding)
        return file

    return write


@given(st.lists(st.integers().map(str), unique=True), st.integers(1, 9))
def test_shards_are_even_and_hold_each_task_once(ids, count):
    parts = [places_in((number, count), ids) for number in range(1, count + 1)]
    assert sorted(place for part in parts for place in part) == list(range(len(ids)))
    assert max(map(len, parts)) - min(map(len, parts)) <= 1


@pytest.mark.parametrize("text", ["0/2", "3/2", "1", "1/0", "-1/2", "a/b", "", "1/2/3"])
def test_a_bad_shard_is_refused(text):
    with pytest.raises(taskkit.TaskkitError, match="Write I/N"):
        parse_shard(text)


def test_merging_restores_the_order_and_the_groups(shard, tmp_path):
    files = [shard(3, 3, encoding="utf-16"), shard(1, 3, encoding="utf-8-sig"), shard(2, 3)]
    merged = taskkit.merge(*files, workspace=tmp_path)
    assert (merged.tasks, merged.shard) == (TASKS, None)
    assert [group.tasks for group in merged.groups] == [["chat.Forward", "chat.Send"]]


def test_a_shard_may_be_empty(shard, tmp_path):
    files = [shard(number, 2, TASKS[:1]) for number in (1, 2)]
    assert taskkit.merge(*files, workspace=tmp_path).tasks == TASKS[:1]


@pytest.mark.parametrize(
    ("second", "words"),
    [
        ((3, 3), "no report of shard 2/3"),
        ((1, 3), "shard 1/3 is also in"),
        ((2, 2), "number of shards is not that of"),
        ((2, 3, TASKS[1:]), "selection of tasks is not that of"),
        ((2, 3, TASKS, "other"), "seeds, probes or options is not that of"),
    ],
)
def test_shards_that_do_not_fit_are_refused(shard, tmp_path, second, words):
    with pytest.raises(taskkit.TaskkitError, match=words):
        taskkit.merge(shard(1, 3), shard(*second), workspace=tmp_path)


@pytest.mark.parametrize(
    ("text", "words"),
    [
        (every_kind().model_dump_json(), "not the report of a shard"),
        ("[]", "not the report of a shard"),
        ('{"version": 2}', "reads version 1"),
        ('{"shard": [1, 1], "tasks": 3}', "Make each report with"),
        ('{"shard": [1', "report.json:1"),
    ],
    ids=["whole", "list", "newer", "invalid", "cut"],
)
def test_another_file_is_refused(tmp_path, text, words):
    (tmp_path / "report.json").write_text(text, encoding="utf-8")
    with pytest.raises(taskkit.TaskkitError, match=words):
        taskkit.merge(tmp_path / "report.json", workspace=tmp_path)


def test_a_report_replaces_only_an_earlier_one(shard, tmp_path):
    whole, files = shard(1, 1), {"html": tmp_path / "r.html", "junit": tmp_path / "r.xml"}
    for _ in range(2):
        taskkit.merge(whole, workspace=tmp_path, **files)
    files["html"].write_text("mine")
    with pytest.raises(taskkit.TaskkitError, match="no report of taskkit's"):
        taskkit.merge(whole, workspace=tmp_path, **files)
    assert files["html"].read_text() == "mine"
