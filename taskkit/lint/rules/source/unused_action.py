from __future__ import annotations

from collections.abc import Iterator

from taskkit.lint.apps.source import AppSource
from taskkit.lint.rule import Problem, rule
from taskkit.lint.rules.declarations._examples import notes, with_action
from taskkit.lint.rules.source._examples import screens

_APP = notes(with_action("id: 'list.notes.clear'"))


@rule(
    "TK204",
    "unused-action",
    "warning",
    AppSource,
    bad=_APP | screens('button("Clear", { onTap: clear })'),
    good=_APP | screens('button("Clear", page.act("list.notes.clear", clear))'),
)
def check(source: AppSource) -> Iterator[Problem]:
    """A declared action appears nowhere in the app's source.

    No control carries its tag, so a solution that names it cannot be replayed.
    """
    unused = source.unused("action")
    for keys, _, action in source.declared.actions():
        if action.id in unused:
            unused.remove(action.id)
            message = f"the action {action.id} is declared, but the app's source never names it"
            remedy = "Tag its control with it, or remove it from the declaration."
            yield source.declared.problem((*keys, "id"), action.id, message, remedy)
