from __future__ import annotations

from collections.abc import Iterator

from taskkit.lint.apps.declared import DeclaredApp
from taskkit.lint.rule import Problem, rule
from taskkit.lint.rules.declarations._examples import HELP, HOME, notes


@rule("TK115", "no-single-home", "error", DeclaredApp, bad=notes(HELP), good=notes(HOME))
def check(app: DeclaredApp) -> Iterator[Problem]:
    """No route is the app's home, or several are.

    Every path starts on the home route, so there must be exactly one.
    """
    homes = [(keys, route) for keys, route in app.routes() if route.entry_point in ("home", "both")]
    for keys, route in homes[1:]:
        message = f"{route.path} is a second home route, after {homes[0][1].path}"
        yield app.problem(
            (*keys, "entryPoint"), route.path, message, "Write `entryPoint: 'none'` or 'deepLink'."
        )
    # A missing or misspelt `entryPoint` has its own finding, and may be the home.
    stated = (
        "entry_point" in route.model_fields_set and route.entry_point in ("none", "deepLink")
        for _, route in app.routes()
    )
    if all(stated):
        remedy = "Write `entryPoint: 'home'` on the route that the app opens with."
        yield app.problem(("routes", 0, "entryPoint"), "home", "no route has the `entryPoint` 'home'", remedy)
