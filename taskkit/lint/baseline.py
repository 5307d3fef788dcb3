"""The findings that a project already had, remembered without their lines."""

from __future__ import annotations

import json
import os
from collections import Counter
from collections.abc import Iterable
from pathlib import Path
from typing import Literal

from pydantic import BaseModel, ConfigDict, Field

from taskkit.base.errors import TaskkitError
from taskkit.base.files import write_atomic
from taskkit.base.jsonfile import read_document
from taskkit.lint.report import BaselineEntry, Finding
from taskkit.nav.load import validate_quickly

DEFAULT_BASELINE = "taskkit-baseline.json"

Fingerprint = tuple[str, str, str, str, str]
"""File, rule, app, task and key."""


class Baseline(BaseModel):
    """What `taskkit lint --write-baseline` writes."""

    model_config = ConfigDict(extra="forbid")

    version: Literal[1] = 1
    accepted: list[BaselineEntry] = Field(description="The findings that do not fail a run.")


def fingerprint(item: Finding | BaselineEntry) -> Fingerprint:
    return item.file, item.rule, item.app or "", item.task or "", item.key


def entries_of(counts: Counter[Fingerprint]) -> list[BaselineEntry]:
    return [
        BaselineEntry(rule=rule, file=file, app=app or None, task=task or None, key=key, count=count)
        for (file, rule, app, task, key), count in sorted(counts.items())
        if count > 0
    ]


def read_baseline(path: Path) -> Counter[Fingerprint]:
    if not path.exists():
        remedy = "Write it with `taskkit lint --write-baseline`, or pass --no-baseline."
        raise TaskkitError("the baseline does not exist", file=path, remedy=remedy)
    counts: Counter[Fingerprint] = Counter()
    for entry in validate_quickly(read_document(path), Baseline).accepted:
        counts[fingerprint(entry)] += entry.count
    return counts


def baseline_to_replace(path: Path) -> Counter[Fingerprint]:
    """What is there now. Refuses a file that is not a baseline."""
    if not os.path.lexists(path):
        return Counter()
    try:
        return read_baseline(path)
    except TaskkitError as error:
        raise TaskkitError(
            f"this is not a baseline that taskkit can read, so it was left alone ({error.message})",
            file=path,
            line=error.line,
            remedy="Choose another name, or remove it first.",
        ) from None


def save_baseline(path: Path, entries: Iterable[BaselineEntry]) -> None:
    # An entry a line, so that a change reads well in a diff.
    rows = (json.dumps(entry.model_dump(exclude_defaults=True), ensure_ascii=False) for entry in entries)
    body = ",".join(f"\n    {row}" for row in rows)
    text = f'{{\n  "version": 1,\n  "accepted": [{body}\n  ]\n}}\n'
    write_atomic(path, text.encode(errors="backslashreplace"), overwrite=True)
