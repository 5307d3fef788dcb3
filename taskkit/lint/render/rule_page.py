"""The rules as Markdown."""

from __future__ import annotations

from collections.abc import Iterator, Mapping, Sequence
from pathlib import PurePosixPath

from taskkit.lint.rule import Rule

_GROUPS = {
    "TK0": "Files and suppressions",
    "TK1": "Declarations",
    "TK2": "App source",
    "TK3": "Task parameters, templates and conventions",
    "TK4": "Judges, state paths and the AnswerSheet",
    "TK5": "Solutions and splits",
}
_LANGUAGES = {".py": "python", ".json": "jsonc", ".txt": "text"}
_PREFACE = """\
# Lint rules

<!-- Written by scripts/reference_docs.py from the rules themselves. -->

An error is certainly broken, and a warning is probably wrong. A convention is style: it is off unless
selected, or turned on by the profile `mobilegym`. `taskkit rule CODE` shows a rule in the terminal, and
[Lint](ci.md#lint) says how to choose and silence rules. Every example runs as a test."""


def rules_page(rules: Sequence[Rule]) -> str:
    parts = [_PREFACE]
    for prefix, title in _GROUPS.items():
        rows = [_row(rule) for rule in rules if rule.code.startswith(prefix)]
        parts += [
            f"## {title}",
            "\n".join(["| Code | Name | Severity | Finds |", "|---|---|---|---|", *rows]),
        ]
    return "\n\n".join([*parts, "## Each rule", *map(rule_section, rules)]) + "\n"


def rule_section(rule: Rule) -> str:
    heading = [f"### {rule.code} {rule.name}", f"Severity: {_severity(rule)}.", rule.reason]
    return "\n\n".join(
        [*heading, *_example("Bad", rule.bad), *_example("Good", changed_files(rule.bad, rule.good))]
    )


def changed_files(bad: Mapping[str, str], good: Mapping[str, str]) -> Mapping[str, str]:
    """The good example without the files that the bad one has already shown."""
    return {name: text for name, text in good.items() if bad.get(name) != text} or good


def _severity(rule: Rule) -> str:
    return rule.severity + (", fixable" if rule.fixable else "")


def _row(rule: Rule) -> str:
    link = f"[{rule.code}](#{rule.code.lower()}-{rule.name})"
    summary = rule.summary.replace("|", "\\|")
    return f"| {link} | `{rule.name}` | {_severity(rule)} | {summary} |"


def _example(verdict: str, files: Mapping[str, str]) -> Iterator[str]:
    for name, text in files.items():
        suffix = PurePosixPath(name).suffix
        yield f"{verdict}, `{name}`:\n\n```{_LANGUAGES.get(suffix, suffix[1:])}\n{text}```"
