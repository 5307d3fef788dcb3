"""The files of an app for the bundled phone."""

from __future__ import annotations

from typing import Any

from taskkit.nav.declaration import Declaration
from taskkit.scaffold.apps.kit_pages import KitPage
from taskkit.scaffold.declared.pages import Plan
from taskkit.scaffold.identity import Identity
from taskkit.scaffold.script import json_file, quoted
from taskkit.scaffold.template_files import Files, fill
from taskkit.workspace.apps import Manifest


def starter_files(app: Identity, declaration: Declaration, defaults: dict[str, Any]) -> Files:
    words = {key: quoted(text) for key, text in {**app.words["common"], **app.words["starter"]}.items()}
    screens = fill("kit/screens.js", app_name=quoted(app.name), **words)
    return _common_files(app, declaration, defaults) | {"screens.js": screens}


def planned_files(app: Identity, declaration: Declaration, plan: Plan) -> Files:
    words = app.words["common"]
    names = [page.route.component for page in plan.pages]
    return {
        **_common_files(app, declaration, plan.data.to_json()),
        "screens.js": "".join(f'export {{ {name} }} from "./pages/{name}.js";\n' for name in names),
        "parts.js": fill("kit/parts.js", cancel=quoted(words["cancel"])),
        **{f"pages/{page.route.component}.js": KitPage(page, words).source() for page in plan.pages},
    }


def _common_files(app: Identity, declaration: Declaration, defaults: dict[str, Any]) -> Files:
    manifest = Manifest(
        id=app.id, name=app.name, language=app.language, color=app.colour, icon=app.name[0].upper()
    )
    return {
        "manifest.json": json_file(manifest.model_dump(exclude_none=True)),
        "navigation.declaration.json": json_file(declaration.to_json()),
        "defaults.json": json_file(defaults),
    }
