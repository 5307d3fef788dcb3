from __future__ import annotations

from collections.abc import Iterator

from taskkit.lint.apps.source import AppSource
from taskkit.lint.rule import Problem, rule
from taskkit.lint.rules.declarations._examples import HOME, notes
from taskkit.lint.rules.source._examples import screens
from taskkit.lint.rules.source._undeclared import undeclared

_APP = notes(HOME.removesuffix(" }") + ",\n      uiStates: [{ actions: [{ id: 'list.notes.clear' }] }] }")


@rule(
    "TK202",
    "undeclared-action",
    "error",
    AppSource,
    bad=_APP | screens('button("Clear", page.act("list.notes.wipe", clear))'),
    good=_APP | screens('button("Clear", page.act("list.notes.clear", clear))'),
)
def check(source: AppSource) -> Iterator[Problem]:
    """The source tags a control with an action that the declaration does not have.

    No task can be planned or generated for it, and the bundled phone refuses it.
    """
    return undeclared(source, "action", "the `actions` of the state that shows it")
