from __future__ import annotations

from collections.abc import Iterator

from taskkit.lint.apps.declared import DeclaredApp
from taskkit.lint.rule import Problem, rule
from taskkit.lint.rules.declarations._examples import HELP, HOME, notes


@rule(
    "TK102",
    "unreachable-screen",
    "warning",
    DeclaredApp,
    bad=notes(HOME, HELP),
    good=notes(HOME, HELP, transition="id: 'help.open', from: '/', to: '/help'"),
)
def check(app: DeclaredApp) -> Iterator[Problem]:
    """No declared way leads from the entry to a screen, and no deep link either.

    No solution can be planned to it or to its actions. Usually a transition is missing.
    """
    for screen in app.health.unreachable:
        if screen.reason not in ("deep-link", "runtime-rules"):
            message = f"the screen {screen.id} cannot be reached from {app.graph.entry}"
            yield app.problem(app.keys_of_screen(screen.id), screen.id, message, screen.message)
