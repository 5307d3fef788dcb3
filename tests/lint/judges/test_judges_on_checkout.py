"""The rules on judges, state, answers, solutions and splits, held against the labelled findings."""

import json

import pytest

from taskkit.api.lint import lint_paths

RULE_OF_KIND = {
    "optimal_path_unknown_id": "unknown-step-id",
    "query_without_answer_fields": "query-without-answer-fields",
    "field_matcher_ignored": "field-matcher-ignored",
    "expected_response_dead": "expected-response-dead",
    "criteria_never_evaluated": "criteria-never-evaluated",
    "criteria_task_without_criteria": "criteria-task-without-criteria",
    "passed_constant_true": "passed-constant-true",
    "sheet_submit_not_checked": "sheet-submit-not-checked",
    "expected_changes_whole_app": "expected-changes-whole-app",
    "ignore_pattern_never_matches": "ignore-pattern-never-matches",
    "goal_initially_true": "goal-initially-true",
}


@pytest.fixture(scope="module")
def known(shared):
    return json.loads((shared / "known-findings.json").read_text(encoding="utf-8"))


@pytest.fixture(scope="module")
def findings(checkout):
    result = lint_paths(workspace=checkout, profile="mobilegym", select=["TK4", "TK5"], baseline=False)
    assert result.failures == []
    return result.findings


def test_every_listed_finding_is_found(known, findings):
    listed = [entry for entry in known["findings"] if entry["kind"] in RULE_OF_KIND]
    assert listed
    for entry in listed:
        place = (RULE_OF_KIND[entry["kind"]], entry["task"], entry["file"])
        assert any(
            (found.name, found.task, found.file) == place
            and entry["subject"] in (None, found.key)
            and entry.get("line") in (None, found.line)
            for found in findings
        ), entry


@pytest.mark.parametrize("kind", RULE_OF_KIND)
def test_severity_and_count(kind, known, findings):
    labelled = known["kinds"][kind]
    found = [finding for finding in findings if finding.name == RULE_OF_KIND[kind]]
    assert {finding.severity for finding in found} == {labelled["severity"]}
    assert len(found) <= labelled["count"]
    if labelled["detectable_by"] == "static":
        assert len(found) == labelled["count"]


def test_the_only_other_error_is_a_listed_leak(known, findings):
    """So the kinds that were checked with no findings give none."""
    leaks = {entry["task"] for entry in known["findings"] if entry["kind"] == "hint_is_answer"}
    others = [f for f in findings if f.severity == "error" and f.name not in RULE_OF_KIND.values()]
    assert {finding.name for finding in others} == {"hint-leaks-answer"}
    assert {finding.task for finding in others} <= leaks


def test_no_false_positive_is_reported(known, findings):
    reported = {
        (owner, subject)
        for found in findings
        if found.severity != "convention"
        for owner in (found.task, found.file)
        for subject in (found.key, found.line)
    }
    hits = {(hit["task"], hit["subject"]) for naive in known["false_positives"] for hit in naive["hits"]}
    assert hits & reported == set()
    assert [found for found in findings if found.name.startswith("unknown-expected")] == []
