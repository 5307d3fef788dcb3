from __future__ import annotations

from collections.abc import Iterator

from taskkit.lint.apps.declared import DeclaredApp
from taskkit.lint.rule import Problem, rule
from taskkit.lint.rules.declarations._examples import HELP, HOME, notes


@rule(
    "TK103",
    "indirect-screen",
    "convention",
    DeclaredApp,
    bad=notes(HOME, "{ path: '/help', entryPoint: 'deepLink' }"),
    good=notes(HOME, HELP, transition="id: 'help.open', from: '/', to: '/help'"),
)
def check(app: DeclaredApp) -> Iterator[Problem]:
    """A screen is reached only by a deep link, or from a state that `from` allows but does not name.

    The app works, but MobileGym's analyzer takes the screen for unreachable and makes no tasks for it.
    """
    for screen in app.health.unreachable:
        if screen.reason in ("deep-link", "runtime-rules"):
            message = f"the graph has no path from {app.graph.entry} to the screen {screen.id}"
            remedy = screen.message.replace(", or give --rules runtime", "")
            yield app.problem(app.keys_of_screen(screen.id), screen.id, message, remedy)
