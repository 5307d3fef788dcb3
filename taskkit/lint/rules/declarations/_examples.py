"""The tiny app that the rules' examples are about."""

from __future__ import annotations

HOME = "{ path: '/', component: 'List', entryPoint: 'home' }"
HELP = "{ path: '/help', component: 'Help', entryPoint: 'none' }"
NOTE = "{ path: '/note/:id', params: { id: 'string' } }"


def notes(*routes: str, transition: str = "", app: str = "notes") -> dict[str, str]:
    """The declaration of an app with these routes, and at most one transition."""
    lines = ["export const NAVIGATION_DECLARATION = {", f"  app: '{app}',", "  routes: ["]
    lines += [f"    {route}," for route in routes]
    lines += ["  ],"]
    if transition:
        lines += ["  transitions: [", f"    {{ {transition} }},", "  ],"]
    return {"apps_nav/notes/navigation.declaration.ts": "\n".join([*lines, "};"])}


def with_states(*states: str, path: str = "/") -> str:
    """A route with these states."""
    listed = "".join(f"      {{ {state} }},\n" for state in states)
    return f"{{ path: '{path}', uiStates: [\n{listed}    ] }}"


def with_action(action: str) -> str:
    """The home route, with this action."""
    return with_states(f"id: 'list.base', search: {{}}, actions: [\n        {{ {action} }},\n      ]")
