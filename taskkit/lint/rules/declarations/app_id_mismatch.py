from __future__ import annotations

from collections.abc import Iterator

from taskkit.lint.apps.declared import DeclaredApp
from taskkit.lint.rule import Problem, rule
from taskkit.lint.rules.declarations._examples import HOME, notes

_MANIFEST = {"apps_nav/notes/manifest.json": '{ "id": "notes", "name": "Notes", "language": "en" }'}


@rule(
    "TK107",
    "app-id-mismatch",
    "warning",
    DeclaredApp,
    bad=_MANIFEST | notes(HOME, app="memo"),
    good=_MANIFEST | notes(HOME),
)
def check(app: DeclaredApp) -> Iterator[Problem]:
    """The declaration's `app` is not the id in the app's manifest.

    The phone knows the app by its manifest, so graphs and tasks made from the declaration name no app.
    """
    for key in ("app", "appId"):
        written = app.document.value.get(key)
        if written and app.manifest_id and written != app.manifest_id:
            message = f"`{key}` is {written!r}, but the manifest's id is {app.manifest_id!r}"
            yield app.problem((key,), str(written), message, f"Write `{key}: '{app.manifest_id}'`.")
