"""The modules that every task of a workspace may import helpers from."""

from __future__ import annotations

import ast
from dataclasses import dataclass
from pathlib import Path

from taskkit.base.resources import PACKAGE
from taskkit.source.python import parse_python
from taskkit.workspace.conventions import conventions_of
from taskkit.workspace.layout import Layout

# These run and score tasks. Of them, a task uses only what is named.
_MACHINERY = {
    "__init__": (),
    "base": ("BaseApp",),
    "judge": ("JudgeInput",),
    "registry": (),
    "sampler": (),
    "vlm_judge": (),
}


@dataclass(frozen=True)
class SharedModule:
    file: Path
    imported_as: str
    names: tuple[str, ...] | None
    """Those that are meant for tasks. None for every public one."""


def shared_modules(layout: Layout) -> list[SharedModule]:
    if layout.is_checkout:
        root = conventions_of(layout).task_roots[0]
        return [
            SharedModule(file, f"{root.package}.{file.stem}", _MACHINERY.get(file.stem))
            for file in sorted(root.folder.glob("*.py"))
            if _MACHINERY.get(file.stem) != ()
        ]
    return [
        SharedModule(
            PACKAGE.joinpath(*node.module.split(".")[1:]).with_suffix(".py"),
            "taskkit.sdk",
            tuple(alias.name for alias in node.names),
        )
        for node in parse_python(PACKAGE / "sdk" / "__init__.py").body
        if isinstance(node, ast.ImportFrom) and node.module and node.module.startswith("taskkit.")
    ]
