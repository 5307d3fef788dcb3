from __future__ import annotations

import re
from collections.abc import Iterator

from taskkit.lint.apps.declared import DeclaredApp
from taskkit.lint.rule import Problem, rule
from taskkit.lint.rules.declarations._examples import notes, with_action


@rule(
    "TK119",
    "select-id-format",
    "convention",
    DeclaredApp,
    bad=notes(with_action("id: 'list.order.newest', behavior: 'select'")),
    good=notes(with_action("id: 'list.order.select.newest', behavior: 'select'")),
)
def check(app: DeclaredApp) -> Iterator[Problem]:
    """The id of a `select` action does not end in `.select.<option>`.

    The part before that ending is what groups the options of one choice.
    """
    for keys, _, action in app.actions():
        if action.behavior == "select" and not re.search(r"\.select\.[^.]+$", action.id):
            message = f"the id of the select action {action.id} does not end in .select.<option>"
            yield app.problem((*keys, "id"), action.id, message, "Write it as page.group.select.option.")
