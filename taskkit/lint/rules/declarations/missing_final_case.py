from __future__ import annotations

from collections.abc import Iterator

from taskkit.lint.apps.declared import DeclaredApp
from taskkit.lint.rule import Problem, rule
from taskkit.lint.rules.declarations._examples import HELP, HOME, notes

_CASE = "{ to: '/help', when: { op: 'exists', ref: { ref: 'search', key: 'new' } } }"
_OPEN = "id: 'help.open', from: '/', cases: [\n      " + _CASE


@rule(
    "TK106",
    "missing-final-case",
    "error",
    DeclaredApp,
    bad=notes(HOME, HELP, transition=_OPEN + ",\n    ]"),
    good=notes(HOME, HELP, transition=_OPEN + ",\n      { to: '/', when: { op: 'always' } },\n    ]"),
)
def check(app: DeclaredApp) -> Iterator[Problem]:
    """The `cases` of a transition do not end with the one case that always applies.

    Cases are tried in order. Without a last resort the control may lead nowhere, and a case after it is dead.
    """
    for keys, transition in app.transitions():
        always = [i for i, case in enumerate(transition.cases) if (case.when or {}).get("op") == "always"]
        last = len(transition.cases) - 1
        if transition.cases and not always:
            yield app.problem(
                (*keys, "cases", last, "when"),
                transition.id,
                f"the cases of {transition.id} have no final `always` case",
                "End `cases` with one that has `when: { op: 'always' }`.",
            )
        elif always and always[0] != last:
            yield app.problem(
                (*keys, "cases", always[0], "when"),
                transition.id,
                f"the `always` case of {transition.id} is not the last, so later cases never apply",
                "Move it to the end of `cases`.",
            )
