"""Findings for a terminal, each with its source line."""

from __future__ import annotations

from collections import Counter
from collections.abc import Callable, Iterator
from functools import lru_cache
from pathlib import Path

from rich.cells import cell_len

from taskkit.base.errors import TaskkitError
from taskkit.base.files import read_text
from taskkit.base.plurals import counted
from taskkit.lint.registry import all_rules
from taskkit.lint.report import Finding, LintResult, Statistics

_SHOWN_CHARACTERS = 120


class FindingText:
    """`plain` spells out what a terminal would obey. It is applied before the caret's place is measured."""

    def __init__(self, root: Path, plain: Callable[[str], str]) -> None:
        self._plain = plain
        self._lines_of = lru_cache(maxsize=1)(lambda file: _lines(root / file))

    def heading(self, finding: Finding) -> str:
        place = ":".join(str(part) for part in (finding.file, finding.line, finding.column) if part)
        what = finding.message.removesuffix(f". {finding.remedy}")
        return f"{place}: {finding.severity} {finding.rule} {what}".replace("\n", "\\n")

    def details(self, finding: Finding) -> Iterator[str]:
        gutter = " " * len(str(finding.line))
        for source in self._lines_of(finding.file)[finding.line - 1 : finding.line]:
            before, after = _window(source, (finding.column or 1) - 1)
            before, after = (self._plain(part).replace("\t", "    ") for part in (before, after))
            yield f"  {finding.line} | {before}{after}".rstrip()
            if finding.column:
                yield f"  {gutter} | {' ' * cell_len(before)}^"
        yield f"  {gutter} = {finding.remedy}".replace("\n", "\\n")
        tags = [finding.name, finding.task or finding.app, "fixable" if finding.fixable else None]
        yield f"  {gutter}   ({', '.join(filter(None, tags))})"


def _lines(file: Path) -> list[str]:
    try:
        return read_text(file).split("\n")
    except TaskkitError:
        return []


def _window(line: str, position: int) -> tuple[str, str]:
    """The text before and from `position`. Of a long line, only what is near it."""
    start = max(0, min(position - _SHOWN_CHARACTERS // 2, len(line) - _SHOWN_CHARACTERS))
    end = start + _SHOWN_CHARACTERS
    return "..." * (start > 0) + line[start:position], line[position:end] + "..." * (end < len(line))


def summary(result: LintResult) -> str:
    severities = Counter(finding.severity for finding in result.findings)
    counts = [
        counted(severities[name], name) for name in ("error", "warning", "convention") if severities[name]
    ]
    asides = {
        "fixable with --fix": sum(finding.fixable for finding in result.findings),
        "suppressed": result.statistics.suppressed,
        "in the baseline": result.statistics.baselined,
    }
    aside = ", ".join(f"{count} {words}" for words, count in asides.items() if count)
    return (", ".join(counts) or "No findings") + (f" ({aside})." if aside else ".")


def statistics_lines(statistics: Statistics) -> Iterator[str]:
    rules = {rule.code: rule for rule in all_rules()}
    if statistics.by_rule:
        yield "findings  rule"
        for code, count in statistics.by_rule.items():
            yield f"{count:>8}  {code}  {rules[code].severity:<10}  {rules[code].name}"
        yield ""
    if statistics.read:
        yield "    read  unknown"
        for kind, reading in statistics.read.items():
            yield f"{reading.total:>8}  {reading.unknown:>7}  {kind}"
        yield ""
