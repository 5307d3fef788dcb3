from __future__ import annotations

import re
from collections.abc import Iterator
from itertools import pairwise

from taskkit.lint.apps.source import AppSource
from taskkit.lint.rule import Problem, rule
from taskkit.lint.rules.declarations._examples import HELP, notes
from taskkit.lint.rules.source._examples import screens
from taskkit.nav.code.uses import Use
from taskkit.nav.declaration import Origin
from taskkit.nav.screens import ANY_VALUE
from taskkit.source.script import text_of

_TABS = (
    "{ path: '/', component: 'List', uiStates: [\n"
    "      { id: 'list.all', search: { tab: 'all' } }, { id: 'list.new', search: { tab: 'new' } }] }"
)
_SOURCE = screens('page.search.tab === "all" && button("Help", page.go("help.open"))')


@rule(
    "TK208",
    "broad-origin",
    "warning",
    AppSource,
    bad=notes(
        _TABS, HELP, transition="id: 'help.open', from: { path: '/', search: { tab: '*' } }, to: '/help'"
    )
    | _SOURCE,
    good=notes(
        _TABS, HELP, transition="id: 'help.open', from: { path: '/', search: { tab: 'all' } }, to: '/help'"
    )
    | _SOURCE,
)
def check(source: AppSource) -> Iterator[Problem]:
    """`from` allows any value of a query key, but the source draws the control only for some.

    The graph has edges from states that do not show the control.
    """
    for keys, transition, origin in source.declared.origins():
        uses = source.uses_of.get(("transition", transition.id))
        if not uses or not isinstance(origin, Origin):
            continue
        for key in (key for key, value in origin.search.items() if value == ANY_VALUE):
            shown = {_guard(use, key) for use in uses}
            states = source.declared.screens.of_route.get(origin.path, [])
            declared = {state.search[key] for state in states if key in state.search}
            if shown < declared and len(list(source.mentions(transition.id))) <= len(uses):
                listed = " or ".join(sorted(map(repr, shown)))
                yield source.declared.problem(
                    (*keys, "search", key),
                    f"{transition.id} {key}",
                    f"{transition.id} starts on any `{key}`, but its control is drawn only for {listed}",
                    f"Write {listed} in place of '*'.",
                )


def _guard(use: Use, key: str) -> str | None:
    """The value that a variable named after `key` must have for the control to be drawn."""
    test = re.compile(
        rf"""(?:[\w.]+\.|active|current)?{re.escape(key)}\s*===?\s*['"]([^'"]*)['"]""", re.IGNORECASE
    )
    for inner, outer in pairwise(use.site.ancestors()):
        condition = outer.child_by_field_name("condition")
        if (
            outer.type == "binary_expression"
            and outer.children[1].type == "&&"
            and inner != outer.children[0]
        ):
            condition = outer.children[0]
        elif inner != outer.child_by_field_name("consequence"):
            continue
        text = text_of(condition) if condition else ""
        for part in text.split("&&") if "||" not in text and "!(" not in text else ():
            if match := test.fullmatch(part.strip("() \n\t")):
                return match[1]
    return None
