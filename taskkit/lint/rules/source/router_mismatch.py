from __future__ import annotations

from collections.abc import Iterator

from taskkit.lint.apps.source import Router
from taskkit.lint.rule import Problem, rule
from taskkit.lint.rules.declarations._examples import HELP, HOME, notes
from taskkit.nav.code.router import registered_paths, shape_of

_APP = "apps_nav/notes/App.tsx"
_ROUTES = '<Routes>\n  <Route path="/" />\n  <Route path="{}" />\n</Routes>;'


@rule(
    "TK210",
    "router-mismatch",
    "warning",
    Router,
    bad=notes(HOME, HELP) | {_APP: _ROUTES.format("/faq")},
    good=notes(HOME, HELP) | {_APP: _ROUTES.format("/help")},
)
def check(router: Router) -> Iterator[Problem]:
    """The router registers other paths than the declaration or the route table has.

    A page that is not listed is in no graph. A listed page that is not registered opens blank.
    """
    registered = list(registered_paths(router.files))
    listed = {shape_of(route.path) for _, route in router.declared.routes()}
    for path, spot in registered:
        if (
            path
            and "*" not in path
            and shape_of(path) not in listed
            and spot.node.type != "jsx_opening_element"
        ):
            message = f"the router has the path {path}, which {router.file.name} lacks"
            yield Problem(path, message, "Add it there.", spot.line, spot.column, spot.file.path)
    # A path that is computed, or one for all the rest, may stand for any page.
    if registered and router.files.complete and all(path and "*" not in path for path, _ in registered):
        shapes = {shape_of(path or "") for path, _ in registered}
        for keys, route in router.declared.routes():
            if shape_of(route.path) not in shapes:
                message = f"the router does not register {route.path}"
                yield router.declared.problem(keys, route.path, message, "Add a <Route>, or delete this one.")
