"""A planned page, as a screen of the bundled phone."""

from __future__ import annotations

from taskkit.scaffold.apps.page_code import PageCode, appending, bare, block, list_of
from taskkit.scaffold.declared.model import (
    Append,
    Assign,
    Control,
    Deed,
    Draft,
    Effect,
    Pairs,
    Remove,
    member,
)
from taskkit.scaffold.script import Code, Nest, call, mapping, names_used, quoted, render, wrapped

_KIT = (
    *("avatar", "combine", "field", "iconButton", "nextId", "note", "optionRow", "remove", "row", "screen"),
    *("section", "switchRow"),
)
_PARTS = ("chip", "chips", "panel", "profile", "tab", "tabs", "wideButton")


class KitPage(PageCode):
    def source(self) -> str:
        page = self.page
        statements: list[Code] = []
        options: dict[str, Code] = {"title": "title"}
        if page.record:
            collection, parameter = page.record
            statements.append(
                f"const record = page.record({list_of(collection)}, {member('params', parameter)})"
            )
        title = self.title()
        if isinstance(title, str):
            options["title"] = title
        else:
            statements.append(wrapped("const title = ", title))
        if (test := self.has_back()) is not None:
            options["back"] = f"{test} && page.back" if test else "page.back"
        slots = {
            "actions": Nest("[", self.controls(page.icons), "]"),
            "footer": call("tabs", *self.controls(page.tabs)),
            "overlay": Nest("[", self.sheets(), "].find(Boolean)"),
        }
        for name, slot in slots.items():
            if slot.items:
                alone = slot.items[0] if len(slot.items) == 1 and name != "footer" else slot
                statements.append(wrapped(f"const {name} = ", alone))
                options[name] = name
        body: list[Code] = [call("chips", *self.controls(page.chips))] if page.chips else []
        body += ["profile(record)"] if page.record else []
        body += self.sections(page.sections)
        if page.empty:
            body.append(self.only_in(page.empty, f"note({quoted(self.words['empty'])})"))
        statements.append(call("return screen", mapping(options), *body))
        if used := names_used(render(block("", statements)), ("data", "params", "search", "state", "temp")):
            statements.insert(0, f"const {{ {', '.join(used)} }} = page")
        code = render(block(f"export function {page.route.component}(page)", statements))
        imports = [
            render(Nest("import {", names, f"}} from {quoted(module)};", padding=" "))
            for module, offered in (("/kit/index.js", _KIT), ("../parts.js", _PARTS))
            if (names := names_used(code, offered))
        ]
        return "\n".join([*imports, "", code, ""])

    def text(self, words: str, hint: str = "") -> str:
        return quoted(words)

    def section(self, heading: str | None, rows: list[Code]) -> Code:
        return call("section", heading or "null", *rows)

    def sheet(self, title: str, sections: list[Code]) -> Code:
        return call("panel", "page", title, *sections)

    def control(self, control: Control, title: str) -> Code:
        bound, value = self._binding(control), bare(control.value or "")
        match control.look:
            case "icon":
                return call("iconButton", quoted(control.icon), title, bound)
            case "tab":
                return call("tab", quoted(control.icon), title, value or "false", bound)
            case "button":
                return call("wideButton", title, bound)
            case "chip" | "field":
                return call(control.look, title, value, bound)
            case "switch" | "option":
                return call(f"{control.look}Row", title, value, bound)
        extras = {"value": value} if value else {}
        if control.each and control.each.has_samples:
            extras = {"start": "avatar(item.name)", "detail": "item.detail", **extras}
        return call("row", title, bound, *([mapping(extras)] if extras else []))

    def _binding(self, control: Control) -> Code:
        parts: list[Code] = []
        if deed := control.deed:
            takes_text = control.look == "field"
            handler = _handler(deed, "(text) =>" if takes_text else "() =>")
            function = "page.input" if takes_text else "page.act"
            rest = _params(deed.params)
            if control.move and control.move.gesture in ("longPress", "doubleTap"):
                rest = [*(rest or ["{}"]), quoted(control.move.gesture)]
            parts.append(call(function, quoted(deed.id), handler, *rest))
        if move := control.move:
            parts.append(call("page.go", quoted(move.id), *_params(move.params)))
        return call("combine", *parts) if len(parts) > 1 else parts[0] if parts else "null"


def _params(pairs: Pairs) -> list[Code]:
    return [mapping({key: bare(code) for key, code in pairs})] if pairs else []


def _handler(deed: Deed, opening: str) -> Code:
    statements = [_statement(effect) for effect in deed.effects]
    if len(statements) != 1:
        return block(opening, statements)
    if isinstance(deed.effects[0], Assign):
        return wrapped(f"{opening} (", statements[0], ")")
    return wrapped(f"{opening} ", statements[0])


def _statement(effect: Effect) -> Code:
    if isinstance(effect, Assign):
        place = f"temp.{effect.place.key}" if isinstance(effect.place, Draft) else effect.place
        return f"{place} = {bare(effect.value)}"
    if isinstance(effect, Append):
        return appending(effect, f'nextId("", {list_of(effect.collection)})')
    if isinstance(effect, Remove):
        return f"remove({list_of(effect.collection)}, {effect.variable})"
    return f"page.goBack({effect.steps if effect.steps > 1 else ''})"
