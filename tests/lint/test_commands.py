"""The real commands, with the real rules."""

import json

import pytest

from taskkit.base.resources import bundled
from taskkit.lint.registry import all_rules


def test_the_bundled_apps_are_clean_and_no_heavy_library_loads(run):
    done = run("lint", bundled("apps_nav"), "--profile", "mobilegym", env={"PYTHONPROFILEIMPORTTIME": "1"})
    assert (done.returncode, done.stdout) == (0, "No findings.\n")
    loaded = {line.rpartition("|")[2].strip() for line in done.stderr.splitlines()}
    assert "taskkit.lint.engine" in loaded
    assert not loaded & {"libcst", "playwright"}


@pytest.mark.parametrize("path", ["drafts", "drafts/new/draft.py"])
def test_a_task_file_outside_the_suites_is_checked(run_here, tmp_path, path):
    (tmp_path / "drafts/new").mkdir(parents=True)
    (tmp_path / "drafts/new/draft.py").write_text("x = 1\nclass Draft(:\n")
    done = run_here("lint", path, "--format", "json")
    places = [
        (finding["rule"], finding["file"], finding["line"]) for finding in json.loads(done.stdout)["findings"]
    ]
    assert (done.returncode, places) == (1, [("TK001", "drafts/new/draft.py", 2)])


def test_rule_lists_explains_and_suggests(run_here):
    assert [line.split()[0] for line in run_here("rule").stdout.splitlines()] == [
        rule.code for rule in all_rules()
    ]
    explained = run_here("rule", "tk001").stdout
    assert all(words in explained for words in ("unreadable-file", "cannot be read", "Bad, ", "Good, "))
    refused = run_here("rule", "unreadable")
    assert (refused.returncode, "TK001 unreadable-file" in refused.stderr) == (2, True)
