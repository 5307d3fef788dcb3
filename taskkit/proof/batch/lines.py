"""Keeping the line numbers of a cached proof true when its code has only moved."""

from __future__ import annotations

import re
from typing import Any

from taskkit.proof.report import TaskProof

Spans = dict[str, list[tuple[int, int]]]
"""For each file, the first and last line of every statement that a task reaches."""


class _Unplaced(Exception):
    """The line is in no statement that was followed."""


def with_lines_moved(proof: TaskProof, old: Spans, new: Spans) -> TaskProof | None:
    """`old` and `new` are of the same statements. None if there is no telling where a line has gone."""
    names = "|".join(map(re.escape, sorted(old, key=len, reverse=True)))
    mention = re.compile(rf'(?<![\w.-])({names})(:|", line )(\d+)')

    def moved(file: str, line: int) -> int:
        for (first, last), (now, _) in zip(old[file], new.get(file, ()), strict=False):
            if first <= line <= last:
                return line - first + now
        raise _Unplaced

    def rewritten(value: Any) -> Any:
        match value:
            case str():
                return mention.sub(
                    lambda found: f"{found[1]}{found[2]}{moved(found[1], int(found[3]))}", value
                )
            case {"file": str(file), "line": int(line)} if file in old:
                return {**value, "line": moved(file, line)}
            case dict():
                return {key: rewritten(item) for key, item in value.items()}
            case list():
                return [rewritten(item) for item in value]
        return value

    try:
        return TaskProof.model_validate(rewritten(proof.model_dump(mode="json")))
    except _Unplaced:
        return None
