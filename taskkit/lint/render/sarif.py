"""Findings as a SARIF 2.1.0 log."""

from __future__ import annotations

import hashlib
import json
import re
from collections import Counter
from importlib.metadata import version
from pathlib import Path
from typing import Any
from urllib.parse import quote

from taskkit.lint.baseline import Fingerprint, fingerprint
from taskkit.lint.registry import all_rules
from taskkit.lint.render.rule_page import rule_section
from taskkit.lint.report import Finding, LintResult
from taskkit.lint.rule import Rule

_SCHEMA = "https://docs.oasis-open.org/sarif/sarif/v2.1.0/errata01/os/schemas/sarif-schema-2.1.0.json"
_LEVELS = {"error": "error", "warning": "warning", "convention": "note"}
_ROOT = "%SRCROOT%"
# A viewer would make a link of this, even in plain text.
_LINK = re.compile(r"\[([^\[\]]*)\]\(")


def sarif_log(result: LintResult, root: Path) -> dict[str, Any]:
    rules = [rule for rule in all_rules() if rule.code in result.statistics.by_rule]
    indexes = {rule.code: index for index, rule in enumerate(rules)}
    seen: Counter[Fingerprint] = Counter()
    results = []
    for finding in result.findings:
        seen[fingerprint(finding)] += 1
        results.append(_result(finding, indexes[finding.rule], seen[fingerprint(finding)]))
    failures = [{"level": "error", "message": _message(str(failure))} for failure in result.failures]
    driver = {"name": "taskkit", "version": version("gui-taskkit"), "rules": list(map(_descriptor, rules))}
    run = {
        "tool": {"driver": driver},
        "invocations": [{"executionSuccessful": not failures, "toolExecutionNotifications": failures}],
        "originalUriBaseIds": {_ROOT: {"uri": root.as_uri().removesuffix("/") + "/"}},
        "columnKind": "unicodeCodePoints",
        "results": results,
    }
    return {"$schema": _SCHEMA, "version": "2.1.0", "runs": [run]}


def _message(text: str) -> dict[str, str]:
    # In SARIF a single brace starts a placeholder.
    return {"text": text.replace("{", "{{").replace("}", "}}")}


def _descriptor(rule: Rule) -> dict[str, Any]:
    return {
        "id": rule.code,
        "name": rule.name,
        "shortDescription": _message(rule.summary),
        "fullDescription": _message(" ".join(rule.reason.split())),
        "help": {**_message(rule.reason), "markdown": _message(rule_section(rule))["text"]},
        "defaultConfiguration": {"level": _LEVELS[rule.severity]},
    }


def _result(finding: Finding, rule_index: int, occurrence: int) -> dict[str, Any]:
    path = Path(finding.file)
    relative = {"uri": quote(finding.file, errors="surrogateescape"), "uriBaseId": _ROOT}
    location = {
        "artifactLocation": {"uri": path.as_uri()} if path.is_absolute() else relative,
        "region": {"startLine": finding.line} | ({"startColumn": finding.column} if finding.column else {}),
    }
    digest = hashlib.sha256(json.dumps(fingerprint(finding)).encode()).hexdigest()[:32]
    return {
        "ruleId": finding.rule,
        "ruleIndex": rule_index,
        "level": _LEVELS[finding.severity],
        "message": _message(_LINK.sub(r"\\[\1\\](", finding.message)),
        "locations": [{"physicalLocation": location}],
        "partialFingerprints": {"taskkit/v1": f"{digest}:{occurrence}"},
        "properties": {"app": finding.app, "task": finding.task, "fixable": finding.fixable},
    }
