"""Which files a workspace lacks, and what is left to do about those that it has."""

from __future__ import annotations

import os
import re
from collections.abc import Iterator
from dataclasses import dataclass
from importlib.util import find_spec
from pathlib import Path

from taskkit.base.errors import TaskkitError
from taskkit.base.files import read_text
from taskkit.base.installation import install_remedy
from taskkit.lint.settings import read_settings
from taskkit.scaffold.script import json_file
from taskkit.scaffold.setup.texts import GUIDE_TITLE, guide_text, mcp_server, workflow_text
from taskkit.scaffold.template_files import fill
from taskkit.workspace.layout import Layout

_IGNORES_CACHE = re.compile(r"^(?:\*\*)?/?\.taskkit(?:/\*{0,2})?\s*$", re.MULTILINE)
_GUIDE_NAMES = ("AGENTS.md", "TASKKIT.md", "TASKKIT-GUIDE.md")


@dataclass(frozen=True)
class Wanted:
    """A file to write, or with no `text`, one that is there and stays."""

    path: Path
    purpose: str
    text: str | None
    note: str | None = None


def settings(root: Path) -> Wanted:
    purpose = "settings of lint"
    if found := _existing(root, "taskkit.toml"):
        return Wanted(found, purpose, None)
    # A taskkit.toml would hide these.
    if (project := _existing(root, "pyproject.toml")) and _has_settings(project):
        return Wanted(project, purpose, None)
    return Wanted(root / "taskkit.toml", purpose, fill("workspace/taskkit.toml"))


def ignoring(root: Path) -> Iterator[Wanted]:
    purpose = "keeps the cache, .taskkit/, out of git"
    found = _existing(root, ".gitignore")
    if found is None:
        yield Wanted(root / ".gitignore", purpose, ".taskkit/\n__pycache__/\n")
    elif _IGNORES_CACHE.search(_text(found)):
        yield Wanted(found, purpose, None)
    else:
        yield Wanted(
            found, "your own", None, "Add the line `.taskkit/` to it, to outlast deleting the cache."
        )
        inner = root / ".taskkit" / ".gitignore"
        yield Wanted(inner, purpose, None if os.path.lexists(inner) else "*\n")


def workflow(layout: Layout, source: str | None) -> Wanted:
    purpose = "lints and validates on GitHub"
    folder = layout.root / ".github" / "workflows"
    if found := _existing(folder, "taskkit.yml") or _existing(folder, "taskkit.yaml"):
        return Wanted(found, purpose, None)
    notes = []
    if source is None:
        notes.append(
            "taskkit is not on PyPI: set the repository variable TASKKIT_SOURCE to its git URL "
            "(git+https://...@COMMIT), or to the path of a wheel that you commit."
        )
    top = next(
        (each for each in (layout.root, *layout.root.parents) if (each / ".git").exists()), layout.root
    )
    if top != layout.root:
        notes.append(
            f"GitHub runs only the workflows of {top}: move it there, and set its working-directory."
        )
    return Wanted(folder / "taskkit.yml", purpose, workflow_text(layout, source), " ".join(notes) or None)


def mcp_configuration(root: Path) -> Wanted:
    purpose = "offers `taskkit mcp` to a coding agent"
    notes = []
    found = _existing(root, ".mcp.json")
    if found and not re.search(r"\btaskkit\b", _text(found)):
        notes.append(f'Add to its "mcpServers": "taskkit": {" ".join(json_file(mcp_server()).split())}')
    if find_spec("mcp") is None:
        notes.append(f"The server needs a library. {install_remedy('mcp')}")
    text = None if found else json_file({"mcpServers": {"taskkit": mcp_server()}})
    return Wanted(found or root / ".mcp.json", purpose, text, " ".join(notes) or None)


def guide(layout: Layout) -> list[Wanted]:
    """The guide is last. Before it comes an AGENTS.md that is somebody else's."""
    purpose = "the guide for coding agents"
    found = {name: _existing(layout.root, name) for name in _GUIDE_NAMES}
    ours = next((path for path in found.values() if path and _is_guide(path)), None)
    free = next((layout.root / name for name, path in found.items() if path is None), None)
    path = ours or free
    if path is None:
        remedy = "Move one of them away."
        raise TaskkitError(f"the guide has no name left: {', '.join(found)} all exist", remedy=remedy)
    wanted = [Wanted(path, purpose, None if ours else guide_text(layout))]
    agents = found["AGENTS.md"]
    if agents and agents != path:
        pointer = f'Add this line to it: "Before you write a task or an app, read {path.name}."'
        wanted.insert(0, Wanted(agents, "your own", None, None if path.name in _text(agents) else pointer))
    return wanted


def _is_guide(path: Path) -> bool:
    return GUIDE_TITLE in map(str.rstrip, _text(path).splitlines())


def _existing(folder: Path, name: str) -> Path | None:
    """Whatever has the name, in any letter case, since some file systems make no difference."""
    siblings = sorted(folder.iterdir()) if folder.is_dir() else []
    return next((path for path in siblings if path.name.casefold() == name.casefold()), None)


def _text(path: Path) -> str:
    """A file that cannot be read is kept like any other."""
    try:
        return read_text(path)
    except TaskkitError:
        return ""


def _has_settings(project: Path) -> bool:
    try:
        return read_settings(project) is not None
    except TaskkitError:  # faulty settings are the user's too, and lint will say what is wrong
        return "tool.taskkit" in _text(project)
