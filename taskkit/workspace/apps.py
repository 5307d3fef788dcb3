"""Finding the apps of a checkout or of `apps_nav/` folders. No app's code is run."""

from __future__ import annotations

import re
from collections.abc import Callable, Iterable
from contextlib import suppress
from dataclasses import dataclass, field, replace
from functools import cached_property
from pathlib import Path
from typing import Literal

from pydantic import BaseModel, ConfigDict, Field

from taskkit.base.errors import TaskkitError
from taskkit.base.jsonfile import read_document
from taskkit.nav.declaration import DECLARATION_STEM, ROUTE_TABLE, Declaration
from taskkit.nav.graph import NavGraph, build_graph
from taskkit.nav.load import DECLARATION_SUFFIXES, load_declaration, validate_quickly
from taskkit.nav.route_table import is_route_table
from taskkit.source.ts_constants import read_constant

Language = Literal["zh", "en"]

_ENGLISH_STRINGS = "res/strings.en.ts"
_HAN = re.compile("[\u3400-\u9fff]")


class Manifest(BaseModel):
    """The `manifest.json` of an app in `apps_nav/`."""

    model_config = ConfigDict(extra="forbid", frozen=True)

    version: Literal[1] = 1
    id: str = Field(
        pattern=r"^[A-Za-z][A-Za-z0-9_-]*$",
        description="Start with a letter, and use only letters, digits, _ and -.",
    )
    name: str = Field(min_length=1, description="Give the name to show under the icon.")
    language: Language = Field(description="The language of the app's labels, and so of its tasks.")
    color: str | None = Field(default=None, description="The CSS colour of the icon.")
    icon: str | None = Field(default=None, max_length=8, description="Give a short glyph, such as a letter.")
    order: int | None = Field(default=None, description="The place in the launcher; lower comes first.")


class _CheckoutManifest(BaseModel):
    id: str = Field(min_length=1)
    name: str = Field(default="", alias="displayName")
    english_name: str = Field(default="", alias="displayNameEn")


@dataclass(frozen=True)
class App:
    """An app of the workspace. One whose folder cannot be understood has an `error`, and is of no use."""

    id: str
    name: str
    stated_language: Language | None
    folder: Path
    declaration_path: Path | None
    error: TaskkitError | None = field(default=None, compare=False)
    english_name: str = ""
    locale: Language | None = None
    """The language that the phone is set to for it, if that is not the phone's own."""

    def in_locale(self, language: str | None) -> App:
        """In English, if the app has its words in English too. Else as it is."""
        if language != "en" or self.locale or not (self.folder / _ENGLISH_STRINGS).is_file():
            return self
        return replace(self, name=self.name_in("en"), stated_language="en", locale="en")

    @property
    def stem(self) -> str:
        """Of the files that keep what is learnt of it."""
        return ".".join(filter(None, (self.id, self.locale)))

    def name_in(self, language: str) -> str:
        return (language == "en" and self.english_name) or self.name

    @cached_property
    def language(self) -> Language:
        """As the manifest states it, else that of most labels."""
        if self.stated_language is None and self.declaration_path:
            # A broken declaration is reported by the commands that need it.
            with suppress(TaskkitError):
                return _label_language(load_declaration(self.declaration_path))
        return self.stated_language or "en"

    @property
    def has_route_table(self) -> bool:
        """Then its graph is read from its code, and only a crawl completes it."""
        return self.declaration_path is not None and self.declaration_path.name.lower() == ROUTE_TABLE

    def declaration(self) -> Declaration:
        if self.error:
            raise self.error
        if self.declaration_path is None:
            raise TaskkitError(
                f"the app {self.id} has no navigation declaration",
                file=self.folder,
                remedy=f"Add {DECLARATION_STEM}.ts or {DECLARATION_STEM}.json to its folder.",
            )
        return load_declaration(self.declaration_path)

    def graph(self, rules: str = "analyzer") -> NavGraph:
        """The graph under this app's id, whatever its declaration calls it."""
        return build_graph(self.declaration().model_copy(update={"app": self.id}), rules)


def settings_for(locale: Language | None) -> dict[str, str]:
    """What puts MobileGym's phone into that language, by path."""
    return {"os.settings.global.language": locale} if locale else {}


