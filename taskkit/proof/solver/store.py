"""`--write`: derived paths go into the tasks' own files, or into a solutions file."""

from __future__ import annotations

import ast
from collections import defaultdict
from collections.abc import Collection, Sequence
from contextlib import suppress
from pathlib import Path

from taskkit.base.errors import TaskkitError
from taskkit.base.files import rewrite
from taskkit.proof.report import Solving, TaskProof
from taskkit.proof.solutions_file import store_paths
from taskkit.proof.solver.path_edits import ATTRIBUTE, with_paths
from taskkit.source.python import base_names, class_attribute, parse_python
from taskkit.workspace.catalog import TaskRef
from taskkit.workspace.layout import Layout
from taskkit.workspace.selectors import select_tasks

_Ready = tuple[TaskRef, TaskProof, Solving]


def store(layout: Layout, tasks: Sequence[TaskRef], proofs: Sequence[TaskProof], file: Path | None) -> None:
    """Each proof's `solving` then says where its path went, or why it did not."""
    ready: list[_Ready] = []
    for task, proof in zip(tasks, proofs, strict=True):
        if (solving := proof.solving) and solving.seeds and not solving.not_stored:
            if proof.derived_path:
                ready.append((task, proof, solving))
            else:
                solving.not_stored = "no one path serves every seed; write a solution() method"
    if file is None:
        _store_in_classes(layout, ready)
        return
    added = store_paths(file, {task.id: proof.derived_path or [] for task, proof, _ in ready})
    for task, _, solving in ready:
        if task.id in added:
            solving.stored_in = str(file)
        else:
            solving.not_stored = f"{file} has an entry for it; remove that to have it replaced"


def _store_in_classes(layout: Layout, ready: Sequence[_Ready]) -> None:
    files = {task.file for task in select_tasks(layout, [])} | {task.file for task, _, _ in ready}
    heirs = _heirs(files, {(task.file, task.name) for task, _, _ in ready}) if ready else {}
    by_file: defaultdict[Path, list[_Ready]] = defaultdict(list)
    for task, proof, solving in ready:
        if heir := heirs.get(task.name):
            solving.not_stored = f"{heir} would inherit the path; give that class {ATTRIBUTE} of its own"
        else:
            by_file[task.file].append((task, proof, solving))
    for file, entries in by_file.items():
        name = layout.relative(file)
        try:
            _rewrite(file.resolve(), entries)
        except (TaskkitError, OSError) as error:
            cause = error.message if isinstance(error, TaskkitError) else error.strerror
            for _, _, solving in entries:
                solving.not_stored = f"{name} was left alone: {cause}"
        else:
            for _, _, solving in entries:
                solving.stored_in = name


def _rewrite(file: Path, entries: Sequence[_Ready]) -> None:
    paths = {task.name: proof.derived_path or [] for task, proof, _ in entries}
    before = file.read_bytes()
    rewrite(file, before, with_paths(before, paths))


def _heirs(files: Collection[Path], getting: Collection[tuple[Path, str]]) -> dict[str, str]:
    """By the name of a class, a subclass that has no paths of its own and is getting none."""
    heirs: dict[str, str] = {}
    for file in sorted(files):
        with suppress(TaskkitError):
            for node in parse_python(file).body:
                if isinstance(node, ast.ClassDef) and (file, node.name) not in getting:
                    bases = [] if class_attribute(node, ATTRIBUTE) else base_names(node)
                    heirs |= dict.fromkeys(bases, node.name)
    return heirs
