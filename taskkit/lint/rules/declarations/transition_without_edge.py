from __future__ import annotations

from collections.abc import Iterator

from taskkit.lint.apps.declared import DeclaredApp
from taskkit.lint.rule import Problem, rule
from taskkit.lint.rules.declarations._examples import HELP, HOME, notes


@rule(
    "TK123",
    "transition-without-edge",
    "convention",
    DeclaredApp,
    bad=notes(HOME, HELP, transition="id: 'help.open', from: '/', to: '/'"),
    good=notes(HOME, HELP, transition="id: 'help.open', from: '/', to: '/help'"),
)
def check(app: DeclaredApp) -> Iterator[Problem]:
    """A transition starts nowhere, or leads only to the screen that it starts on.

    The graph has no edge for it, so no planned path ever takes it.
    """
    drawn = {edge.id for edge in app.graph.edges}
    for keys, transition in app.transitions():
        if transition.id not in drawn:
            message = (
                f"the transition {transition.id} leads to no other screen, so the graph has no edge for it"
            )
            remedy = (
                "Correct its `from`, `to` or `search`. If it stays on the screen, declare it as an action."
            )
            yield app.problem((*keys, "to"), transition.id, message, remedy)
