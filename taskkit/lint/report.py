"""What a run of the linter found."""

from __future__ import annotations

from typing import Literal

from pydantic import BaseModel, ConfigDict, Field

from taskkit.lint.rule import Severity


class Finding(BaseModel):
    rule: str
    """The stable code."""
    name: str
    severity: Severity
    file: str
    line: int
    column: int | None
    """From 1, in characters."""
    message: str
    """What is wrong and, after that, the remedy."""
    remedy: str
    app: str | None
    task: str | None
    key: str
    """The offending name or value."""
    fixable: bool


class Failure(BaseModel):
    """A fault of taskkit's own. What the rule or reader would have found is missing."""

    where: str
    file: str | None
    error: str

    def __str__(self) -> str:
        return f"taskkit's own {self.where} failed{f' on {self.file}' if self.file else ''}: {self.error}"


class BaselineEntry(BaseModel):
    model_config = ConfigDict(extra="forbid")

    rule: str
    file: str
    app: str | None = None
    task: str | None = None
    key: str
    count: int = Field(default=1, ge=1, description="Give how many such findings there are: 1 or more.")


class Reading(BaseModel):
    total: int
    unknown: int
    """How many could not be resolved, and so were not checked."""


class Statistics(BaseModel):
    by_rule: dict[str, int]
    read: dict[str, Reading]
    suppressed: int
    baselined: int


class FileChange(BaseModel):
    file: str
    fixes: int
    diff: str


class LintResult(BaseModel):
    version: Literal[1] = 1
    findings: list[Finding]
    statistics: Statistics
    failures: list[Failure] = []
    stale_baseline: list[BaselineEntry] = []
    """Entries that matched nothing, each with how many are left over."""
    changes: list[FileChange] = []
    """What was fixed, or with `diff` what would be."""
    written_baseline: str | None = None
    notes: list[str] = []
    """Paths in which nothing was checked, and files that could not be fixed."""


class RuleInfo(BaseModel):
    code: str
    name: str
    severity: Severity
    fixable: bool
    summary: str
    reason: str
    bad: dict[str, str]
    good: dict[str, str]
    """Examples, as the files of a small workspace by their path in it."""
