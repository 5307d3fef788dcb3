from __future__ import annotations

from collections.abc import Iterator

from taskkit.lint.apps.declared import path_of
from taskkit.lint.apps.source import AppSource
from taskkit.lint.rule import Problem, rule
from taskkit.lint.rules.declarations._examples import HELP, HOME, notes
from taskkit.lint.rules.source._examples import screens

_APP = notes(HOME, HELP, transition="id: 'help.open', from: '/', to: '/help'")
_BUTTON = 'button("Help", page.go("help.open"))'


@rule(
    "TK205",
    "wrong-page",
    "warning",
    AppSource,
    bad=_APP | screens('note("Empty")', _BUTTON),
    good=_APP | screens(_BUTTON, 'note("Ask us")'),
)
def check(source: AppSource) -> Iterator[Problem]:
    """A transition is used only on pages outside its `from`, or an action on pages that do not declare it.

    The app throws when such a transition is taken, and paths to such an action end on the wrong screen.
    """
    app = source.declared
    allowed: dict[tuple[str, str], set[str]] = {}
    for _, transition, origin in app.origins():
        allowed.setdefault(("transition", transition.id), set()).add(path_of(origin))
    for _, route, action in app.actions():
        allowed.setdefault(("action", action.id), set()).add(route.path)
    reported = set()
    for use in source.uses:
        paths = allowed.get((use.kind, use.id), set())
        # A `from` that names no route is a dangling edge, and reported as that.
        if not paths or not paths <= app.screens.routes.keys() or (use.id, use.literal) in reported:
            continue
        if routes := source.misplaced(use, paths):
            reported.add((use.id, use.literal))
            here, there = ", ".join(sorted(routes)), ", ".join(sorted(paths))
            change = f"Add {here} to its `from`" if use.kind == "transition" else f"Declare it on {here}"
            message = f"the {use.kind} {use.id} is used on {here}, but declared only for {there}"
            yield source.problem(use.literal, use.id, message, f"{change}, or use an id of that page.")
