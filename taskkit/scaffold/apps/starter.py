"""The app that `new-app` writes when it is given no declaration: a list, its items, a form and switches."""

from __future__ import annotations

import json
from typing import Any

from taskkit.nav.declaration import Declaration
from taskkit.scaffold.identity import Identity
from taskkit.scaffold.script import quoted
from taskkit.scaffold.template_files import fill


def starter_declaration(app: Identity) -> Declaration:
    words = {key: quoted(text) for key, text in app.words["starter"].items()}
    text = fill("starter/navigation.declaration.json", id=app.id, app_name=quoted(app.name), **words)
    return Declaration.model_validate(json.loads(text))


def starter_defaults(app: Identity) -> dict[str, Any]:
    items = [{"id": f"i{number}", **item} for number, item in enumerate(app.words["items"], start=1)]
    return {"settings": {"showNotes": True, "reminders": False}, "items": items}