def checkout_apps(root: Path) -> dict[str, App]:
    """The apps in `apps/` and `system/` of a MobileGym checkout, by id."""
    apps = _read_apps([*_subfolders(root / "apps"), *_subfolders(root / "system")], _checkout_app)
    return dict(sorted(apps.items()))


def folder_apps(*parents: Path) -> dict[str, App]:
    """The apps in the subfolders of `parents`, by id. A later parent's app replaces an earlier one's."""
    apps: dict[str, App] = {}
    for parent in parents:
        apps |= _read_apps(_subfolders(parent), _folder_app)
    return dict(sorted(apps.items()))


def declared_app(path: Path) -> App:
    """The app that a declaration alone describes."""
    declaration = load_declaration(path)
    return App(declaration.app, declaration.app, _label_language(declaration), path.parent, path)


def app_file(folder: Path, *names: str) -> Path | None:
    """The one file of `folder` that has one of `names`, in any letter case."""
    try:
        found = sorted(path for path in folder.iterdir() if path.name.lower() in names)
    except OSError as error:
        message = f"cannot read the folder: {error.strerror}"
        raise TaskkitError(message, file=folder, remedy="Check its permissions.") from error
    if len(found) > 1:
        message = f"the folder has both {found[0].name} and {found[1].name}"
        raise TaskkitError(message, file=folder, remedy="Keep one of the two.")
    return found[0] if found else None


def declaration_file(folder: Path) -> Path | None:
    declared = app_file(folder, *(DECLARATION_STEM + suffix for suffix in DECLARATION_SUFFIXES))
    return declared or _route_table(folder)


def _route_table(folder: Path) -> Path | None:
    table = app_file(folder, ROUTE_TABLE)
    return table if table and is_route_table(table) else None


def _subfolders(parent: Path) -> list[Path]:
    folders = parent.iterdir() if parent.is_dir() else ()
    return sorted(path for path in folders if path.is_dir() and not path.name.startswith("."))


def _read_apps(folders: Iterable[Path], read: Callable[[Path], App | None]) -> dict[str, App]:
    apps: dict[str, App] = {}
    for folder in folders:
        try:
            app = read(folder)
        except TaskkitError as error:
            app = App(folder.name, folder.name, "en", folder, None, error)
        if app is None:
            continue
        if twin := apps.get(app.id):
            message = f"the id {app.id!r} is also that of the app in {twin.folder}"
            app = replace(app, error=TaskkitError(message, file=folder, remedy="Give each app its own id."))
        apps[app.id] = app
    return apps


def _folder_app(folder: Path) -> App | None:
    declaration = declaration_file(folder)
    if manifest_path := app_file(folder, "manifest.json"):
        manifest = validate_quickly(read_document(manifest_path), Manifest)
        return App(manifest.id, manifest.name, manifest.language, folder, declaration)
    return _app_of_guessed_language(folder.name, folder.name, folder, declaration) if declaration else None


def _checkout_app(folder: Path) -> App | None:
    # The simulator itself reads only the TypeScript, so a JSON export beside it does not count.
    declaration = (
        _route_table(folder) or app_file(folder, f"{DECLARATION_STEM}.ts") or declaration_file(folder)
    )
    if manifest_path := app_file(folder, "manifest.ts"):
        document = read_constant(
            manifest_path, ("manifest", "default"), keys=("id", "displayName", "displayNameEn")
        )
        manifest = validate_quickly(document, _CheckoutManifest)
        app = _app_of_guessed_language(manifest.id, manifest.name or manifest.id, folder, declaration)
        return replace(app, english_name=manifest.english_name)
    return _app_of_guessed_language(folder.name, folder.name, folder, declaration) if declaration else None


def _app_of_guessed_language(app_id: str, name: str, folder: Path, declaration: Path | None) -> App:
    return App(app_id, name, language_of_name(name), folder, declaration)


def language_of_name(name: str) -> Language | None:
    """A name in Latin letters does not tell: many Chinese apps have one."""
    return "zh" if _HAN.search(name) else None


def _label_language(declaration: Declaration) -> Language:
    states = [state for route in declaration.routes for state in route.ui_states]
    labels = [transition.label for transition in declaration.transitions]
    labels += [action.label for state in states for action in state.actions]
    labels += [state.description or "" for state in states]
    chinese = [bool(_HAN.search(label)) for label in labels if label]
    return "zh" if 2 * sum(chinese) > len(chinese) else "en"
