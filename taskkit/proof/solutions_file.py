"""Solutions kept in a file of their own, beside a benchmark that the user cannot edit."""

from __future__ import annotations

from collections.abc import Collection, Mapping, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from taskkit.base.errors import TaskkitError, unknown_name
from taskkit.base.files import read_text
from taskkit.proof import solutions_json, solutions_python
from taskkit.proof.solution import Solution
from taskkit.workspace.fingerprint import digest_of


@dataclass(frozen=True)
class Entry:
    """Where a worker finds a task's solution."""

    file: Path
    digest: str
    """Of what it says: a JSON file's entry alone, or the whole of a Python file."""


def entries_of(file: Path) -> dict[str, Entry]:
    if _is_python(file):
        return dict.fromkeys(listed_tasks(file), Entry(file, digest_of(read_text(file))))
    table = solutions_json.read_paths(file)
    return {task_id: Entry(file, digest_of(repr(paths))) for task_id, paths in table.items()}


def listed_tasks(file: Path) -> dict[str, int]:
    """The id of each task in the file, with its line. No code is run."""
    if _is_python(file):
        return solutions_python.listed_tasks(file)
    return solutions_json.listed_tasks(file)


def check_ids(file: Path, known_ids: Collection[str]) -> None:
    for task_id, line in listed_tasks(file).items():
        if task_id not in known_ids:
            raise unknown_name("task", task_id, known_ids, file=file, line=line)


def load_solution(file: Path, task_id: str) -> Solution | None:
    """This runs a Python file: call it in a worker only, once the task's class is imported."""
    if _is_python(file):
        return solutions_python.load_solution(file, task_id)
    return solutions_json.load_solution(file, task_id)


def store_paths(file: Path, paths: Mapping[str, Sequence[Any]]) -> list[str]:
    """Add a path for each task that the file lacks, and return their ids. All else in it stays as written."""
    if _is_python(file):
        raise TaskkitError(
            "solutions can be added only to a JSON file", file=file, remedy="Name a file that ends in .json."
        )
    return solutions_json.store_paths(file, paths)


def _is_python(file: Path) -> bool:
    suffix = file.suffix.lower()
    if suffix not in (".json", ".py"):
        raise TaskkitError(
            "a solutions file is JSON or Python",
            file=file,
            remedy="Give it a name that ends in .json or .py.",
        )
    return suffix == ".py"
