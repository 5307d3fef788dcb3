"""Writing a new app into a workspace."""

from __future__ import annotations

from dataclasses import replace
from pathlib import Path

from taskkit.nav.load import read_declaration
from taskkit.scaffold.apps import kit, module
from taskkit.scaffold.apps.starter import starter_declaration, starter_defaults
from taskkit.scaffold.declared.completion import complete
from taskkit.scaffold.declared.pages import plan_app
from taskkit.scaffold.folders import check_free, write_folder
from taskkit.scaffold.identity import Identity, check_id, colour_of, display_name
from taskkit.scaffold.report import NewApp, next_commands
from taskkit.workspace.apps import Language, declared_app, language_of_name
from taskkit.workspace.layout import Layout
from taskkit.workspace.new_files import new_files_of

_STARTERS = {"kit": kit.starter_files, "module": module.starter_files}
_PLANNED = {"kit": kit.planned_files, "module": module.planned_files}


def scaffold_app(
    layout: Layout,
    app_id: str,
    source: Path | None,
    name: str | None,
    language: Language | None,
    colour: str | None,
) -> NewApp:
    check_id(layout, app_id)
    workspace = new_files_of(layout)
    folder = workspace.app_folder(app_id)
    check_free(folder)
    name = display_name(layout, app_id, name)
    app = Identity(app_id, name, language or language_of_name(name) or "en", colour_of(app_id, colour))
    changes: list[str] = []
    if source is None:
        declaration = starter_declaration(app)
        files = _STARTERS[workspace.app_form](app, declaration, starter_defaults(app))
    else:
        app = replace(app, language=language or declared_app(source).language)
        declaration, changes = complete(
            read_declaration(source), app_id, conventional_ids=workspace.app_form == "module"
        )
        files = _PLANNED[workspace.app_form](app, declaration, plan_app(declaration, app.words))
    write_folder(folder, files)
    states = [state for route in declaration.routes for state in route.ui_states]
    commands = [
        *workspace.build_commands(app_id),
        (f"taskkit explore {app_id}", "see its screens, and use it"),
        (f"taskkit lint {layout.relative(folder)}", "check it after each edit"),
        (f"taskkit crawl {app_id}", "try every control in a browser"),
        (f"taskkit generate {app_id}", "write proven tasks for it"),
    ]
    return NewApp(
        id=app_id,
        name=name,
        language=app.language,
        folder=layout.relative(folder),
        files=[layout.relative(folder / file) for file in sorted(files)],
        screens=len(states),
        transitions=len(declaration.transitions),
        actions=sum(len(state.actions) for state in states),
        changes=changes,
        notes=workspace.app_notes(app_id, name),
        next=next_commands(layout, commands),
    )
