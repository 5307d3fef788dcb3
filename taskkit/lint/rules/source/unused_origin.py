from __future__ import annotations

from collections.abc import Iterator

from taskkit.lint.apps.declared import path_of
from taskkit.lint.apps.source import AppSource
from taskkit.lint.rule import Problem, rule
from taskkit.lint.rules.declarations._examples import HELP, HOME, notes
from taskkit.lint.rules.source._examples import screens
from taskkit.nav.model import ANYWHERE

_BUTTON = 'button("Help", page.go("help.open"))'
_SOURCE = screens(_BUTTON, 'note("Ask us")')


@rule(
    "TK207",
    "unused-origin",
    "warning",
    AppSource,
    bad=notes(HOME, HELP, transition="id: 'help.open', from: ['/', '/help'], to: '/help'") | _SOURCE,
    good=notes(HOME, HELP, transition="id: 'help.open', from: '/', to: '/help'") | _SOURCE,
)
def check(source: AppSource) -> Iterator[Problem]:
    """A transition's `from` lists a page that has no control for it.

    The graph has an edge there that cannot be taken.
    """
    for keys, transition in source.declared.transitions() if source.complete else ():
        paths = [path_of(origin) for origin in transition.origins]
        uses = source.uses_of.get(("transition", transition.id), [])
        idle = set(paths) & source.declared.screens.routes.keys()
        idle -= {path for use in uses for path in source.pages.own(use.literal)}
        if not idle or not uses:
            continue
        spots = [*source.mentions(transition.id), *(use.literal for use in uses)]
        used = {path for spot in spots for path in source.pages.of(spot)}
        # Used on none of them, it is on the wrong page, which is another finding.
        if ANYWHERE in used or used.isdisjoint(paths):
            continue
        for path in sorted(idle - used):
            if source.pages.is_found(path):
                yield source.declared.problem(
                    (*keys, "from", paths.index(path)),
                    f"{transition.id} {path}",
                    f"`from` of {transition.id} lists {path}, but that page has no control for it",
                    f"Remove {path} from `from`, or add the control to that page.",
                )
