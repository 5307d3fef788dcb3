"""Printing what `lint` found."""

from __future__ import annotations

import sys
from collections.abc import Iterator
from pathlib import Path

import click

from taskkit.base.plurals import counted
from taskkit.base.terminal import without_controls
from taskkit.cli.output import note, plain, show, show_json
from taskkit.lint.render.github import annotation
from taskkit.lint.render.text import FindingText, statistics_lines, summary
from taskkit.lint.report import LintResult

_COLOURS = {"error": "red", "warning": "yellow", "convention": "cyan"}


def show_result(result: LintResult, root: Path, output_format: str, *, diff: bool, statistics: bool) -> None:
    is_report = output_format == "text" and not diff
    if output_format == "json":
        show_json(result.model_dump())
    elif output_format == "sarif":
        from taskkit.lint.render.sarif import sarif_log

        show_json(sarif_log(result, root))
    elif output_format == "github":
        for finding in result.findings:
            click.echo(without_controls(annotation(finding, root)))
    elif diff:
        _show_diff("".join(change.diff for change in result.changes))
    elif not statistics:
        _show_findings(result, root)
    say = show if is_report else note
    if statistics and output_format != "json":
        for line in statistics_lines(result.statistics):
            say(line)
    if output_format == "text":
        say(summary(result))
    for line in _remarks(result, diff=diff):
        note(line)


def _show_findings(result: LintResult, root: Path) -> None:
    text = FindingText(root, plain)
    for finding in result.findings:
        show(text.heading(finding), colour=_COLOURS[finding.severity])
        show("\n".join(text.details(finding)) + "\n")


def _show_diff(diff: str) -> None:
    # A pipe gets the exact bytes, CR included, or the patch would not apply.
    click.echo(plain(diff.replace("\r\n", "\n")) if sys.stdout.isatty() else diff.encode(), nl=False)


def _remarks(result: LintResult, *, diff: bool) -> Iterator[str]:
    if result.changes:
        fixes = counted(sum(change.fixes for change in result.changes), "fix", "fixes")
        yield f"{'Would apply' if diff else 'Applied'} {fixes} in {counted(len(result.changes), 'file')}."
    if result.written_baseline:
        yield f"Wrote the baseline {result.written_baseline}."
    for entry in result.stale_baseline:
        yield f"no longer found: {entry.file}: {entry.rule} {entry.key!r} {entry.task or ''}".rstrip()
    if result.stale_baseline:
        yield "Run `taskkit lint --write-baseline` to drop these from the baseline."
    yield from (f"note: {text}" for text in result.notes)
    yield from (f"error: {failure}" for failure in result.failures)
    if result.failures:
        yield "  Findings may be missing. Please report this; until then, --ignore the rule."
