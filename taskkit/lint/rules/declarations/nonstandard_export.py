from __future__ import annotations

from collections.abc import Iterator

from taskkit.base.files import read_text
from taskkit.lint.apps.declared import DeclaredApp
from taskkit.lint.rule import Problem, rule
from taskkit.lint.rules.declarations._examples import HOME, notes

_STANDARD = "NAVIGATION_DECLARATION"


@rule(
    "TK126",
    "nonstandard-export",
    "convention",
    DeclaredApp,
    bad={path: text.replace(_STANDARD, "navigationDeclaration") for path, text in notes(HOME).items()},
    good=notes(HOME),
)
def check(app: DeclaredApp) -> Iterator[Problem]:
    """A TypeScript declaration is not exported as `NAVIGATION_DECLARATION`, or has `appId` for `app`.

    taskkit reads it all the same, but MobileGym's own scripts cannot load it.
    """
    if app.file.suffix.lower() == ".ts" and _STANDARD not in read_text(app.file):
        message = f"the declaration is not exported as {_STANDARD}"
        yield app.problem((), _STANDARD, message, f"Write `export const {_STANDARD} = {{ ... }}`.")
    if "appId" in app.document.value:
        yield app.problem(
            ("appId",), "appId", "the declaration has `appId` in place of `app`", "Rename it to `app`."
        )
