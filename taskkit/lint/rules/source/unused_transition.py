from __future__ import annotations

from collections.abc import Iterator

from taskkit.lint.apps.source import AppSource
from taskkit.lint.rule import Problem, rule
from taskkit.lint.rules.declarations._examples import HELP, HOME, notes
from taskkit.lint.rules.source._examples import screens

_APP = notes(HOME, HELP, transition="id: 'help.open', from: '/', to: '/help'")


@rule(
    "TK203",
    "unused-transition",
    "warning",
    AppSource,
    bad=_APP | screens('button("Help")'),
    good=_APP | screens('button("Help", page.go("help.open"))'),
)
def check(source: AppSource) -> Iterator[Problem]:
    """A declared transition appears nowhere in the app's source.

    The graph has edges that no control takes, so a path planned over them cannot be replayed.
    """
    unused = source.unused("transition")
    for keys, transition in source.declared.transitions():
        if transition.id in unused:
            message = f"the transition {transition.id} is declared, but the app's source never names it"
            remedy = "Bind it to its control, or remove it from the declaration."
            yield source.declared.problem((*keys, "id"), transition.id, message, remedy)
