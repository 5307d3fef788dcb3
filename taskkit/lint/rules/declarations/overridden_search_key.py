from __future__ import annotations

from collections.abc import Iterator

from taskkit.lint.apps.declared import DeclaredApp
from taskkit.lint.rule import Problem, rule
from taskkit.lint.rules.declarations._examples import HELP, HOME, notes

_OPEN = "id: 'help.open', from: '/', to: '/help', search: { tab: 'faq' }"


@rule(
    "TK124",
    "overridden-search-key",
    "convention",
    DeclaredApp,
    bad=notes(HOME, HELP, transition=_OPEN + ", preserveParams: ['tab']"),
    good=notes(HOME, HELP, transition=_OPEN),
)
def check(app: DeclaredApp) -> Iterator[Problem]:
    """A transition both preserves a key of the query and sets it in `search`.

    The running app lets `search` win and MobileGym's analyzer the preserved value, so the graph is wrong.
    """
    for keys, transition in app.transitions():
        for index, key in enumerate(transition.preserve_params):
            if key in transition.search:
                message = f"{transition.id} preserves `{key}`, which its `search` also sets"
                remedy = f"Remove `{key}` from `preserveParams`."
                yield app.problem((*keys, "preserveParams", index), f"{transition.id} {key}", message, remedy)
