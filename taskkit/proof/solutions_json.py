"""The JSON form of a solutions file."""

from __future__ import annotations

import json
import re
from collections.abc import Mapping, Sequence
from pathlib import Path
from typing import Annotated, Any, Literal

from pydantic import BaseModel, ConfigDict, Field

from taskkit.base.files import read_text, saved_like, write_atomic
from taskkit.base.jsonfile import line_of, read_document, values_in
from taskkit.nav.load import validate_quickly
from taskkit.proof.solution import Solution

_NEW_FILE = '{\n  "version": 1,\n  "solutions": {\n  }\n}\n'


class StepWithParams(BaseModel):
    model_config = ConfigDict(extra="forbid")

    id: str
    params: dict[str, Any] | None = None


Paths = Annotated[
    list[list[str | StepWithParams]],
    Field(min_length=1, description='One list of steps for each solution: [["tab.me", "me.settings.open"]].'),
]


class SolutionsFile(BaseModel):
    """What `taskkit validate --solutions` reads."""

    model_config = ConfigDict(extra="forbid")

    version: Literal[1] = 1
    solutions: dict[str, Paths] = Field(description="For each task id, what its `optimal_paths` would be.")


def listed_tasks(file: Path) -> dict[str, int]:
    read_paths(file)
    return {str(keys[1]): line_of(node) for keys, node in values_in(read_text(file), file) if len(keys) == 2}


def load_solution(file: Path, task_id: str) -> Solution | None:
    paths = read_paths(file).get(task_id)
    return None if paths is None else Solution("file", paths)


def store_paths(file: Path, paths: Mapping[str, Sequence[Any]]) -> list[str]:
    exists = file.exists()
    listed = read_paths(file) if exists else {}
    added = {task_id: path for task_id, path in sorted(paths.items()) if task_id not in listed}
    if added:
        text = _with_entries(read_text(file) if exists else _NEW_FILE, file, added)
        write_atomic(file.resolve(), saved_like(file.read_bytes() if exists else b"", text), overwrite=exists)
    return list(added)


def read_paths(file: Path) -> dict[str, list[Any]]:
    document = read_document(file)
    validate_quickly(document, SolutionsFile)
    return dict(document.value["solutions"])


def _with_entries(text: str, file: Path, paths: Mapping[str, Sequence[Any]]) -> str:
    """The entries are spliced into the text, so that its comments and layout stay."""
    table = dict(values_in(text, file))["solutions",].children[-1]
    *_, last, closing = table.children
    head, tail = text.encode()[: last.end_byte], text.encode()[closing.start_byte :]
    between = text.encode()[last.end_byte : closing.start_byte].decode().rstrip()
    has_a_comma = last.type == "{" or re.match(r"(?:\s|//.*|/\*[\s\S]*?\*/)*+,", between)
    entries = ",\n".join(_entry(task_id, path) for task_id, path in paths.items())
    return f"{head.decode()}{'' if has_a_comma else ','}{between}\n{entries}\n  {tail.decode()}"


def _entry(task_id: str, path: Sequence[Any]) -> str:
    steps = ",".join(f"\n      {json.dumps(step, ensure_ascii=False, allow_nan=False)}" for step in path)
    return f"    {json.dumps(task_id, ensure_ascii=False)}: [[{steps}\n    ]]"
