"""`lint` and `rule`."""

from __future__ import annotations

from collections import Counter
from collections.abc import Sequence
from pathlib import Path

from taskkit.lint.engine import Engine
from taskkit.lint.project import Project
from taskkit.lint.registry import all_rules, matching_rules
from taskkit.lint.report import Failure, Finding, LintResult, Reading, Statistics
from taskkit.workspace.layout import find_layout


def lint_paths(
    *paths: str | Path,
    workspace: Path | str | None = None,
    select: Sequence[str] = (),
    profile: str | None = None,
) -> LintResult:
    """Check apps, tasks and splits without running them."""
    layout = find_layout(workspace)
    project = Project(layout, [(layout.root / path).resolve() for path in paths])
    default = [rule for rule in all_rules() if profile or rule.severity != "convention"]
    chosen = [rule for words in select for word in words.split(",") for rule in matching_rules(word)]
    engine = Engine(project, chosen if select else default)
    findings = [
        Finding(
            rule=hit.rule.code,
            name=hit.rule.name,
            severity=hit.rule.severity,
            file=layout.relative(hit.file),
            line=hit.problem.line,
            column=hit.problem.column,
            message=f"{hit.problem.message}. {hit.problem.remedy}",
            remedy=hit.problem.remedy,
            app=hit.app,
            task=hit.task,
            key=hit.problem.key,
            fixable=bool(hit.problem.fix),
        )
        for hit in engine.check(engine.read(), engine.rules)
    ]
    read = {kind: Reading(total=n, unknown=project.unknown[kind]) for kind, n in project.counts.items()}
    by_rule = Counter(finding.rule for finding in findings)
    return LintResult(
        findings=findings,
        statistics=Statistics(by_rule=by_rule, read=read, suppressed=0, baselined=0),
        failures=[Failure(where=c.where, file=c.file and str(c.file), error=c.error) for c in engine.crashes],
    )
