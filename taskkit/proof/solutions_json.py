"""The JSON form of a solutions file."""

from __future__ import annotations

import codecs
import json
import re
from collections.abc import Iterator, Mapping, Sequence
from pathlib import Path
from typing import Annotated, Any, Literal

from pydantic import BaseModel, ConfigDict, Field

from taskkit.base.files import read_text, write_atomic
from taskkit.base.jsonfile import read_document
from taskkit.nav.load import validate_quickly
from taskkit.proof.solution import Solution

_NEW_FILE = '{\n  "version": 1,\n  "solutions": {\n  }\n}\n'
_TOKEN = re.compile(r'//[^\n]*|/\*.*?\*/|("(?:[^"\\]|\\.)*+"|\S)', re.DOTALL)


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
    text = read_text(file)
    return {
        json.loads(token[0]): text.count("\n", 0, token.start()) + 1
        for token in _table_tokens(text)
        if token[0].startswith('"')
    }


def load_solution(file: Path, task_id: str) -> Solution | None:
    paths = read_paths(file).get(task_id)
    return None if paths is None else Solution("file", paths)


def store_paths(file: Path, paths: Mapping[str, Sequence[Any]]) -> list[str]:
    exists = file.exists()
    listed = read_paths(file) if exists else {}
    added = {task_id: path for task_id, path in sorted(paths.items()) if task_id not in listed}
    if added:
        text = _with_entries(read_text(file) if exists else _NEW_FILE, added)
        original = file.read_bytes() if exists else b""
        text = text.replace("\n", "\r\n") if b"\r\n" in original else text
        encoding = "utf-8-sig" if original.startswith(codecs.BOM_UTF8) else "utf-8"
        # A lone surrogate from an app becomes \udXXX, which is its escape in JSON too.
        write_atomic(file.resolve(), text.encode(encoding, "backslashreplace"), overwrite=exists)
    return list(added)


def read_paths(file: Path) -> dict[str, list[Any]]:
    document = read_document(file)
    validate_quickly(document, SolutionsFile)
    return dict(document.value["solutions"])


def _table_tokens(text: str) -> Iterator[re.Match[str]]:
    """The braces of "solutions", the one object of a valid file, and what lies directly between them."""
    depth = 0
    for token in _TOKEN.finditer(text):
        depth += token[1] in ("{", "[")
        if token[1] and (depth == 2 or (depth == 3 and token[1] == "]")):
            yield token
        depth -= token[1] in ("}", "]")


def _with_entries(text: str, paths: Mapping[str, Sequence[Any]]) -> str:
    """The entries are spliced into the text, so that its comments and layout stay."""
    *_, last, closing = _table_tokens(text)
    comma = "," if last[0] == "]" else ""
    comments = text[last.end() : closing.start()].rstrip()
    entries = ",\n".join(_entry(task_id, path) for task_id, path in paths.items())
    return f"{text[: last.end()]}{comma}{comments}\n{entries}\n  {text[closing.start() :]}"


def _entry(task_id: str, path: Sequence[Any]) -> str:
    steps = ",".join(f"\n      {json.dumps(step, ensure_ascii=False, allow_nan=False)}" for step in path)
    return f"    {json.dumps(task_id, ensure_ascii=False)}: [[{steps}\n    ]]"
