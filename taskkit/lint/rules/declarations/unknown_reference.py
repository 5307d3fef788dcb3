from __future__ import annotations

from collections.abc import Iterator

from taskkit.base.jsonfile import KeyPath
from taskkit.lint.apps.declared import DeclaredApp, suggestion
from taskkit.lint.rule import Problem, rule
from taskkit.lint.rules.declarations._examples import notes, with_states

_STATE = "id: 'list.base', search: {}, localStates: [{ id: 'list.toast' }], actions: [\n        "
_ACTION = "{ id: 'list.note.copy', effects: [{ kind: 'localState.open', id: "


@rule(
    "TK125",
    "unknown-reference",
    "warning",
    DeclaredApp,
    bad=notes(with_states(_STATE + _ACTION + "'list.tost' }] },\n      ]")),
    good=notes(with_states(_STATE + _ACTION + "'list.toast' }] },\n      ]")),
)
def check(app: DeclaredApp) -> Iterator[Problem]:
    """An action's effect names no local state, or a local state's `enterBy` or `exitBy` names no control.

    Nothing resolves these ids at run time, so a renamed one goes unnoticed.
    """
    local = {str(entry.get("id")) for _, _, state in app.states() for entry in state.local_states}
    controls = {action.id for _, _, action in app.actions()} | {move.id for _, move in app.transitions()}
    for keys, _, action in app.actions():
        yield from _unknown(app, (*keys, "effects"), action.effects, local, "local state")
    for keys, _, state in app.states():
        for index, entry in enumerate(state.local_states):
            for key in ("enterBy", "exitBy"):
                place = (*keys, "localStates", index, key)
                yield from _unknown(app, place, entry.get(key), controls, "action or transition")


def _unknown(
    app: DeclaredApp, keys: KeyPath, references: object, known: set[str], kind: str
) -> Iterator[Problem]:
    for index, reference in enumerate(references if isinstance(references, list) else ()):
        name = reference.get("id") if isinstance(reference, dict) else None
        if isinstance(name, str) and name not in known and not name.startswith("system."):
            message = f"`{keys[-1]}` names {name}, which is no declared {kind}"
            yield app.problem(
                (*keys, index, "id"), name, message, f"Declare it, or correct it.{suggestion(name, known)}"
            )
