"""The splits of a workspace: text files with a task id on each line."""

from __future__ import annotations

import re
from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path

from taskkit.base.errors import TaskkitError
from taskkit.base.files import read_text
from taskkit.lint.project import Project
from taskkit.workspace.conventions import conventions_of
from taskkit.workspace.ledger import digest_of_text

_HEADER = "# Written by `taskkit generate`, which leaves an edited file alone. Digest: "
_HELD_OUT = frozenset({"test", "val", "valid", "validation", "eval", "dev"})


@dataclass(frozen=True)
class Entry:
    id: str
    line: int


@dataclass(frozen=True)
class Split:
    project: Project
    file: Path
    entries: tuple[Entry, ...]
    app: None = None
    task: None = None

    @property
    def name(self) -> str:
        return self.file.stem.casefold()

    @property
    def is_for_training(self) -> bool:
        return "train" in re.split("[^a-z]+", self.name) and not self.is_held_out

    @property
    def is_held_out(self) -> bool:
        """`dev_train`, of a pair named `dev`, is not."""
        words = re.split("[^a-z]+", self.name)
        return words[-1] != "train" and not _HELD_OUT.isdisjoint(words)

    def trains_for(self, test: Split) -> bool:
        return self is not test and re.sub(r"(?<![a-z])test(?![a-z])", "train", test.name) == self.name


def subjects(project: Project) -> Iterator[Split]:
    for split in project.shared(all_splits):
        if project.wants(split.file):
            project.counts["splits"] += 1
            yield split


def all_splits(project: Project) -> list[Split]:
    splits = []
    for file in sorted(conventions_of(project.layout).splits_folder.glob("*")):
        if file.suffix.lower() != ".txt" or not file.is_file():
            continue
        try:
            ids = [line.partition("#")[0].strip() for line in read_text(file).split("\n")]
        except TaskkitError as error:
            if project.wants(file):
                project.unreadable[file] = error
            continue
        entries = (Entry(task_id, number) for number, task_id in enumerate(ids, start=1) if task_id)
        splits.append(Split(project, file, tuple(entries)))
    return splits


def is_as_written(file: Path) -> bool:
    header, _, body = read_text(file).partition("\n")
    return header.rstrip() == _HEADER + digest_of_text(body)


def split_text(tasks: list[str]) -> str:
    body = "".join(f"{task}\n" for task in tasks)
    return f"{_HEADER}{digest_of_text(body)}\n{body}"
