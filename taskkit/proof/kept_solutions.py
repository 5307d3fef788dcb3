"""Derived solutions, kept in the cache as solutions files, so that no task's file has to change."""

from __future__ import annotations

import textwrap
from collections.abc import Iterable
from dataclasses import replace
from pathlib import Path
from typing import Any

from taskkit.base.files import keep_in_cache
from taskkit.proof.solution import Solution, own_solution
from taskkit.proof.solutions_python import load_solution
from taskkit.workspace.catalog import TaskRef
from taskkit.workspace.fingerprint import digest_of
from taskkit.workspace.layout import Layout


def kept_file(layout: Layout, task: TaskRef) -> Path:
    """A task that gets another instruction, or a solution of its own, leaves it behind."""
    # Not by file and line, which an edit further up changes, as does the copy that `fix` works in.
    paths = tuple(tuple((step.id, step.params) for step in each.steps) for each in task.solutions)
    digest = digest_of(repr((task.apps, task.templates, paths)))
    return layout.cache_dir / "solutions" / f"{task.id}-{digest[:8]}.py"


def keep(layout: Layout, task: TaskRef, lines: Iterable[str]) -> Path | None:
    """`lines` are the body of a function of `task` and `look`."""
    body, file = textwrap.indent("\n".join(lines), "    "), kept_file(layout, task)
    source = (
        '"""Derived by `taskkit validate --solve`."""\n\nVERSION = 1\n\n\n'
        f"def solution(task, look):\n{body}\n\n\nSOLUTIONS = {{{task.id!r}: solution}}\n"
    )
    return file if keep_in_cache(file, source) else None


def kept_solution(layout: Layout, task: TaskRef) -> Solution | None:
    """This runs the file: call it in a worker only."""
    file = kept_file(layout, task)
    solution = load_solution(file, task.id) if file.is_file() else None
    return solution and replace(solution, origin="derived")


def usual_solution(layout: Layout, ref: TaskRef, task: Any) -> Solution | None:
    """One is derived only where the task's own does not serve."""
    return kept_solution(layout, ref) or own_solution(task)
