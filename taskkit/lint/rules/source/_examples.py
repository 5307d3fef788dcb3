"""The source of the tiny app that the rules' examples are about."""

from __future__ import annotations


def screens(list_body: str, help_body: str = "") -> dict[str, str]:
    """A `screens.js` whose pages return these."""
    pages = {"List": list_body, "Help": help_body}
    lines = [f"export const {name} = (page) => {body};" for name, body in pages.items() if body]
    return {"apps_nav/notes/screens.js": "\n".join(lines)}
