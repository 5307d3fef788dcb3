"""The guide for coding agents, the workflow and the MCP configuration."""

from __future__ import annotations

import shutil
import sys

from taskkit.scaffold.script import quoted
from taskkit.scaffold.template_files import fill
from taskkit.workspace.conventions import conventions_of
from taskkit.workspace.layout import Layout
from taskkit.workspace.new_files import new_files_of

GUIDE_TITLE = "# Writing tasks with taskkit"


def guide_text(layout: Layout) -> str:
    parts = {name: _own_part(layout, f"{name}.md") for name in ("app_files", "app_code", "task_files")}
    return fill("workspace/guide.md", sdk=conventions_of(layout).dialect("suite", []).sdk, **parts)


def workflow_text(layout: Layout, source: str | None) -> str:
    return fill(
        "workspace/workflow.yml",
        source=quoted(source or ""),
        extras=new_files_of(layout).extras,
        steps=_own_part(layout, "steps.yml"),
    )


def mcp_server() -> dict[str, object]:
    """By its name if an agent's shell would find it, so that the file suits other machines too."""
    if shutil.which("taskkit"):
        return {"command": "taskkit", "args": ["mcp"]}
    return {"command": sys.executable, "args": ["-m", "taskkit", "mcp"]}


def _own_part(layout: Layout, name: str) -> str:
    return fill(f"workspace/{new_files_of(layout).templates}/{name}").rstrip("\n")
