"""The tools that set up a workspace and its apps."""

from __future__ import annotations

from typing import Annotated

from pydantic import Field

from taskkit.mcp.arguments import check_inside
from taskkit.scaffold.report import NewApp, NewWorkspace
from taskkit.workspace.apps import Language
from taskkit.workspace.layout import Layout


class Scaffolding:
    def __init__(self, layout: Layout) -> None:
        self._layout = layout

    def init(self) -> NewWorkspace:
        """Give the workspace its settings, a CI workflow and a guide to writing tasks. What exists is kept.

        No other tool needs it. Read the file `guide` before you write a task by hand.
        """
        from taskkit.api.scaffold import init

        return init(workspace=self._layout.root)

    def new_app(
        self,
        app_id: Annotated[str, Field(description="Such as pantry.")],
        declaration: Annotated[
            str | None, Field(description="Scaffold the screens of this navigation declaration file.")
        ] = None,
        name: Annotated[str | None, Field(description="The name under its icon.")] = None,
        language: Language | None = None,
    ) -> NewApp:
        """Write a working app with a list, a detail page, a form and a switch. No file is overwritten."""
        from taskkit.api.scaffold import new_app

        check_inside(self._layout, declaration)
        return new_app(app_id, declaration=declaration, name=name, lang=language, workspace=self._layout.root)
