from __future__ import annotations

import re
from collections.abc import Iterator

from taskkit.lint.apps.declared import DeclaredApp, path_of, suggestion, targets_of
from taskkit.lint.rule import Problem, rule
from taskkit.lint.rules.declarations._examples import HOME, NOTE, notes
from taskkit.nav.model import ANYWHERE

_OPEN = "id: 'note.open', from: '/', to: '/note/:id',\n      dataSource: { ref: 'notes', paramMapping: "


@rule(
    "TK113",
    "data-source-mismatch",
    "warning",
    DeclaredApp,
    bad=notes(HOME, NOTE, transition=_OPEN + "{ noteId: 'id' } }"),
    good=notes(HOME, NOTE, transition=_OPEN + "{ id: 'id' } }"),
)
def check(app: DeclaredApp) -> Iterator[Problem]:
    """A `dataSource` names a parameter or a route that its transition does not have.

    The entry then binds nothing, and the screens behind it vanish from the graph of the app's data.
    """
    for keys, transition, entry in app.data_sources():
        name, sources = f"the `dataSource` of {transition.id}", list(map(path_of, transition.origins))
        known = app.parameters_at(targets_of(transition))
        mapping = entry.get("paramMapping")
        if known is not None and isinstance(mapping, dict):
            known |= {*transition.search_params, *transition.params}
            for key in sorted(mapping.keys() - known):
                message = f"{name} maps `{key}`, which is no parameter of its target"
                remedy = f"Map a parameter of `to`.{suggestion(key, known)}"
                yield app.problem((*keys, "paramMapping", key), f"{transition.id} {key}", message, remedy)
        if (bound := app.parameters_at(sources)) is None:
            continue
        for key in re.findall(r"\{(\w+)\}", str(entry.get("ref"))):
            if key not in bound:
                message = f"{name} reads {{{key}}}, which is no parameter of a route in `from`"
                remedy = f"Name a parameter of the page that it leaves.{suggestion(key, bound)}"
                yield app.problem((*keys, "ref"), f"{transition.id} {{{key}}}", message, remedy)
        origin = entry.get("from")
        path = origin.get("path") if isinstance(origin, dict) else origin
        if isinstance(path, str) and path not in (ANYWHERE, *sources):
            message = f"{name} is for {path}, which is not in the transition's `from`"
            remedy = f"Add it there, or correct it here.{suggestion(path, sources)}"
            yield app.problem((*keys, "from"), f"{transition.id} {path}", message, remedy)
