"""What a rule is, and what it reports."""

from __future__ import annotations

import inspect
import textwrap
from collections.abc import Callable, Iterable, Mapping
from dataclasses import dataclass
from pathlib import Path
from typing import Any, Literal, Protocol, TypeVar

Severity = Literal["error", "warning", "convention"]
"""Conventions are off unless selected, or turned on by a profile."""


class Subject(Protocol):
    """Something that rules look at: an app, a task, a file of tasks, a split."""

    @property
    def file(self) -> Path: ...
    @property
    def app(self) -> str | None: ...
    @property
    def task(self) -> str | None: ...


@dataclass(frozen=True)
class Replacement:
    """New source for the expression at this span. As in `ast`, lines count from 1 and UTF-8 bytes from 0."""

    line: int
    column: int
    end_line: int
    end_column: int
    source: str


@dataclass(frozen=True)
class Fix:
    """A safe edit of the Python file that the problem is in."""

    title: str
    replacements: tuple[Replacement, ...]


@dataclass(frozen=True)
class Problem:
    key: str
    """The offending name or value. With the rule, the file and the task, it is what a baseline remembers."""
    message: str
    """What is wrong, naming the key."""
    remedy: str
    """What to write."""
    line: int
    column: int | None = None
    """From 1, in characters."""
    file: Path | None = None
    """Where it is, if not in the subject's own file."""
    fix: Fix | None = None


@dataclass(frozen=True)
class Rule:
    code: str
    name: str
    severity: Severity
    reason: str
    """What it finds, in one line; then why that matters."""
    subject: type[Any]
    check: Callable[[Any], Iterable[Problem]]
    bad: Mapping[str, str]
    good: Mapping[str, str]
    """Examples, as the files of a small workspace by their path in it."""
    fixable: bool = False

    @property
    def summary(self) -> str:
        return " ".join(self.reason.partition("\n\n")[0].split())


_Subject = TypeVar("_Subject", bound=Subject)


def rule(
    code: str,
    name: str,
    severity: Severity,
    subject: type[_Subject],
    *,
    bad: Mapping[str, str],
    good: Mapping[str, str],
    fixable: bool = False,
) -> Callable[[Callable[[_Subject], Iterable[Problem]]], Rule]:
    """Make a rule of a function of one subject. Its docstring is the rule's reason."""

    def define(check: Callable[[_Subject], Iterable[Problem]]) -> Rule:
        reason = inspect.getdoc(check) or ""
        return Rule(code, name, severity, reason, subject, check, _dedented(bad), _dedented(good), fixable)

    return define


def _dedented(files: Mapping[str, str]) -> dict[str, str]:
    return {path: textwrap.dedent(text).strip("\n") + "\n" for path, text in files.items()}
