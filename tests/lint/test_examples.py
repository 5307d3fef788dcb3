"""Every rule's own examples, run as tests. One group alone: `pytest tests/lint/test_examples.py -k TK3`."""

import re

import pytest

from taskkit.api.lint import lint_paths
from taskkit.lint.registry import all_rules

each_rule = pytest.mark.parametrize("rule", all_rules(), ids=lambda rule: rule.code)


def lint_example(rule, files, folder, **options):
    for name, text in files.items():
        (folder / name).parent.mkdir(parents=True, exist_ok=True)
        (folder / name).write_text(text, encoding="utf-8")
    result = lint_paths(workspace=folder, select=[rule.code], **options)
    assert result.failures == []
    return result


def test_codes_and_names_are_unique():
    for words in ([rule.code for rule in all_rules()], [rule.name for rule in all_rules()]):
        assert [word for word in words if words.count(word) > 1] == []


@each_rule
def test_the_bad_example_is_found(rule, tmp_path):
    assert re.fullmatch(r"TK\d{3}", rule.code)
    assert re.fullmatch(r"[a-z0-9]+(-[a-z0-9]+)*", rule.name)
    assert rule.reason
    findings = lint_example(rule, rule.bad, tmp_path).findings
    assert {finding.rule for finding in findings} == {rule.code}
    for finding in findings:
        assert 1 <= finding.line <= len(rule.bad[finding.file].splitlines())
        assert finding.remedy and finding.remedy in finding.message
        assert rule.fixable or not finding.fixable


@each_rule
def test_the_good_example_is_clean(rule, tmp_path):
    assert lint_example(rule, rule.good, tmp_path).findings == []


@pytest.mark.parametrize("rule", [rule for rule in all_rules() if rule.fixable], ids=lambda rule: rule.code)
def test_the_fix_clears_the_bad_example_once_and_for_all(rule, tmp_path):
    fixed = lint_example(rule, rule.bad, tmp_path, fix=True)
    assert fixed.changes
    assert fixed.findings == []
    again = lint_example(rule, {}, tmp_path, fix=True)
    assert (again.changes, again.findings) == ([], [])
