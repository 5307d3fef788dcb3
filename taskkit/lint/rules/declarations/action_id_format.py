from __future__ import annotations

import re
from collections.abc import Iterator

from taskkit.lint.apps.declared import DeclaredApp
from taskkit.lint.rule import Problem, rule
from taskkit.lint.rules.declarations._examples import notes, with_action

_ID = re.compile(r"[A-Za-z0-9]+(?:\.[A-Za-z0-9]+){2,}")


@rule(
    "TK118",
    "action-id-format",
    "convention",
    DeclaredApp,
    bad=notes(with_action("id: 'clear_all'")),
    good=notes(with_action("id: 'list.notes.clearAll'")),
)
def check(app: DeclaredApp) -> Iterator[Problem]:
    """An action's id is not three or more words of letters and digits, joined by dots.

    The id works, but MobileGym's checker refuses it.
    """
    for keys, _, action in app.actions():
        if not _ID.fullmatch(action.id):
            message = f"the action id {action.id} is not three or more alphanumeric words joined by dots"
            yield app.problem((*keys, "id"), action.id, message, "Write it as page.control.verb.")
