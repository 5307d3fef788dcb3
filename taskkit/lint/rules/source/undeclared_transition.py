from __future__ import annotations

from collections.abc import Iterator

from taskkit.lint.apps.source import AppSource
from taskkit.lint.rule import Problem, rule
from taskkit.lint.rules.declarations._examples import HELP, HOME, notes
from taskkit.lint.rules.source._examples import screens
from taskkit.lint.rules.source._undeclared import undeclared

_APP = notes(HOME, HELP, transition="id: 'help.open', from: '/', to: '/help'")


@rule(
    "TK201",
    "undeclared-transition",
    "error",
    AppSource,
    bad=_APP | screens('button("Help", page.go("help.show"))'),
    good=_APP | screens('button("Help", page.go("help.open"))'),
)
def check(source: AppSource) -> Iterator[Problem]:
    """The source names a transition that the declaration does not have.

    Taking it throws an error, or the control does something that the graph knows nothing of.
    """
    return undeclared(source, "transition", "`transitions`")
