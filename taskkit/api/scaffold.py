"""`init` and `new-app`."""

from __future__ import annotations

import os
from pathlib import Path
from typing import get_args

from taskkit.api.lint import lint_paths
from taskkit.base.errors import TaskkitError, unknown_name
from taskkit.base.plurals import counted
from taskkit.scaffold.new_app import scaffold_app
from taskkit.scaffold.new_workspace import scaffold_workspace
from taskkit.scaffold.report import NewApp, NewWorkspace
from taskkit.workspace.apps import Language
from taskkit.workspace.layout import Layout, find_layout


def init(*, source: str | None = None, workspace: Path | str | None = None) -> NewWorkspace:
    """Give a workspace its settings, a CI workflow, and what a coding agent needs. What exists is kept.

    `source` is where CI installs taskkit from: a URL, or a wheel in the workspace. A `workspace` that does
    not exist is made.
    """
    if workspace is not None and not os.path.lexists(folder := Path(workspace).expanduser()):
        try:
            folder.mkdir(parents=True)
        except OSError as error:
            message = f"cannot make the folder: {error.strerror}"
            raise TaskkitError(message, file=folder, remedy="Check its path and permissions.") from error
    return scaffold_workspace(find_layout(workspace), source, lint_paths)


def new_app(
    app_id: str,
    *,
    declaration: Path | str | None = None,
    name: str | None = None,
    lang: str | None = None,
    color: str | None = None,
    workspace: Path | str | None = None,
) -> NewApp:
    """Write a working app: a list, a detail page, a form and switches, or the screens of `declaration`.

    `declaration` is a `.ts` or `.json` file, or the id of an app that has one. Nothing is overwritten, and a
    failure leaves nothing behind.
    """
    layout = find_layout(workspace)
    source = None if declaration is None else _declaration_file(layout, declaration)
    app = scaffold_app(layout, app_id, source, name, _language(lang), color)
    if source:
        app.notes[:0] = _lint_notes(layout, app.folder)
    return app


def _language(lang: str | None) -> Language | None:
    languages: tuple[Language, ...] = get_args(Language)
    if lang is None:
        return None
    if found := next((language for language in languages if language == lang.lower()), None):
        return found
    raise unknown_name("language", lang, languages)


def _declaration_file(layout: Layout, name: Path | str) -> Path | None:
    owner = layout.resolve(name)
    owner.declaration()  # it says what is wrong if there is none
    return owner.declaration_path


def _lint_notes(layout: Layout, folder: str) -> list[str]:
    """What is amiss in a declaration and does not keep the app from running is the user's to decide."""
    try:
        findings = lint_paths(layout.root / folder, workspace=layout.root).findings
    except TaskkitError:  # the app is written; lint itself will say what keeps it from running
        return []
    if not findings:
        return []
    names = ", ".join(sorted({finding.name for finding in findings}))
    return [f"The declaration still has {counted(len(findings), 'finding')} of lint: {names}."]
