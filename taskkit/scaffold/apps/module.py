"""The files of an app that keeps MobileGym's module contract."""

from __future__ import annotations

from collections.abc import Iterable, Mapping
from typing import Any

from taskkit.base.files import read_text
from taskkit.base.resources import bundled
from taskkit.nav.declaration import Declaration
from taskkit.scaffold.apps.module_pages import ModulePage, Strings, binder_of
from taskkit.scaffold.declared.data import Collection
from taskkit.scaffold.declared.model import Move, Page
from taskkit.scaffold.declared.pages import Plan
from taskkit.scaffold.identity import Identity, words_of
from taskkit.scaffold.script import Code, Nest, json_file, literal, quoted, render, wrapped
from taskkit.scaffold.template_files import Files, fill

_SHELL = (
    *("manifest.ts", "navigation.ts", "navigation.types.ts", "records.ts", "data/index.ts", "res/icons.tsx"),
    *("components/controls.tsx", "components/layout.tsx", "hooks/useStrings.ts"),
)


def starter_files(app: Identity, declaration: Declaration, defaults: dict[str, Any]) -> Files:
    english = words_of("en")
    strings = {"app_name": app.name, **app.words["common"], **app.words["starter"]}
    pages = [f"pages/{route.component}.tsx" for route in declaration.routes]
    return {
        **_common_files(app, declaration, defaults),
        **_string_files(strings, {**english["common"], **english["starter"]}),
        **{
            name: fill(f"starter/{name}", **_names(app))
            for name in ("state.ts", "types.ts", "constants.ts", *pages)
        },
    }


def planned_files(app: Identity, declaration: Declaration, plan: Plan) -> Files:
    strings = Strings({"app_name": app.name, **app.words["common"]})
    pages = {
        f"pages/{page.route.component}.tsx": ModulePage(
            page, app.words["common"], strings, app.class_name
        ).source()
        for page in plan.pages
    }
    shape = render(wrapped(f"export interface {app.class_name}State ", _type(plan.data.tree)))
    files = {
        **_common_files(app, declaration, plan.data.to_json()),
        **_string_files(strings.table, words_of("en")["common"]),
        "types.ts": shape + "\n",
        **{name: fill(f"module/{name}", **_names(app)) for name in ("state.ts", "hooks/useDraft.ts")},
        **pages,
    }
    if moves := _from_anywhere(plan.pages):
        binders = ", ".join(sorted(set(map(binder_of, moves))))
        calls = {quoted(move.id): f"{binder_of(move)}({quoted(move.id)}, options)" for move in moves}
        lines = (f"    {key}: (options?: TriggerOptions) => {code}," for key, code in calls.items())
        files["hooks/useAnywhere.ts"] = fill(
            "module/hooks/useAnywhere.ts", binders=binders, bindings="\n".join(lines), **_names(app)
        )
    return files


def _names(app: Identity) -> dict[str, str]:
    return {
        "App": app.class_name,
        "APP": app.id.upper(),
        "id": app.id,
        "name": quoted(app.name),
        "english_name": quoted(app.name if app.name.isascii() else app.id.replace("_", " ").title()),
        "colour": app.colour,
        "pressed_colour": "#" + bytes(part * 4 // 5 for part in bytes.fromhex(app.colour[1:])).hex(),
    }


def _common_files(app: Identity, declaration: Declaration, defaults: dict[str, Any]) -> Files:
    names = _names(app)
    declared = {key: value for key, value in declaration.to_json().items() if key != "version"}
    export = wrapped(
        "export const NAVIGATION_DECLARATION = ",
        literal(declared),
        " as const satisfies NavigationDeclaration;",
    )
    routes = declaration.routes
    imports = "\n".join(f'import {route.component} from "./pages/{route.component}";' for route in routes)
    elements = [f"<Route path={quoted(route.path)} element={{<{route.component} />}} />" for route in routes]
    if all(route.path not in ("*", "/*") for route in routes):
        elements.append('<Route path="*" element={<Navigate to={HOME} replace />} />')
    return {
        **{name: fill(f"module/{name}", **names) for name in _SHELL},
        f"{app.class_name}App.tsx": fill(
            "module/App.tsx", imports=imports, routes="\n".join(" " * 8 + line for line in elements), **names
        ),
        f"hooks/use{app.class_name}Gestures.ts": fill("module/hooks/useGestures.ts", **names),
        "navigation.declaration.ts": fill("module/navigation.declaration.ts", declaration=render(export)),
        # The bundled phone's, so that a condition means the same on both.
        "navigation.conditions.js": read_text(bundled("webapp") / "phone" / "system" / "conditions.js"),
        "data/defaults.json": json_file(defaults),
    }


def _string_files(strings: Mapping[str, str], english: Mapping[str, str]) -> Files:
    """The phone's own language, Chinese, shows the first table, whatever language that is in."""
    overrides = {key: text for key, text in english.items() if text != strings[key]}
    return {
        "res/strings.ts": render(wrapped("export const strings = ", literal(dict(strings)), ";")) + "\n",
        "res/strings.en.ts": fill("module/res/strings.en.ts", overrides=render(literal(overrides))),
    }


def _from_anywhere(pages: Iterable[Page]) -> list[Move]:
    moves: dict[str, Move] = {}
    for page in pages:
        sections = [*page.sections, *(section for sheet in page.sheets for section in sheet.sections)]
        for controls in (page.icons, page.chips, page.tabs, *(section.controls for section in sections)):
            moves |= {each.move.id: each.move for each in controls if each.move and each.move.from_anywhere}
    return list(moves.values())


def _type(value: object) -> Code:
    if isinstance(value, Collection):
        return wrapped("", _type({**dict.fromkeys(("id", *value.aliases), ""), **value.fields}), "[]")
    if isinstance(value, dict):
        fields = [wrapped(f"{key}: ", _type(item)) for key, item in value.items()]
        return Nest("{", fields, "}", separator=";", padding=" ")
    kinds = {bool: "boolean", str: "string", list: "string[]", type(None): "string | null"}
    return kinds.get(type(value), "number")
