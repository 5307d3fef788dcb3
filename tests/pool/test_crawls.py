"""Several apps crawled at once."""

import json

import pytest

from tests.pool.small_apps import write_apps
from tests.pool.watching import leaving_no_process


@pytest.mark.slow
def test_an_app_that_is_broken_costs_only_itself(tmp_path, run):
    write_apps(tmp_path)
    with leaving_no_process():
        result = run("crawl", "hall", "ruin", "attic", "--jobs=2", "--format=json")
    report = json.loads(result.stdout)
    assert result.returncode == 1
    assert [(crawl["app"], crawl["actions"][0]["status"]) for crawl in report["crawls"]] == [
        ("hall", "worked"),
        ("attic", "worked"),
    ]
    assert "navigation.declaration.json:1" in report["errors"]["ruin"]
