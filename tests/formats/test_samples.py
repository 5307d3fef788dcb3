"""What users stored with a release opens, whole, in this one."""

import json
from pathlib import Path

import pytest

from taskkit.appmodel.crawl.record import Crawl
from taskkit.author.generation.report import Generated
from taskkit.author.receipts import Receipt
from taskkit.author.report import NewTasks
from taskkit.episodes.agents.report import Run
from taskkit.episodes.export.folder import Manifest
from taskkit.lint.report import LintResult
from taskkit.proof.batch.cache import Entry
from taskkit.proof.report import Validation
from taskkit.workspace.snapshot_phone import Still
from tests.formats.readers import READERS, SAMPLES

WRITTEN_BY_TASKKIT = {
    "reports/validate.json": Validation,
    "reports/new-task.json": NewTasks,
    "reports/generate.json": Generated,
    "reports/lint.json": LintResult,
    "reports/crawl.json": Crawl,
    "reports/run.json": Run,
    "cache/proof.json": Entry,
    "cache/snapshot.json": Still,
    "cache/receipt.json": Receipt,
    "demos/.taskkit-export/manifest.json": Manifest,
}


@pytest.fixture(autouse=True)
def cache_elsewhere(tmp_path, monkeypatch):
    monkeypatch.setenv("TASKKIT_CACHE_DIR", str(tmp_path))


@pytest.mark.parametrize("name", READERS)
def test_a_users_file_opens(name):
    read, expected = READERS[name]
    assert read(SAMPLES, SAMPLES / name) == expected


def holds(now, then):
    """Keys may have been added since."""
    if isinstance(then, dict):
        return all(key in now and holds(now[key], value) for key, value in then.items())
    if isinstance(then, list):
        return len(now) == len(then) and all(map(holds, now, then))
    return now == then


@pytest.mark.parametrize("name", WRITTEN_BY_TASKKIT)
def test_a_result_opens_and_loses_nothing(name):
    stored = json.loads((SAMPLES / name).read_bytes())
    assert stored["version"] == 1
    assert holds(
        WRITTEN_BY_TASKKIT[name].model_validate(stored).model_dump(mode="json", by_alias=True), stored
    )


def test_the_manuals_table_names_each_sample():
    manual = (Path(__file__).parents[2] / "docs/formats.md").read_text(encoding="utf-8")
    assert [name for name in (*READERS, *WRITTEN_BY_TASKKIT) if f"`{name}`" not in manual] == []
