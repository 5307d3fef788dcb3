"""Giving a workspace the files that it lacks."""

from __future__ import annotations

import os
from collections.abc import Callable

from taskkit.base.errors import TaskkitError
from taskkit.base.files import write_atomic
from taskkit.base.plurals import counted
from taskkit.lint.baseline import DEFAULT_BASELINE
from taskkit.lint.report import LintResult
from taskkit.lint.settings import find_settings
from taskkit.scaffold.report import NewWorkspace, WorkspaceFile, next_commands
from taskkit.scaffold.setup import files
from taskkit.scaffold.setup.source import given_source, installed_source
from taskkit.workspace.layout import Layout
from taskkit.workspace.new_files import new_files_of

Lint = Callable[..., LintResult]

_BASELINE_PURPOSE = "findings that do not fail lint"


def scaffold_workspace(layout: Layout, source: str | None, lint: Lint) -> NewWorkspace:
    """`lint` is `lint_paths`, which belongs to a layer above."""
    root = layout.root
    workflow = files.workflow(layout, installed_source() if source is None else given_source(layout, source))
    guides = files.guide(layout)
    wanted = [files.settings(root), *files.ignoring(root), workflow, files.mcp_configuration(root), *guides]
    for file in wanted:
        _check_folders(layout, file)
    reports = []
    if new_files_of(layout).has_inherited_findings:
        # Only on the first run: a later one must not excuse what the user has broken since.
        reports += _baseline(layout, lint, may_write=workflow.text is not None)
    for file in wanted:
        note = file.note
        if file.text is not None:
            write_atomic(file.path, file.text)
        elif file is workflow and source is not None:
            note = (
                "--source was not used. Set WRITTEN_SOURCE in the workflow, or delete it and run init again."
            )
        reports.append(
            WorkspaceFile(
                file=layout.relative(file.path),
                status="kept" if file.text is None else "written",
                purpose=file.purpose,
                note=note,
            )
        )
    commands = [
        ("taskkit doctor", "check the browser and the workspace"),
        ("taskkit apps", "list the apps that there are"),
        ("taskkit new-app ID", "add your own"),
        ("taskkit new-task APP", "write a task and prove it"),
    ]
    return NewWorkspace(
        root=str(root), guide=guides[-1].path.name, files=reports, next=next_commands(layout, commands)
    )


def _check_folders(layout: Layout, file: files.Wanted) -> None:
    for folder in file.path.parents if file.text is not None else ():
        if os.path.lexists(folder) and not folder.is_dir():
            remedy = f"Move it away: {layout.relative(file.path)} belongs in it."
            raise TaskkitError("this is not a folder", file=folder, remedy=remedy)


def _baseline(layout: Layout, lint: Lint, *, may_write: bool) -> list[WorkspaceFile]:
    if os.path.lexists(layout.root / DEFAULT_BASELINE):
        return [WorkspaceFile(file=DEFAULT_BASELINE, status="kept", purpose=_BASELINE_PURPOSE)]
    if not may_write or find_settings(layout.root).baseline:
        return []
    result = lint(workspace=layout.root, write_baseline=True)
    if not result.written_baseline:
        return []
    note = (
        f"It accepts {counted(result.statistics.baselined, 'finding')} of today, so that only new ones fail. "
        "Commit it; `taskkit lint --no-baseline` shows them."
    )
    return [
        WorkspaceFile(file=result.written_baseline, status="written", purpose=_BASELINE_PURPOSE, note=note)
    ]
