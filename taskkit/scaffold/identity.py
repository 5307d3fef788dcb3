"""What a new app is called, and whether it may be."""

from __future__ import annotations

import keyword
import re
import unicodedata
from dataclasses import dataclass
from functools import cached_property
from typing import Any
from zlib import crc32

from taskkit.appmodel.crawl.explore.names import unused
from taskkit.base.errors import TaskkitError
from taskkit.base.names import pascal, snake
from taskkit.base.tomlfile import read_toml
from taskkit.scaffold.template_files import TEMPLATES
from taskkit.workspace.apps import Language
from taskkit.workspace.layout import Layout

MAX_ID_LENGTH = 40
MAX_NAME_LENGTH = 40

_ID = re.compile(r"[a-z][a-z0-9]*(?:_[a-z0-9]+)*")
_COLOUR = re.compile(r"#?([0-9a-f]{3}|[0-9a-f]{6})")
# Each is dark enough for white text.
_COLOURS = ("#2f7d5b", "#2b6cb0", "#b4531a", "#7048c4", "#0f7b8a", "#b83268")
_RESERVED = {
    **dict.fromkeys(("os", "apps", "route", "system"), "paths and steps give it a meaning of their own"),
    **dict.fromkeys(("crossapp", "defs", "shared", "tasks", "tests"), "taskkit keeps tasks under that name"),
    **dict.fromkeys(("launcher", "os_state"), "the phone stores its own state under that key"),
    **dict.fromkeys(("self", "input", "env"), "task classes use that name"),
    **dict.fromkeys(("constructor", "prototype"), "every JavaScript object has that key"),
    **dict.fromkeys(
        ("con", "prn", "aux", "nul", *(f"{port}{n}" for port in ("com", "lpt") for n in range(1, 10))),
        "Windows allows no folder of that name",
    ),
    **{word.lower(): "it is a keyword of Python, in which tasks are written" for word in keyword.kwlist},
}


@dataclass(frozen=True)
class Identity:
    id: str
    name: str
    language: Language
    colour: str

    @property
    def class_name(self) -> str:
        return pascal(self.id)

    @cached_property
    def words(self) -> dict[str, Any]:
        return words_of(self.language)


def words_of(language: Language) -> dict[str, Any]:
    return dict(read_toml(TEMPLATES / "words" / f"{language}.toml").value)


def check_id(layout: Layout, app_id: str) -> None:
    """Refuse an id that is badly formed or reserved, or that commands could take for another app."""
    taken = {
        _folded(name): app for app in layout.apps().values() for name in (app.name, app.folder.name, app.id)
    }
    suggestion = _free_id(app_id, {*taken, *_RESERVED})
    remedy = f"Choose another id, such as {suggestion}."
    if app := taken.get(_folded(app_id)):
        place = layout.relative(app.folder) if app.folder.is_relative_to(layout.root) else None
        owner = f"the app {app.id} in {place}" if place else f"the bundled app {app.id}"
        raise TaskkitError(f"the id {app_id!r} clashes with {owner}", remedy=remedy)
    if reason := _RESERVED.get(app_id.lower()):
        raise TaskkitError(f"{app_id!r} cannot be an app's id: {reason}", remedy=remedy)
    if not _ID.fullmatch(app_id) or len(app_id) > MAX_ID_LENGTH:
        raise TaskkitError(
            f"{app_id!r} cannot be an app's id",
            remedy=f"Use at most {MAX_ID_LENGTH} small letters, digits and single underscores, starting with "
            f"a letter, such as {suggestion}. --name gives the name on the screen.",
        )


def _folded(name: str) -> str:
    return re.sub(r"[\s_-]", "", name).casefold()


def _free_id(wanted: str, taken: set[str]) -> str:
    stem = snake(f"x_{wanted}").removeprefix("x").strip("_")[: MAX_ID_LENGTH - 6].strip("_") or "my_app"
    if _folded(stem) in taken or not stem[0].isalpha():
        stem = f"my_{stem}"
    return stem + unused(_folded(stem), taken).removeprefix(_folded(stem))


def display_name(layout: Layout, app_id: str, name: str | None) -> str:
    if name is None:
        return app_id.replace("_", " ").title()
    name = name.strip()
    has_control = any(unicodedata.category(character) in ("Cc", "Cs", "Zl", "Zp") for character in name)
    if not name or len(name) > MAX_NAME_LENGTH or has_control:
        raise TaskkitError(
            f"{name!r} cannot be an app's name", remedy=f"Give one line of 1 to {MAX_NAME_LENGTH} characters."
        )
    for app in layout.apps().values():
        if name.casefold() == app.name.casefold():
            raise TaskkitError(
                f"the app {app.id} is already named {app.name!r}",
                remedy="Give another --name: instructions tell apps apart by their names.",
            )
    return name


def colour_of(app_id: str, colour: str | None) -> str:
    if colour is None:
        return _COLOURS[crc32(app_id.encode()) % len(_COLOURS)]
    if not (match := _COLOUR.fullmatch(colour.strip().lower())):
        raise TaskkitError(
            f"{colour!r} is not a colour", remedy="Write it in hexadecimal, such as '#2b6cb0'."
        )
    return "#" + (match[1] if len(match[1]) == 6 else "".join(digit * 2 for digit in match[1]))
