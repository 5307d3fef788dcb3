from __future__ import annotations

from collections.abc import Iterator

from taskkit.lint.apps.source import AppSource
from taskkit.lint.rule import Problem, rule
from taskkit.lint.rules.declarations._examples import HELP, HOME, notes
from taskkit.nav.code.uses import BINDERS

_APP = notes(HOME, HELP, transition="id: 'help.open', from: '/', to: '/help', ui: { gesture: 'tap' }")
_FILE = "apps_nav/notes/List.tsx"


@rule(
    "TK206",
    "wrong-gesture",
    "error",
    AppSource,
    bad=_APP | {_FILE: "export const List = () => <a {...bindLongPress('help.open')}>Help</a>;"},
    good=_APP | {_FILE: "export const List = () => <a {...bindTap('help.open')}>Help</a>;"},
)
def check(source: AppSource) -> Iterator[Problem]:
    """A control is bound to another gesture than the declared one.

    A solution makes the declared gesture, to which the control does not respond.
    """
    for _, transition in source.declared.transitions():
        declared = transition.ui.gesture
        binder = next((name for name, gesture in BINDERS.items() if gesture == declared), None)
        if binder is None or "gesture" not in transition.ui.model_fields_set:
            continue
        for use in source.uses_of.get(("transition", transition.id), ()):
            if use.id == transition.id and (bound := BINDERS.get(use.binder, declared)) != declared:
                message = f"{use.id} is bound with {use.binder}, but its declared gesture is {declared}"
                yield source.problem(
                    use.site, use.id, message, f"Use {binder}, or declare `gesture: '{bound}'`."
                )
    for _, _, action in source.declared.actions():
        if action.behavior == "input" or "behavior" not in action.model_fields_set:
            continue
        for use in source.uses_of.get(("action", action.id), ()):
            if use.id == action.id and use.binder == "input":
                message = f"{use.id} is bound to typing, but its declared behavior is {action.behavior}"
                yield source.problem(
                    use.site, use.id, message, "Use page.act, or declare `behavior: 'input'`."
                )
